// A keyword that did not change can refuse an object once the value that it sees does, as with a new default.

import { type JsonObject, listAt } from "../../base/json/values.js";
import { settingOf } from "../structural/keyword-table.js";
import { CEL_RULES, hasDefault, JUNCTORS, listMapKeys } from "../structural/keywords.js";
import { nameOf, type SchemaNode } from "../structural/nodes.js";
import { type Clue, type Hints, keywordHints, naming } from "../witness/hints.js";
import type { Threat } from "../witness/threat.js";
import type { Pair } from "./pair.js";
import { ruleIdentity, rulesOf } from "./rule-identity.js";

const namesOnPath = ({ field }: SchemaNode): string[] =>
  field.segments.flatMap((segment) => ("name" in segment ? segment.name : []));

const keyword = (schema: JsonObject, key: string): JsonObject[] =>
  settingOf(schema, key) === undefined ? [] : [{ [key]: schema[key] }];

/** The old keywords of `holder` that can tell what `field` is, each as a schema of its own. */
function readersOf(holder: SchemaNode, field: SchemaNode): JsonObject[] {
  const { schema } = holder;
  const steps = namesOnPath(field).slice(namesOnPath(holder).length);
  const mentions = ({ names }: Hints): boolean => steps.every((step) => names.has(step));
  const relations = [
    ...JUNCTORS.flatMap((junctor) => keyword(schema, junctor)),
    ...listAt(schema, [CEL_RULES]).map((entry) => ({ [CEL_RULES]: [entry] })),
  ];
  const isKey =
    listMapKeys(schema)?.includes(nameOf(field) ?? "") ?? schema["x-kubernetes-list-type"] === "set";
  const ofList = {
    "x-kubernetes-list-type": schema["x-kubernetes-list-type"],
    "x-kubernetes-list-map-keys": listMapKeys(schema),
  };
  return [
    ...relations.filter((demands) => mentions(keywordHints(demands))),
    ...(holder.field.id === field.field.id ? [] : [...keyword(schema, "enum"), ...(isKey ? [ofList] : [])]),
  ];
}

/** The keywords of a field's parent that count on its being there, or on its not being there. */
function countersOf({ old, now }: Pair, field: SchemaNode, mayVanish: boolean): JsonObject[] {
  if (!mayVanish) return keyword(old.schema, "maxProperties");
  const name = nameOf(field);
  const isRequired = [old, now].every(({ schema }) => listAt(schema, ["required"]).includes(name));
  return [
    ...keyword(old.schema, "minProperties"),
    ...(isRequired && !hasDefault(field.schema) ? [{ required: [name] }] : []),
  ];
}

function stillHolds(demands: JsonObject, now: SchemaNode): boolean {
  const [entry] = listAt(demands, [CEL_RULES]);
  if (entry) return rulesOf(now).has(ruleIdentity(entry));
  return settingOf(now.schema, Object.keys(demands)[0] as string) !== undefined;
}

/** How a stored value changes: it may be there when it was not, may be gone, or is only another value. */
export type Shift = "appears" | "vanishes" | "differs";

/** The keywords of `holder` and of the schemas around it that both CRDs have, and that depend on `field` of the new one. */
export function dependentsOf(
  field: SchemaNode,
  holder: Pair | undefined,
  shift: Shift,
  clues: readonly Clue[] = [],
): Threat[] {
  if (holder === undefined) return [];
  const isParent = field.parent?.field.id === holder.now.field.id;
  const demands = [
    ...readersOf(holder.old, field),
    ...(isParent && shift !== "differs" ? countersOf(holder, field, shift === "vanishes") : []),
  ];
  return [
    ...demands
      .filter((one) => stillHolds(one, holder.now))
      .map((one) => ({
        ...holder,
        demands: one,
        hints: { ...naming(...namesOnPath(field)), clues },
      })),
    ...dependentsOf(field, holder.parent, shift, clues),
  ];
}

/** Whether a rule or a junctor around a field reads it, and so may refuse values that the field's own schema accepts. */
export function isWatched(field: SchemaNode, holder: SchemaNode | undefined = field.parent): boolean {
  if (holder === undefined) return false;
  return (
    readersOf(holder, field).length > 0 || (holder.parent !== undefined && isWatched(field, holder.parent))
  );
}
