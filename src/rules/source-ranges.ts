import { type FieldError, fieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import { cidrsIn, isCidr, readingsOf } from "../formats/cidr.js";
import { CidrIndex } from "../formats/cidr-index.js";
import { itemsOf } from "../validator/classify.js";
import { type Selected, selectorOf } from "../validator/field.js";
import type { CelScope, Check, Rule, Values } from "../validator/rule.js";
import type { Selector } from "../validator/selector.js";
import { CIDR_FORMAT } from "./format.js";

/** A place that holds source ranges: a list, or a text that is read as one. */
export interface RangeSource {
  readonly reads: Readonly<Record<string, Selector>>;
  /** Where an entry is reported. A `[*]` stands for its index. */
  readonly path: Path;
  entries(values: Values): readonly unknown[];
  /** The same entries in CEL, from the new or the old object. */
  cel(scope: CelScope, side: "now" | "old"): string;
}

export function rangeList(field: Selected<readonly string[]>): RangeSource {
  const list = selectorOf(field);
  return {
    reads: { list },
    path: list.path.each(),
    entries: (values) => itemsOf(values.list),
    cel: (scope, side) => `${scope[side](list)}`,
  };
}

type Search = (entries: readonly unknown[], path: Path) => Iterable<FieldError>;

/** A check whose errors are each about one entry, and are forgiven when the old object had that error. */
function entryCheck(source: RangeSource, search: Search, cel?: Check["cel"]): Check {
  return {
    reads: source.reads,
    shallow: true,
    run: (values) => search(source.entries(values), source.path),
    unchanged(_, old) {
      const stored = new Set<unknown>();
      for (const { value } of search(source.entries(old), source.path)) stored.add(value);
      return ({ value }) => stored.has(value);
    },
    cel,
  };
}

function* malformed(entries: readonly unknown[], path: Path): Generator<FieldError> {
  for (const [index, entry] of entries.entries()) {
    const text = entry ?? "";
    if (typeof text === "string" && !isCidr(text)) {
      yield fieldError.invalid(path.bind([index]), text, CIDR_FORMAT.advice);
    }
  }
}

function* withHostBits(entries: readonly unknown[], path: Path): Generator<FieldError> {
  for (const range of cidrsIn(entries)) {
    if (!range.hasHostBits) continue;
    const { network, host } = readingsOf(range);
    const detail = `has host bits: write ${network} for the network or ${host} for the host`;
    yield fieldError.invalid(path.bind([range.index]), range.text, detail);
  }
}

function* covered(entries: readonly unknown[], path: Path): Generator<FieldError> {
  const index = new CidrIndex(cidrsIn(entries));
  if (index.isDisjoint) return;
  for (const range of cidrsIn(entries)) {
    const cover = index.overlapping(range);
    if (cover === undefined || cover.index === range.index) continue;
    yield fieldError.invalid(path.bind([range.index]), range.text, `has no effect: ${cover.text} covers it`);
  }
}

/** Every source range is a CIDR. For a plain list, `cidr(each(list))` says the same. */
export function sourceRangeCidr(description: string, sources: readonly RangeSource[]): Rule {
  const checks = sources.map((source) =>
    entryCheck(source, malformed, {
      violations(scope: CelScope): string {
        const report = scope.report(fieldError.invalid(source.path, undefined, CIDR_FORMAT.advice), "i");
        const isNewFault = `!isCIDR(range) && !(range in ${source.cel(scope, "old")})`;
        return `${source.cel(scope, "now")}.transformList(i, range, ${isNewFault}, ${report})`;
      },
    }),
  );
  return { description, sort: "state", severity: "deny", checks };
}

/** The two warnings that go with every list of source ranges, by id. */
export function sourceRangeWarnings(sources: readonly RangeSource[]): Record<string, Rule> {
  const advice = (description: string, search: Search): Rule => ({
    description,
    sort: "state",
    severity: "warn",
    checks: sources.map((source) => entryCheck(source, search)),
  });
  return {
    "source-range-host-bits": advice(
      "A source range such as `192.168.1.5/24` has host bits, and could mean the network or the host.",
      withHostBits,
    ),
    "source-range-covered": advice("A source range lies inside another, or repeats it.", covered),
  };
}
