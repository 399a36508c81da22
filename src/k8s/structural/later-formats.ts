// The formats that only later releases check. Earlier ones let any value through.
import { isDnsLabel, isDnsSubdomain } from "../../base/formats/dns-name.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { Minor } from "../versions.js";
import { childrenOf, type DescribedValue } from "./described-values.js";

interface LaterFormat {
  readonly since: Minor;
  readonly type: string;
  holds(value: never): boolean;
}

const MAX_FLOAT = 3.4028234663852886e38;

const FORMATS: ReadonlyMap<unknown, LaterFormat> = new Map<unknown, LaterFormat>([
  // 1.34 has these two, but an API server takes its formats from the release before its own.
  ["k8s-short-name", { since: 35, type: "string", holds: isDnsLabel }],
  ["k8s-long-name", { since: 35, type: "string", holds: isDnsSubdomain }],
  ["int32", { since: 36, type: "integer", holds: (value: number) => value >= -(2 ** 31) && value < 2 ** 31 }],
  ["float", { since: 36, type: "number", holds: (value: number) => Math.abs(value) <= MAX_FLOAT }],
]);

const FIRST: Minor = Math.min(...Array.from(FORMATS.values(), ({ since }) => since));

/** The errors of the values directly inside a container. */
export function laterFormatErrors(container: DescribedValue, minor: Minor): FieldError[] {
  return (minor < FIRST ? [] : [...childrenOf(container)]).flatMap(({ value, schema, path }) => {
    const format = FORMATS.get(schema.format);
    if (!format || format.since > minor || format.type !== schema.type) return [];
    const isChecked = typeof value === (format.type === "string" ? "string" : "number");
    return isChecked && !format.holds(value as never)
      ? fieldError.invalid(path, value, `${path} in body must be of type ${schema.format}`)
      : [];
  });
}
