import { resourceName } from "../../engine/lookups/bound-lookup.js";
import type { Override } from "../../engine/overrides/override.js";
import { byAction, coversAllObjects, type Overridable, settle } from "../../engine/overrides/precedence.js";
import type { OverrideSpec } from "../../engine/overrides/rule-override.js";
import { type EnforcedRule, type EnforcedValidator, fieldTypeRule } from "../../engine/registry/enforced.js";
import { type Mode, strongest } from "../../engine/registry/modes.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { isCore, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { matchesSome } from "../../k8s/scope/namespace-glob.js";
import { includesNamespace, isUnlimited, scopeText } from "../../k8s/scope/scope.js";
import { FIELD_TYPE, hasCelForm, type Rule, runsInAudit } from "../../rules/checks/rule.js";
import type { ExceptionDefinition } from "../../rules/validator/exception.js";
import { whyNeverInCrd } from "../crd/decorate/placement.js";

export type Surface = "webhook" | "check" | "audit" | "policy" | "crd";

export interface ListedParam {
  readonly name: string;
  readonly value: unknown;
  readonly default: unknown;
  readonly schema: object | undefined;
}

export interface ListedOverride extends OverrideSpec {
  readonly name: string;
}

export interface ListedRule {
  readonly group: string;
  readonly kind: string;
  readonly id: string;
  readonly sort: Rule["sort"];
  /** Its mode and its parameters, where none of its `overrides` and `exceptions` narrows them further. */
  readonly mode: Mode;
  readonly params: readonly ListedParam[];
  /** By precedence: the first that matches wins. */
  readonly overrides: readonly ListedOverride[];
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
  { rule, mode, clauses }: EnforcedRule,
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
      clauses.length === 0 &&
      rule.checks.some((check) => whyNeverInCrd(check) === undefined),
  };
  return (Object.keys(surfaces) as Surface[]).filter((surface) => surfaces[surface]);
}

function subresourcesOf(id: string, { routes }: EnforcedValidator): string[] {
  return routes.flatMap(({ subresource, rules }) =>
    subresource !== "" && rules.some((rule) => rule.id === id) ? subresource : [],
  );
}

function listedOverride(
  { name, rules, match, action, params, expires, reason }: Override,
  read: readonly string[],
): ListedOverride[] {
  const own = Object.entries(params ?? {}).filter(([param]) => read.includes(param));
  if (name === "" || (action === undefined && own.length === 0)) return [];
  return [
    {
      name,
      rules,
      match,
      action,
      params: own.length > 0 ? Object.fromEntries(own) : undefined,
      expires,
      reason,
    },
  ];
}

type Standing = Pick<ListedRule, "mode" | "params" | "overrides" | "exceptions">;

/** What holds for a rule everywhere, or in one namespace. */
function standingOf(
  rule: Overridable & Pick<EnforcedRule, "clauses">,
  enforced: EnforcedValidator,
  namespace: string | undefined,
): Standing {
  const { validator, kind, scope } = enforced;
  const clauses = rule.clauses.filter(
    ({ namespaces }) => !namespace || !namespaces || matchesSome(namespaces, namespace),
  );
  const general = clauses.filter(
    (clause) => (namespace || !clause.namespaces) && coversAllObjects(clause, kind),
  );
  const { mode, params } = settle(general, rule, validator);
  const overrides = [
    ...new Set(
      [...byAction(clauses, rule), ...clauses]
        .sort((a, b) => b.rank - a.rank)
        .map(({ override }) => override),
    ),
  ];
  return {
    mode: namespace && !includesNamespace(scope, namespace) ? "off" : mode,
    params: rule.params.map((name) => ({
      name,
      value: params[name] ?? null,
      default: validator.params.defaults[name] ?? null,
      schema: validator.params.schemas[name],
    })),
    overrides: overrides.flatMap((override) => listedOverride(override, rule.params)),
    exceptions: overrides.flatMap(({ exception }) => exception ?? []),
  };
}

function typeStanding(enforced: EnforcedValidator, namespace: string | undefined): Standing {
  const own = fieldTypeRule(enforced, (rule) => standingOf(rule, enforced, namespace).mode);
  return standingOf({ ...own, clauses: enforced.typeClauses }, enforced, namespace);
}

export function rulesOfKind({ group, kind, validators }: Kind, namespace?: string): ListedRule[] {
  const own = validators.flatMap((enforced) =>
    enforced.rules.map((one): ListedRule => {
      const { id, rule } = one;
      const lookups = rule.checks.flatMap((check) => check.lookups);
      return {
        group,
        kind,
        id,
        sort: rule.sort,
        ...standingOf(one, enforced, namespace),
        runsIn: surfacesOf(one, enforced),
        description: rule.description,
        scope: scopeText(enforced.scope),
        subresources: subresourcesOf(id, enforced),
        reads: [...new Set(lookups.map((lookup) => resourceName(lookup.kind ?? enforced.kind)))],
        notJudgedOn: enforced.gaps.get(id) ?? [],
      };
    }),
  );
  const ofTypes = validators.map((enforced) => typeStanding(enforced, namespace));
  const fieldType: ListedRule = {
    group,
    kind,
    id: FIELD_TYPE,
    sort: "state",
    ...(ofTypes[0] as Standing),
    mode: strongest(ofTypes.map(({ mode }) => mode)),
    runsIn: ["webhook", "check", "audit"],
    description: "Each field that a rule reads must have the right type.",
    scope: "",
    subresources: [],
    reads: [],
    notJudgedOn: [],
  };
  return [...own, fieldType];
}

/** With a namespace, only the kinds that can be in it. */
export function kindsIn({ kinds }: Registry, namespace: string | undefined): Kind[] {
  return kinds.filter((kind) => !namespace || kind.scope !== "Cluster" || isCore(kind, "Namespace"));
}

export function listRules(registry: Registry, namespace?: string): ListedRule[] {
  return kindsIn(registry, namespace).flatMap((kind) => rulesOfKind(kind, namespace));
}
