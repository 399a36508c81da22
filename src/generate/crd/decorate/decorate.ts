import { type JsonObject, textAt } from "../../../base/json/values.js";
import type { EnforcedRule, EnforcedValidator } from "../../../engine/registry/enforced.js";
import { type Kind, validatorsFor } from "../../../engine/registry/registry.js";
import type { Crd } from "../../../k8s/crd/files.js";
import { type Edit, editedValue, withinAdded } from "../../../k8s/editing/edit.js";
import { withRuleId } from "../../../k8s/field/error.js";
import { isUnlimited } from "../../../k8s/scope/scope.js";
import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import { wordsOf } from "../../../rules/passes/to-words.js";
import { CostBudget } from "./cost-budget.js";
import { entryEdits } from "./entry-edits.js";
import { Enums, missingFieldEdits } from "./enums.js";
import { legacyEdits } from "./legacy.js";
import { attempt } from "./placement.js";
import { recordEdits, recordOf, type VersionRecord } from "./record.js";
import { RulePlacement } from "./rule-placement.js";

export interface Decoration {
  readonly edits: readonly Edit[];
  /** One line a rule and version: whether it is in the CRD, and why not. */
  readonly notes: readonly string[];
}

interface Candidate extends EnforcedRule {
  /** Why none of its checks can go in, whatever they are. */
  readonly obstacle: string | undefined;
}

function obstacleTo(
  { scope, view }: EnforcedValidator,
  { mode, rule, clauses }: EnforcedRule,
): string | undefined {
  if (mode !== "deny") return mode === "off" ? "it is off" : `a CRD cannot ${mode}`;
  if (view) return "rules about a Pod are not written into a CRD";
  if (rule.occasion) return "a CRD judges only creates and updates";
  return isUnlimited(scope) && clauses.length === 0 ? undefined : "a CRD cannot exempt any write";
}

/** A version's schema after edits to it. */
function editedNode(root: SchemaNode, edits: readonly Edit[]): SchemaNode {
  const inside = edits.map((edit) => ({ ...edit, path: edit.path.slice(root.path.length) }));
  return { ...root, schema: editedValue(root.schema, inside) as JsonObject };
}

/** Puts back the fields that the rules need and the generator dropped. */
function restoreFields(
  rules: readonly Candidate[],
  original: SchemaNode,
): Decoration & { readonly root: SchemaNode } {
  const [edits, notes]: [Edit[], string[]] = [[], []];
  let root = original;
  function apply(editsOf: () => readonly Edit[]): string | undefined {
    const why = attempt(() => edits.push(...editsOf()));
    root = editedNode(original, edits);
    return why;
  }
  for (const { id, rule, obstacle } of rules) {
    const { legacyField, checks } = rule;
    if (legacyField !== undefined) {
      const why = apply(() => legacyEdits(root, legacyField));
      notes.push(
        `${id} ${why ? `stays out: ${why}` : `is in the CRD: ${wordsOf(legacyField.legacy)} is marked deprecated`}`,
      );
    }
    if (obstacle === undefined) for (const check of checks) apply(() => missingFieldEdits(root, check));
  }
  return { edits, notes, root };
}

function decorateVersion(
  rules: readonly Candidate[],
  original: SchemaNode,
  earlier: VersionRecord | undefined,
): Decoration & { readonly record: VersionRecord } {
  const { root, ...restored } = restoreFields(rules, original);
  // Our entries are known by the rule id that ends their message.
  const ids = [...rules.map(({ id }) => id), ...(earlier?.rules ?? [])];
  const isOurs = (entry: unknown): boolean =>
    ids.some((id) => textAt(entry, ["message"]).endsWith(withRuleId("", id)));
  const placements = rules
    .filter(({ rule, mode }) => !rule.legacyField || mode === "deny")
    .map(({ id, rule, obstacle }) => new RulePlacement(id, rule.checks, obstacle));

  const enums = new Enums(root, earlier?.enums ?? {});
  for (const placement of placements) placement.addEnums(enums);
  const { edits, written } = enums.result();
  const withEnums = editedNode(root, edits);
  const budget = new CostBudget(withEnums, isOurs);
  for (const placement of placements) placement.addCel(withEnums, budget);

  const entries = placements.flatMap((placement) => placement.entries);
  const record = {
    rules: placements.flatMap((one) => (one.entries.length > 0 ? one.id : [])),
    enums: written,
  };
  const notes = [...restored.notes, ...placements.flatMap((placement) => placement.notes)];
  if (rules.length === 0) notes.push("no validator covers this version");
  if (entries.length + Object.keys(written).length > 0)
    notes.push(`the result needs Kubernetes ${budget.oldestKubernetes(entries)} or later`);
  return {
    edits: withinAdded(restored.edits, [...edits, ...entryEdits(root, entries, isOurs)]),
    notes,
    record,
  };
}

/** Writes into a CRD whatever of a kind's rules it can hold. Throws a `ManifestError`. */
export function decorateCrd(crd: Crd, kind: Kind): Decoration {
  const earlier = recordOf(crd);
  const versions = crd.versions.map(({ name: version, root }) => {
    const rules = validatorsFor(kind, version).flatMap((enforced) =>
      enforced.rules.map((rule) => ({ ...rule, obstacle: obstacleTo(enforced, rule) })),
    );
    return { version, ...decorateVersion(rules, root, earlier.get(version)) };
  });
  return {
    edits: [
      ...versions.flatMap(({ edits }) => edits),
      ...recordEdits(crd, new Map(versions.map(({ version, record }) => [version, record]))),
    ],
    notes: versions.flatMap(({ version, notes }) => notes.map((note) => `${crd.name} ${version}: ${note}`)),
  };
}
