import { and } from "../../base/cel/logic.js";
import { binary, type Cel, call, list, literal, local, loop, method } from "../../base/cel/tree.js";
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

/**
 * A duration is short, but the API server would charge a CRD for two patterns on a string of 3 MiB, unless the field has a
 * `maxLength`. Its estimate loses track of a field that is put into a list.
 */
function celIsDuration(text: Cel): Cel {
  const bound = local("durationText");
  return loop(
    list(text),
    "all",
    [bound],
    and(...DURATION_PATTERNS.map((pattern) => celMatches(bound, pattern))),
  );
}

export const DURATION: CallOperator = strict({
  name: "duration",
  isStandalone: true,
  takes: [TEXT],
  gives: { kind: "duration" },
  js: parseDuration,
  isDefined: celIsDuration,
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
