import { isDeepStrictEqual as isEqual } from "node:util";
import type { Edit } from "../editing/edit.js";
import { listAt, textAt } from "../formats/json.js";
import type { LegacyField } from "../validator/rule.js";
import type { Selector } from "../validator/selector.js";
import { propertyNode, type SchemaNode } from "./definitions.js";
import { nodeOf, nodesDownTo, StaysOut } from "./dialect.js";

const nameOf = ({ steps }: Selector): string => steps.at(-1)?.name ?? "";

function parentNode(root: SchemaNode, selector: Selector): SchemaNode {
  const parent = nodesDownTo(root, selector)[selector.path.segments.length - 1];
  if (parent === undefined) throw new StaysOut(`the CRD has no ${selector.path.parent()}`);
  return parent;
}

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

/** An `enum` costs nothing, so it reaches where CEL cannot: into lists with no bound. */
export function enumEdits(root: SchemaNode, field: Selector, allowed: readonly string[]): Edit[] {
  // To the rules, "" is not set, and so not a wrong value.
  const values = [...new Set(field.slot === "property" ? [...allowed, ""] : allowed)];
  const parent = parentNode(root, field);
  if (field.slot === "property" && parent.schema.properties && !propertyNode(parent, nameOf(field))) {
    return [
      {
        action: "set",
        path: [...parent.path, "properties", nameOf(field)],
        value: { enum: values, type: "string" },
      },
    ];
  }
  if (field.slot === "key") throw new StaysOut("an enum would bind every key of the map");
  const { schema, path } = nodeOf(root, field);
  if (schema.default !== undefined && !values.includes(String(schema.default))) {
    throw new StaysOut(`the CRD's default for ${field.path} is not among the values`);
  }
  const current = Array.isArray(schema.enum) ? schema.enum : undefined;
  const narrowed =
    current?.filter((one) => one === null || values.includes(one)) ??
    (schema.nullable ? [...values, null] : values);
  if (narrowed.length === 0) throw new StaysOut(`the CRD's enum for ${field.path} has none of the values`);
  return isEqual(narrowed, current) ? [] : [{ action: "set", path: [...path, "enum"], value: narrowed }];
}
