import { resourceName } from "../../engine/lookups/bound-lookup.js";
import type { EnforcedRule, EnforcedValidator } from "../../engine/registry/enforced.js";
import { type Mode, strongest } from "../../engine/registry/modes.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { isUnlimited, scopeText } from "../../k8s/scope/scope.js";
import { FIELD_TYPE, hasCelForm, type Rule, runsInAudit } from "../../rules/checks/rule.js";
import type { ExceptionDefinition } from "../../rules/validator/exception.js";
import { whyNeverInCrd } from "../crd/placement.js";

export type Surface = "webhook" | "check" | "audit" | "policy" | "crd";

export interface ListedRule {
  readonly group: string;
  readonly kind: string;
  readonly id: string;
  readonly sort: Rule["sort"];
  readonly mode: Mode;
  readonly runsIn: readonly Surface[];
  readonly description: string;
  /** Which writes the rule's validator judges, in words. It is empty if the validator judges every write. */
  readonly scope: string;
  /** The subresources on which the rule runs as well. A rule about connections runs only on these. */
  readonly subresources: readonly string[];
  readonly exceptions: readonly ExceptionDefinition[];
  /** The resources whose objects the rule reads, besides the one that is written. */
  readonly reads: readonly string[];
  /** Requests that can change the rule's fields, and on which it cannot run. */
  readonly notJudgedOn: readonly string[];
}

function surfacesOf(
  { rule, mode, exceptions }: EnforcedRule,
  { scope, kind, view }: EnforcedValidator,
): Surface[] {
  const surfaces: Record<Surface, boolean> = {
    webhook: true,
    check: !rule.occasion && rule.checks.some(({ needsUser }) => !needsUser),
    audit: runsInAudit(rule),
    policy: hasCelForm(rule),
    crd:
      mode === "deny" &&
      !rule.occasion &&
      knownScope(kind) === undefined &&
      view === undefined &&
      isUnlimited(scope) &&
      exceptions.length === 0 &&
      rule.checks.some((check) => whyNeverInCrd(check) === undefined),
  };
  return (Object.keys(surfaces) as Surface[]).filter((surface) => surfaces[surface]);
}

function subresourcesOf(id: string, { routes }: EnforcedValidator): string[] {
  return routes.flatMap(({ subresource, rules }) =>
    subresource !== "" && rules.some((rule) => rule.id === id) ? subresource : [],
  );
}

export function rulesOfKind({ group, kind, validators }: Kind): ListedRule[] {
  const own = validators.flatMap((enforced) =>
    enforced.rules.map((one): ListedRule => {
      const { id, rule, mode, exceptions } = one;
      return {
        group,
        kind,
        id,
        sort: rule.sort,
        mode,
        runsIn: surfacesOf(one, enforced),
        description: rule.description,
        scope: scopeText(enforced.scope),
        subresources: subresourcesOf(id, enforced),
        exceptions,
        reads: [
          ...new Set(
            rule.checks.flatMap(({ lookups }) =>
              lookups.map((lookup) => resourceName(lookup.kind ?? enforced.kind)),
            ),
          ),
        ],
        notJudgedOn: enforced.gaps.get(id) ?? [],
      };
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
    scope: "",
    subresources: [],
    exceptions: [],
    reads: [],
    notJudgedOn: [],
  };
  return [...own, fieldType];
}

export function listRules(registry: Registry): ListedRule[] {
  return registry.kinds.flatMap(rulesOfKind);
}
