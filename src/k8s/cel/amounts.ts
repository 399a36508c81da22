// Kubernetes' libraries for quantities, versions and named formats.
import { compareQuantities, parseQuantity, type Quantity } from "../../base/formats/quantity.js";
import { compareSemvers, parseSemver, type Semver } from "../../base/formats/semver.js";
import { quote } from "../../base/text/printing.js";
import {
  asPrefix,
  type NameTest,
  whyNot1035Label,
  whyNotLabel,
  whyNotLabelValue,
  whyNotQualified,
  whyNotSubdomain,
} from "../field/names.js";
import { hasStringFormat } from "../structural/formats.js";
import { comparisons, type Overload, overload } from "./overload.js";
import { CannotRun, fail, List, Opaque, optional } from "./values.js";

const MAX_EXPONENT = 100;
/** Above this, whether Kubernetes takes a quantity for an integer depends on how it was written. */
const MAX_CERTAIN_INTEGER = 10n ** 14n;

function scaled({ digits, exponent }: Quantity, to: number): bigint {
  if (exponent - to > MAX_EXPONENT) throw new CannotRun("it computes with a huge quantity");
  return digits * 10n ** BigInt(exponent - to);
}

function sum(a: Quantity, b: Quantity, sign: bigint): Opaque {
  const exponent =
    b.digits === 0n ? a.exponent : a.digits === 0n ? b.exponent : Math.min(a.exponent, b.exponent);
  const [first = 0n, second = 0n] = [a, b].map((one) => one.digits && scaled(one, exponent));
  return new Opaque("quantity", { digits: first + sign * second, exponent });
}

/** As in Kubernetes, one that is written with a fraction or with `m` is none, even if it is whole. */
function integerOf(quantity: Quantity): bigint | undefined {
  if (quantity.exponent < 0) return undefined;
  const value = scaled(quantity, 0);
  if (value > MAX_CERTAIN_INTEGER || -value > MAX_CERTAIN_INTEGER)
    throw new CannotRun("it asks whether a huge quantity is an integer");
  return value;
}

function versionOf(text: string, isNormalised = false): Semver | undefined {
  if (!isNormalised) return text.startsWith("v") ? undefined : parseSemver(text);
  const [, core = "", rest = ""] = /^v?([\d.]*)(.*)$/s.exec(text) as string[];
  const numbers = core.split(".").map((one) => one.replace(/^0+(?=\d)/, ""));
  if (numbers.length < 3 && rest !== "") return undefined;
  return versionOf([...numbers, "0", "0"].slice(0, Math.max(numbers.length, 3)).join(".") + rest);
}

const semver = (text: string, isNormalised?: boolean): Opaque =>
  new Opaque("semver", versionOf(text, isNormalised) ?? fail(`${quote(text)} is no semantic version`));

const FORMATS: Readonly<Record<string, NameTest>> = {
  dns1123Label: whyNotLabel,
  dns1123Subdomain: whyNotSubdomain,
  dns1035Label: whyNot1035Label,
  dns1123LabelPrefix: asPrefix(whyNotLabel),
  dns1123SubdomainPrefix: asPrefix(whyNotSubdomain),
  dns1035LabelPrefix: asPrefix(whyNot1035Label),
  qualifiedName: whyNotQualified,
  labelValue: whyNotLabelValue,
  ...Object.fromEntries(
    ["uri", "uuid", "byte", "date", "datetime"].map((name): [string, NameTest] => [
      name,
      (text) => (hasStringFormat(name, text) ? undefined : `must have the format ${name}`),
    ]),
  ),
};

export const AMOUNTS: readonly Overload[] = [
  overload("isQuantity", ["string"], (text) => parseQuantity(text) !== undefined),
  overload(
    "quantity",
    ["string"],
    (text) => new Opaque("quantity", parseQuantity(text) ?? fail(`${quote(text)} is no quantity`)),
  ),
  ...comparisons("quantity", compareQuantities),
  ...["sign", ".sign"].map((name) =>
    overload(name, ["quantity"], ({ digits }) => BigInt(Math.sign(Number(digits)))),
  ),
  overload(".isInteger", ["quantity"], (one) => integerOf(one) !== undefined),
  overload(".asInteger", ["quantity"], (one) => integerOf(one) ?? fail("cannot convert value to integer")),
  overload(
    ".asApproximateFloat",
    ["quantity"],
    ({ digits, exponent }) => Number(digits) * Number(`1e${exponent}`),
  ),
  ...(
    [
      [".add", 1n],
      [".sub", -1n],
    ] as const
  ).flatMap(([name, sign]) => [
    overload(name, ["quantity", "quantity"], (a, b) => sum(a, b, sign)),
    overload(name, ["quantity", "int"], (a, digits) => sum(a, { digits, exponent: 0 }, sign)),
  ]),

  overload("isSemver", ["string"], (text) => versionOf(text) !== undefined),
  overload(
    "isSemver",
    ["string", "bool"],
    (text, isNormalised) => versionOf(text, isNormalised) !== undefined,
  ),
  overload("semver", ["string"], semver),
  overload("semver", ["string", "bool"], semver),
  ...comparisons("semver", compareSemvers),
  ...["major", "minor", "patch"].map((name, at) =>
    overload(`.${name}`, ["semver"], ({ numbers }) => BigInt.asIntN(64, numbers[at] as bigint)),
  ),

  ...Object.keys(FORMATS).map((name) => overload(`format.${name}`, [], () => new Opaque("format", name))),
  overload("format.named", ["string"], (name) =>
    optional(Object.hasOwn(FORMATS, name) ? new Opaque("format", name) : undefined),
  ),
  overload(".validate", ["format", "string"], (name, text) => {
    const why = FORMATS[name]?.(text);
    return optional(why === undefined ? undefined : new List([why]));
  }),
];
