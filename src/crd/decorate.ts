import { isDeepStrictEqual as isEqual } from "node:util";
import { type Edit, editedValue } from "../editing/edit.js";
import { type EnforcedRule, type Kind, validatorsFor } from "../engine/registry.js";
import { withRuleId } from "../field/error.js";
import { type JsonObject, listAt, textAt, valueAt } from "../formats/json.js";
import type { Validator } from "../validator/define.js";
import type { Check } from "../validator/rule.js";
import { celEntry, type PlacedEntry } from "./cel-entry.js";
import { enumEdits, legacyEdits } from "./decorate-fields.js";
import { allNodes, CEL_RULES, type Crd, type SchemaNode, schemasOf } from "./definitions.js";
import { StaysOut } from "./dialect.js";
import { whyNeverInCrd } from "./placement.js";

export interface Decoration {
  readonly edits: readonly Edit[];
  /** One line a rule and version: whether it is in the CRD, and why not. */
  readonly notes: readonly string[];
}

interface Plan {
  /** The version's schema, with its legacy fields back in. */
  readonly root: SchemaNode;
  readonly edits: Edit[];
  readonly entries: PlacedEntry[];
}

/** Runs a step, and gives the reason if it stays out. */
function attempt(step: () => void): string | undefined {
  try {
    step();
    return undefined;
  } catch (error) {
    if (error instanceof StaysOut) return error.message;
    throw error;
  }
}

function placeCheck({ id, rule }: EnforcedRule, check: Check, plan: Plan): void {
  const never = whyNeverInCrd(rule, check);
  if (never !== undefined) throw new StaysOut(never);
  const [field] = Object.values(check.reads);
  if (check.allowedValues && field) plan.edits.push(...enumEdits(plan.root, field, check.allowedValues));
  else plan.entries.push(celEntry(id, rule, check, plan.root));
}

function placeRule(validator: Validator, enforced: EnforcedRule, plan: Plan): string {
  const { rule, mode } = enforced;
  if (mode !== "deny") return `stays out: ${mode === "warn" ? "a CRD cannot warn" : "it is off"}`;
  if (validator.matchCondition || validator.exemptNamespaces?.length)
    return "stays out: a CRD cannot exempt any write";
  const reasons = rule.checks.flatMap((check) => attempt(() => placeCheck(enforced, check, plan)) ?? []);
  if (reasons.length === 0) return "is in the CRD";
  const [first, ...others] = new Set(reasons);
  const why = others.length > 0 ? `${first} (and ${others.length} more)` : first;
  return `${reasons.length < rule.checks.length ? "is partly in the CRD; the rest stays" : "stays"} out: ${why}`;
}

/** Entries of an earlier run are known by the rule id that ends their message, and are brought up to date. */
function entryEdits(root: SchemaNode, entries: readonly PlacedEntry[], ids: readonly string[]): Edit[] {
  return [...allNodes(root)].flatMap((node): Edit[] => {
    const path = [...node.path, CEL_RULES];
    const present = listAt(node.schema, [CEL_RULES]);
    const wanted = entries.filter((one) => isEqual(one.node.path, node.path)).map(({ entry }) => entry);
    const isOurs = (entry: unknown): boolean =>
      ids.some((id) => textAt(entry, ["message"]).endsWith(withRuleId("", id)));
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

function decorateVersion(kind: Kind, version: string, original: SchemaNode, document: unknown): Decoration {
  const rules = validatorsFor(kind, version).flatMap(({ validator, rules }) =>
    rules.map((enforced) => ({ validator, enforced })),
  );
  if (rules.length === 0) return { edits: [], notes: ["no validator covers this version"] };

  const edits: Edit[] = [];
  const notes = rules.flatMap(
    ({
      enforced: {
        id,
        rule: { legacyField },
      },
    }) => {
      if (legacyField === undefined) return [];
      const why = attempt(() => edits.push(...legacyEdits(original, legacyField)));
      return `${id} ${why ? `stays out: ${why}` : `is in the CRD: ${legacyField.legacy.path} is marked deprecated`}`;
    },
  );
  const root = { ...original, schema: valueAt(editedValue(document, edits), original.path) as JsonObject };
  const plan: Plan = { root, edits, entries: [] };
  for (const { validator, enforced } of rules) {
    if (enforced.rule.legacyField && enforced.mode !== "deny") continue;
    notes.push(`${enforced.id} ${placeRule(validator, enforced, plan)}`);
  }
  return {
    edits: [
      ...edits,
      ...entryEdits(
        root,
        plan.entries,
        rules.map(({ enforced }) => enforced.id),
      ),
    ],
    notes,
  };
}

/** Writes into a CRD whatever of a kind's rules it can hold. */
export function decorateCrd(crd: Crd, kind: Kind): Decoration {
  const versions = [...schemasOf(crd)].map(([version, root]) => {
    const { edits, notes } = decorateVersion(kind, version, root, crd.document.value);
    return { edits, notes: notes.map((note) => `${crd.name} ${version}: ${note}`) };
  });
  return { edits: versions.flatMap(({ edits }) => edits), notes: versions.flatMap(({ notes }) => notes) };
}
