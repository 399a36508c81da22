import { allOf, type Field, noCoveredRange, noHostBits, type Rule, warning } from "../../rules/authoring.js";

/** The two warnings that go with every list of source ranges, by id. */
export function sourceRangeWarnings(...lists: readonly Field<readonly string[]>[]): Record<string, Rule> {
  return {
    "source-range-host-bits": warning(
      allOf(
        "A source range such as `192.168.1.5/24` has host bits, and could mean the network or the host.",
        [noHostBits(...lists)],
      ),
    ),
    "source-range-covered": warning(
      allOf("A source range lies inside another, or repeats it.", [noCoveredRange(...lists)]),
    ),
  };
}
