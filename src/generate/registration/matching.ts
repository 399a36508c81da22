import { equal, not, or } from "../../base/cel/logic.js";
import { celAt } from "../../base/cel/objects.js";
import { celString } from "../../base/cel/syntax.js";
import { type Cel, global, literal, select } from "../../base/cel/tree.js";
import { MATCH_CONDITIONS } from "../../engine/admission/match-conditions.js";
import type { EnforcedRoute, EnforcedValidator } from "../../engine/registry/enforced.js";
import type { Kind } from "../../engine/registry/registry.js";
import { everyKindCondition, globsCondition } from "../../k8s/scope/conditions.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import type { LabelRequirement } from "../../k8s/scope/label-selector.js";
import { NAMESPACE_NAME, type Scope } from "../../k8s/scope/scope.js";

/** Writes that the API server lets through unjudged, as for a restore or an emergency. */
export interface Exemptions {
  readonly users: readonly string[];
  readonly groups: readonly string[];
  readonly namespaces: readonly string[];
}

export interface Matching {
  readonly rules: readonly object[];
  readonly namespaceSelector: object | undefined;
  readonly objectSelector: object | undefined;
  readonly matchConditions: readonly { readonly name: string; readonly expression: string }[] | undefined;
}

export const LABELS = { "app.kubernetes.io/name": "fieldgate" } as const;

/** A webhook's name needs three parts, so the core group, whose name is empty, is written as `core`. */
export function registeredName(kind: Kind, suffix = ""): string {
  const [resource, group] = isEveryKind(kind)
    ? ["every-kind", "every-group"]
    : [kind.resource, kind.group || "core"];
  return `${resource}${suffix}.${group}.fieldgate`;
}

const celList = (texts: readonly string[]): string => `[${texts.map(celString).join(", ")}]`;

/** Some routes of one validator on one kind. */
export interface Matched {
  readonly kind: Kind;
  readonly enforced: EnforcedValidator;
  readonly routes: readonly EnforcedRoute[];
}

/**
 * One rule for each group and set of operations.
 * A wrong Namespaced or Cluster would silently match nothing, so an unknown one is `*`.
 */
function resourceRules(matched: readonly Matched[]): object[] {
  const rules = new Map<string, { resources: string[] }>();
  for (const { kind, enforced, routes } of matched) {
    for (const { subresource, operations } of routes) {
      const key = JSON.stringify([kind.group, enforced.scope.versions.toSorted(), operations, kind.scope]);
      const resources = new Set(rules.get(key)?.resources).add(
        subresource === "" ? kind.resource : `${kind.resource}/${subresource}`,
      );
      const rule = {
        apiGroups: [kind.group],
        apiVersions: enforced.scope.versions,
        resources: [...resources],
        operations,
        scope: kind.scope ?? "*",
      };
      rules.set(key, rule);
    }
  }
  return [...rules.values()];
}

function selectorOf(matchExpressions: readonly LabelRequirement[]): object | undefined {
  return matchExpressions.length === 0 ? undefined : { matchExpressions };
}

function namespaceRequirements(
  { names, namespaceLabels }: Scope,
  exempt: readonly string[],
): LabelRequirement[] {
  const isExemption = ({ operator }: LabelRequirement): boolean => operator === "NotIn";
  const values = [
    ...new Set([...names.filter(isExemption).flatMap((one) => one.values ?? []), ...exempt]),
  ].sort();
  const notIn: LabelRequirement[] =
    values.length === 0 ? [] : [{ key: NAMESPACE_NAME, operator: "NotIn", values }];
  return [...notIn, ...names.filter((one) => !isExemption(one)), ...namespaceLabels];
}

/**
 * A matchCondition that skips status writes which change no field that a rule guards, so that no kubelet
 * depends on the webhook.
 */
function guardedCondition(matched: readonly Matched[]): string | false {
  const routes = matched.flatMap((one) => one.routes).filter(({ guarded }) => guarded !== undefined);
  const optional = (object: string, steps: readonly string[]): Cel =>
    steps.reduce((parent, name) => select(parent, name, "?"), global(object));
  const changes = routes.flatMap(({ guarded = [] }) =>
    guarded.map((steps) => not(equal(optional("object", steps), optional("oldObject", steps)))),
  );
  const subresource = celAt(global("request"), ["subResource"], literal(""));
  const names = [...new Set(routes.map((route) => route.subresource))];
  return routes.length > 0 && `!(${subresource.text} in ${celList(names)}) || ${or(...changes).text}`;
}

function conditionsOf(
  matched: readonly Matched[],
  { users, groups }: Exemptions,
): Record<string, string | false> {
  // Validators of one scope have the same condition, unless a built-in one has its own to save the server work.
  // It is used only if all agree.
  const [own = false, ...others] = new Set(matched.map(({ enforced }) => enforced.validator.matchCondition));
  const { scope } = (matched[0] as Matched).enforced;
  return {
    [MATCH_CONDITIONS.users]:
      users.length > 0 && `!(request.userInfo.?username.orValue("") in ${celList(users)})`,
    [MATCH_CONDITIONS.groups]:
      groups.length > 0 && `!request.userInfo.?groups.orValue([]).exists(group, group in ${celList(groups)})`,
    [MATCH_CONDITIONS.everyKind]: everyKindCondition(scope),
    [MATCH_CONDITIONS.globs]: globsCondition(scope),
    [MATCH_CONDITIONS.own]: others.length === 0 && own,
    [MATCH_CONDITIONS.guarded]: guardedCondition(matched),
  };
}

/** Which requests reach some validators of one scope. Webhooks and policies share it, so that they judge the same ones. */
export function matchingOf(matched: readonly Matched[], exemptions: Exemptions): Matching {
  const { scope } = (matched[0] as Matched).enforced;
  const conditions = Object.entries(conditionsOf(matched, exemptions)).flatMap(([name, expression]) =>
    expression ? { name, expression } : [],
  );
  return {
    rules: resourceRules(matched),
    namespaceSelector: selectorOf(namespaceRequirements(scope, exemptions.namespaces)),
    objectSelector: selectorOf(scope.objectLabels),
    matchConditions: conditions.length === 0 ? undefined : conditions,
  };
}
