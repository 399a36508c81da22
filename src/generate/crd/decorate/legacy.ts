import { isDeepStrictEqual as isEqual } from "node:util";
import { listAt, textAt } from "../../../base/json/values.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { propertyNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import type { LegacyField } from "../../../rules/checks/rule.js";
import { nameOf } from "../../../rules/passes/place.js";
import { nodeOf, parentNode } from "./field-nodes.js";

/** A schema that demands the replacement would refuse the legacy field all the same. */
function makeRoom(parent: SchemaNode, legacy: string, replacement: string): Edit[] {
  const required = listAt(parent.schema, ["required"]).indexOf(replacement);
  const edits: Edit[] =
    required < 0 ? [] : [{ action: "remove", path: [...parent.path, "required", required] }];
  for (const junctor of ["oneOf", "anyOf"]) {
    const branches = listAt(parent.schema, [junctor]);
    const offers = (name: string): boolean =>
      branches.some((branch) => isEqual(branch, { required: [name] }));
    if (offers(replacement) && !offers(legacy)) {
      edits.push({
        action: "set",
        path: [...parent.path, junctor, branches.length],
        value: { required: [legacy] },
      });
    }
  }
  return edits;
}

/** Marks a legacy field as deprecated, and adds it back if the generator dropped it. */
export function legacyEdits(root: SchemaNode, { legacy, replacement }: LegacyField): Edit[] {
  nodeOf(root, replacement);
  const parent = parentNode(root, legacy);
  const notice = `DEPRECATED. Still supported; use \`${nameOf(replacement)}\` instead, and never both.`;
  const existing = propertyNode(parent, nameOf(legacy));
  if (existing === undefined) {
    const value = { description: notice, items: { type: "string" }, type: "array" };
    const path = [...parent.path, "properties", nameOf(legacy)];
    return [{ action: "set", path, value }, ...makeRoom(parent, nameOf(legacy), nameOf(replacement))];
  }
  const description = textAt(existing.schema, ["description"]);
  if (/deprecated/i.test(description)) return [];
  return [
    { action: "set", path: [...existing.path, "description"], value: `${notice} ${description}`.trim() },
  ];
}
