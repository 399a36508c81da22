import { type Cel, call, literal, method } from "../../base/cel/tree.js";
import { parseSemver, type Semver } from "../../base/formats/semver.js";
import { type Operator, operator } from "../expression/build.js";
import type { ParsedType } from "../expression/type.js";
import { INTEGER, TEXT } from "../schema/shape.js";
import { celWithoutPrefix } from "./text.js";

const VERSION: ParsedType = { kind: "version" };

// CEL's own normalising form would take `1.2` and `01.2.3` as well.
const withoutV = (text: Cel): Cel =>
  text.form === "literal" && !text.name.startsWith('"v') ? text : celWithoutPrefix(text, literal("v"));

export const semver: Operator = operator({
  name: "semver",
  isMethod: false,
  takes: [TEXT],
  gives: VERSION,
  js: parseSemver,
  isDefined: (text) => call("isSemver", withoutV(text)),
  cel: (text) => call("semver", withoutV(text)),
});

function numberAt(at: number, name: string): Operator {
  return operator({
    name,
    takes: [VERSION],
    gives: INTEGER,
    // CEL gives the 64 bits as a signed integer.
    js: ({ numbers }: Semver) => Number(BigInt.asIntN(64, numbers[at] as bigint)),
    cel: (version) => method(version, name),
  });
}

export const major: Operator = numberAt(0, "major");
export const minor: Operator = numberAt(1, "minor");
export const patch: Operator = numberAt(2, "patch");
