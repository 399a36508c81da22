import { whyNeverInCrd } from "../crd/placement.js";
import { type Mode, strongest } from "../engine/modes.js";
import type { Kind, Registry } from "../engine/registry.js";
import { FIELD_TYPE, hasCelForm, type Rule } from "../rules/rule.js";

export type Surface = "webhook" | "check" | "audit" | "policy" | "crd";

export interface ListedRule {
  readonly group: string;
  readonly kind: string;
  readonly id: string;
  readonly sort: Rule["sort"];
  readonly mode: Mode;
  readonly runsIn: readonly Surface[];
  readonly description: string;
}

function surfacesOf(rule: Rule, mode: Mode): Surface[] {
  const surfaces: Record<Surface, boolean> = {
    webhook: true,
    check: rule.checks.some(({ needsUser }) => !needsUser),
    audit: rule.checks.some(({ needsOld, needsUser }) => !needsOld && !needsUser),
    policy: hasCelForm(rule),
    crd: mode === "deny" && rule.checks.some((check) => whyNeverInCrd(check) === undefined),
  };
  return (Object.keys(surfaces) as Surface[]).filter((surface) => surfaces[surface]);
}

export function rulesOfKind({ group, kind, validators }: Kind): ListedRule[] {
  const own = validators.flatMap(({ rules }) =>
    rules.map(({ id, rule, mode }): ListedRule => {
      const { sort, description } = rule;
      return { group, kind, id, sort, mode, runsIn: surfacesOf(rule, mode), description };
    }),
  );
  const fieldType: ListedRule = {
    group,
    kind,
    id: FIELD_TYPE,
    sort: "state",
    mode: strongest(validators.map(({ typeMode }) => typeMode)),
    runsIn: ["webhook", "check", "audit"],
    description: "Each field that a rule reads must have the right type.",
  };
  return [...own, fieldType];
}

export function listRules(registry: Registry): ListedRule[] {
  return registry.kinds.flatMap(rulesOfKind);
}
