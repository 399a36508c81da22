import { and } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import { DURATION_PATTERNS, parseDuration } from "../../base/formats/duration.js";
import { compareSemvers, parseSemver, type Semver } from "../../base/formats/semver.js";
import { INTEGER, TEXT } from "../schema/shape.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { celCompareTo, comparisons } from "./comparison.js";
import { strict } from "./strict.js";
import { celMatches, celWithoutPrefix } from "./text.js";

// CEL can drop the `v` itself, but would then take `1.2` and `01.2.3` as well.
const withoutV = (text: Cel): Cel =>
  text.form === "literal" && !text.name.startsWith('"v') ? text : celWithoutPrefix(text, literal("v"));

export const SEMVER: CallOperator = strict({
  name: "semver",
  isStandalone: true,
  takes: [TEXT],
  gives: { kind: "version" },
  js: parseSemver,
  isDefined: (text) => call("isSemver", withoutV(text)),
  cel: (text) => call("semver", withoutV(text)),
});

export const DURATION: CallOperator = strict({
  name: "duration",
  isStandalone: true,
  takes: [TEXT],
  gives: { kind: "duration" },
  js: parseDuration,
  isDefined: (text) => and(...DURATION_PATTERNS.map((pattern) => celMatches(text, pattern))),
  cel: (text) => call("duration", text),
});

export const VERSIONS_AND_DURATIONS: readonly Row[] = [
  SEMVER,
  ...comparisons({ kind: "version", parser: SEMVER, js: () => compareSemvers, cel: celCompareTo }),
  ...["major", "minor", "patch"].map((name, at) =>
    strict({
      name,
      takes: [{ kind: "version" }],
      gives: INTEGER,
      // CEL gives the 64 bits as a signed integer.
      js: ({ numbers }: Semver) => Number(BigInt.asIntN(64, numbers[at] as bigint)),
      cel: (version) => method(version, name),
    }),
  ),
  DURATION,
  ...comparisons({ kind: "duration", parser: DURATION, cel: binary }),
];
