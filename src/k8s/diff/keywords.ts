// Compares the keywords that one field has in the two CRDs, apart from its type, its CEL and its members.

import { isSameJson } from "../../base/json/values.js";
import { KEYWORDS, keywordsOf, roleOf, settingOf } from "../structural/keyword-table.js";
import { isJunctor } from "../structural/keywords.js";
import { BOUND_OF } from "../structural/strictness.js";
import type { Minor } from "../versions.js";
import type { Comparer } from "./comparer.js";
import type { Difference } from "./difference.js";
import { normalized } from "./implied.js";
import type { Pair } from "./pair.js";
import { defaultValue, embedded, listType, mapType, nullable } from "./structure-keywords.js";
import {
  bound,
  format,
  junctor,
  maxProperties,
  options,
  required,
  validation,
} from "./validation-keywords.js";
import { changeText, shown } from "./wording.js";

const documentation: Comparer = ({ key, from, to }) => ({
  message: `the ${key} was ${from === undefined ? "added" : to === undefined ? "removed" : "changed"}`,
});

const unknown: Comparer = ({ key, from, to }) => ({
  message: `${changeText(`the unknown keyword ${shown(key)}:`, from, to)}`,
  severity: "review",
});

const COMPARERS: ReadonlyMap<string, Comparer> = new Map([
  ...keywordsOf("documentation").map((key) => [key, documentation] as const),
  ...keywordsOf("validation").map((key) => [key, isJunctor(key) ? junctor : validation] as const),
  ...Object.entries({
    minimum: bound,
    maximum: bound,
    maxProperties,
    enum: options,
    format,
    required,
    nullable,
  }),
  ["default", defaultValue],
  ["x-kubernetes-list-type", listType],
  ["x-kubernetes-map-type", mapType],
  ["x-kubernetes-embedded-resource", embedded],
]);

/** The keyword that another one is compared together with. */
const PART_OF: ReadonlyMap<string, string> = new Map([
  ...BOUND_OF,
  ["x-kubernetes-list-map-keys", "x-kubernetes-list-type"],
]);

export function keywordDifferences(pair: Pair, minor: Minor): Difference[] {
  const { old, now } = pair;
  const isAltered = (key: string): boolean => {
    const [from, to] = [old, now].map(({ schema }) => settingOf(schema, key));
    return roleOf(key) === "validation"
      ? !isSameJson(normalized(key, from), normalized(key, to))
      : !isSameJson(from, to);
  };
  const keys = [...Object.keys(now.schema), ...Object.keys(old.schema)].filter(isAltered);
  return [...new Set(keys.map((key) => PART_OF.get(key) ?? key))].flatMap((key) => {
    const [from, to] = [old, now].map(({ schema }) => settingOf(schema, key));
    const compare = KEYWORDS.has(key) ? COMPARERS.get(key) : unknown;
    return [compare?.({ ...pair, key, from, to, minor }) ?? []].flat().map(
      (found): Difference => ({
        what: key,
        from,
        to,
        field: now.field,
        at: [...now.path, key],
        severity: "safe",
        ...found,
        message: found.message ?? changeText(key, from, to),
      }),
    );
  });
}
