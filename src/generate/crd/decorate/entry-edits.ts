import { isDeepStrictEqual as isEqual } from "node:util";
import { type JsonObject, listAt, textAt } from "../../../base/json/values.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { CEL_RULES } from "../../../k8s/structural/keywords.js";
import { allNodes, type SchemaNode } from "../../../k8s/structural/nodes.js";
import type { PlacedEntry } from "./cel-entries.js";

/** Server-side apply refuses two entries of one schema that have the same `rule`. A CEL comment tells them apart. */
function withDistinctRules(entries: readonly JsonObject[], others: readonly unknown[]): JsonObject[] {
  const taken = new Set(others.map((entry) => textAt(entry, ["rule"])));
  return entries.map((entry) => {
    let rule = textAt(entry, ["rule"]);
    for (let copy = 2; taken.has(rule); copy++) rule = `${entry.rule} // ${copy}`;
    taken.add(rule);
    return { ...entry, rule };
  });
}

/** Brings the entries of an earlier run up to date, and leaves all others where they are. */
export function entryEdits(
  root: SchemaNode,
  entries: readonly PlacedEntry[],
  isOurs: (entry: unknown) => boolean,
): Edit[] {
  return [...allNodes(root)].flatMap((node): Edit[] => {
    const path = [...node.path, CEL_RULES];
    const present = listAt(node.schema, [CEL_RULES]);
    const wanted = withDistinctRules(
      entries.filter(({ holder }) => isEqual(holder.path, node.path)).map(({ entry }) => entry),
      present.filter((entry) => !isOurs(entry)),
    );
    const missing = wanted.filter((entry) => !present.some((one) => isEqual(one, entry)));
    const stale = [...present.keys()].filter(
      (at) => isOurs(present[at]) && !wanted.some((one) => isEqual(one, present[at])),
    );
    if (missing.length === 0 && stale.length > 0 && stale.length === present.length)
      return [{ action: "remove", path }];
    return [
      ...missing.map(
        (value, at): Edit => ({
          action: "set",
          path: [...path, stale[at] ?? present.length + at - stale.length],
          value,
        }),
      ),
      ...stale.slice(missing.length).map((at): Edit => ({ action: "remove", path: [...path, at] })),
    ];
  });
}
