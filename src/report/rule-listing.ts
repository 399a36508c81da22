import { whyNeverInCrd } from "../crd/placement.js";
import { type Mode, strongest } from "../engine/modes.js";
import type { Kind, Registry } from "../engine/registry.js";
import { FIELD_TYPE, hasCelForm, type Rule } from "../validator/rule.js";

export type Place = "webhook" | "check" | "audit" | "policy" | "crd";

export interface ListedRule {
  readonly group: string;
  readonly kind: string;
  readonly id: string;
  readonly sort: Rule["sort"];
  readonly mode: Mode;
  readonly runsIn: readonly Place[];
  readonly description: string;
}

function placesOf(rule: Rule, mode: Mode): Place[] {
  const places: Record<Place, boolean> = {
    webhook: true,
    check: rule.sort !== "requester",
    audit: rule.sort === "state",
    policy: hasCelForm(rule),
    crd: mode === "deny" && rule.checks.some((check) => whyNeverInCrd(rule, check) === undefined),
  };
  return (Object.keys(places) as Place[]).filter((place) => places[place]);
}

export function rulesOfKind({ group, kind, validators }: Kind): ListedRule[] {
  const own = validators.flatMap(({ rules }) =>
    rules.map(({ id, rule, mode }): ListedRule => {
      const { sort, description } = rule;
      return { group, kind, id, sort, mode, runsIn: placesOf(rule, mode), description };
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
