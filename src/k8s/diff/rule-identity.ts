import { parsedCel } from "../../base/cel/parse.js";
import type { Cel } from "../../base/cel/tree.js";
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { literalOf } from "../cel/literals.js";
import { CEL_RULES } from "../structural/keywords.js";
import type { SchemaNode } from "../structural/nodes.js";

function shapeOf(tree: Cel): unknown {
  const value = literalOf(tree);
  return typeof value === "string" ? value : [tree.form, tree.name, tree.declares, ...tree.args.map(shapeOf)];
}

/** Equal for two entries that refuse the same, apart from spaces, comments, brackets and the kind of quotes. */
export function ruleIdentity(entry: unknown): string {
  const text = textAt(entry, ["rule"]);
  const tree = parsedCel(text);
  return JSON.stringify([tree ? shapeOf(tree) : [text], valueAt(entry, ["optionalOldSelf"]) === true]);
}

export function rulesOf({ schema }: SchemaNode): Map<string, unknown> {
  return new Map(listAt(schema, [CEL_RULES]).map((entry) => [ruleIdentity(entry), entry]));
}
