import { isDeepStrictEqual as isEqual } from "node:util";
import { oldestKubernetes } from "../../../base/cel/version.js";
import { type JsonObject, listAt, textAt, valueAt } from "../../../base/json/values.js";
import type { EnforcedRule, EnforcedValidator } from "../../../engine/registry/enforced.js";
import { type Kind, validatorsFor } from "../../../engine/registry/registry.js";
import { type Crd, schemasOf } from "../../../k8s/crd/definition.js";
import { type Edit, editedValue, withinAdded } from "../../../k8s/editing/edit.js";
import { withRuleId } from "../../../k8s/field/error.js";
import { isUnlimited } from "../../../k8s/scope/scope.js";
import { CEL_RULES } from "../../../k8s/structural/keywords.js";
import { allNodes, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { type Check, groupsOf } from "../../../rules/checks/check.js";
import { wordsOf } from "../../../rules/passes/to-words.js";
import { celEntries, type PlacedEntry } from "./cel-entries.js";
import { CostBudget } from "./cost-budget.js";
import { Enums, missingFieldEdits } from "./enums.js";
import { legacyEdits } from "./legacy.js";
import { StaysOut, whyNeverInCrd } from "./placement.js";
import { recordEdits, recordOf, type VersionRecord } from "./record.js";

export interface Decoration {
  readonly edits: readonly Edit[];
  /** One line a rule and version: whether it is in the CRD, and why not. */
  readonly notes: readonly string[];
}

interface Candidate extends EnforcedRule {
  /** Why none of its checks can go in, whatever they are. */
  readonly obstacle: string | undefined;
}

interface Plan {
  /** The version's schema, with the fields that the rules bring back. */
  readonly root: SchemaNode;
  readonly budget: CostBudget;
  readonly enums: Enums;
  readonly entries: (PlacedEntry & { readonly id: string })[];
  readonly notes: string[];
}

/** Runs a step, and gives the reason if it stays out. */
function attempt(step: () => void): string | undefined {
  try {
    step();
    return undefined;
  } catch (error) {
    if (error instanceof StaysOut) return error.message;
    if (error instanceof SyntaxError) return `its CEL has an error: ${error.message}`;
    throw error;
  }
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

function placeChecks(id: string, checks: readonly Check[], plan: Plan): void {
  const never = checks.map(whyNeverInCrd).find((why) => why !== undefined);
  if (never !== undefined) throw new StaysOut(never);
  if (plan.enums.fits(checks[0] as Check)) {
    const remark = plan.enums.add(checks[0] as Check);
    if (remark !== undefined) plan.notes.push(`${id} ${remark}`);
    return;
  }
  let first: string | undefined;
  for (const write of celEntries(id, checks, plan.root)) {
    const why = attempt(() => {
      const placed = write();
      plan.budget.spend(placed.rule, placed.nodes, placed.entry.optionalOldSelf === true);
      plan.entries.push({ ...placed, id });
    });
    if (why === undefined) return;
    first ??= why;
  }
  throw new StaysOut(first);
}

function placeRule({ id, rule, obstacle }: Candidate, plan: Plan): string {
  if (obstacle !== undefined) return `stays out: ${obstacle}`;
  const groups = groupsOf(rule.checks).flatMap(({ checks, pairedLoops }) =>
    pairedLoops > 0 ? [checks] : checks.map((check) => [check]),
  );
  const reasons = groups.flatMap((checks) => attempt(() => placeChecks(id, checks, plan)) ?? []);
  if (reasons.length === 0) return "is in the CRD";
  const [first, ...others] = new Set(reasons);
  const why = others.length > 0 ? `${first} (and ${others.length} more)` : first;
  return `${reasons.length < groups.length ? "is partly in the CRD; the rest stays" : "stays"} out: ${why}`;
}

/** Brings the entries of an earlier run up to date, and leaves all others where they are. */
function entryEdits(
  root: SchemaNode,
  entries: readonly PlacedEntry[],
  isOurs: (entry: unknown) => boolean,
): Edit[] {
  return [...allNodes(root)].flatMap((node): Edit[] => {
    const path = [...node.path, CEL_RULES];
    const present = listAt(node.schema, [CEL_RULES]);
    const wanted = entries
      .filter((one) => isEqual(one.nodes.at(-1)?.path, node.path))
      .map(({ entry }) => entry);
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

/** Puts back the fields that the rules need and the generator dropped. */
function restoreFields(
  rules: readonly Candidate[],
  original: SchemaNode,
  document: unknown,
): Decoration & { readonly root: SchemaNode } {
  const [edits, notes]: [Edit[], string[]] = [[], []];
  let root = original;
  function apply(editsOf: () => readonly Edit[]): string | undefined {
    const why = attempt(() => edits.push(...editsOf()));
    root = { ...original, schema: valueAt(editedValue(document, edits), original.path) as JsonObject };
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
  document: unknown,
  earlier: VersionRecord | undefined,
): Decoration & { readonly record: VersionRecord } {
  const { root, ...restored } = restoreFields(rules, original, document);
  // Our entries are known by the rule id that ends their message.
  const ids = [...rules.map(({ id }) => id), ...(earlier?.rules ?? [])];
  const isOurs = (entry: unknown): boolean =>
    ids.some((id) => textAt(entry, ["message"]).endsWith(withRuleId("", id)));
  const notes = rules.length === 0 ? ["no validator covers this version"] : [...restored.notes];
  const plan: Plan = {
    root,
    budget: new CostBudget(root, isOurs),
    enums: new Enums(root, earlier?.enums ?? {}),
    entries: [],
    notes,
  };
  for (const candidate of rules) {
    if (!candidate.rule.legacyField || candidate.mode === "deny")
      notes.push(`${candidate.id} ${placeRule(candidate, plan)}`);
  }

  const { edits, written } = plan.enums.result();
  const record = { rules: [...new Set(plan.entries.map(({ id }) => id))], enums: written };
  if (record.rules.length + Object.keys(written).length > 0)
    notes.push(
      `the result needs Kubernetes ${oldestKubernetes(plan.entries.map(({ rule }) => rule))} or later`,
    );
  return {
    edits: withinAdded(restored.edits, [...edits, ...entryEdits(root, plan.entries, isOurs)]),
    notes,
    record,
  };
}

/** Writes into a CRD whatever of a kind's rules it can hold. Throws a `ManifestError`. */
export function decorateCrd(crd: Crd, kind: Kind): Decoration {
  const earlier = recordOf(crd);
  const versions = [...schemasOf(crd)].map(([version, root]) => {
    const rules = validatorsFor(kind, version).flatMap((enforced) =>
      enforced.rules.map((rule) => ({ ...rule, obstacle: obstacleTo(enforced, rule) })),
    );
    return { version, ...decorateVersion(rules, root, crd.document.value, earlier.get(version)) };
  });
  return {
    edits: [
      ...versions.flatMap(({ edits }) => edits),
      ...recordEdits(crd, new Map(versions.map(({ version, record }) => [version, record]))),
    ],
    notes: versions.flatMap(({ version, notes }) => notes.map((note) => `${crd.name} ${version}: ${note}`)),
  };
}
