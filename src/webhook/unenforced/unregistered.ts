// Compares a validator with the webhooks of the live registration.
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { MATCH_CONDITIONS } from "../../engine/admission/match-conditions.js";
import { scopeInPath } from "../../engine/admission/webhook-path.js";
import type { EnforcedRoute, EnforcedValidator } from "../../engine/registry/enforced.js";
import type { Kind } from "../../engine/registry/registry.js";
import { isMatchedForOther } from "../../engine/write.js";
import type { ServedResource } from "../../k8s/cluster/discovery.js";
import { globsCondition } from "../../k8s/scope/conditions.js";
import { type LabelRequirement, type LabelSelector, requirementsOf } from "../../k8s/scope/label-selector.js";

export interface Subject {
  readonly kind: Kind;
  readonly enforced: EnforcedValidator;
  /** The kind's resource, in each version that the cluster serves. */
  readonly served: readonly ServedResource[];
}

/**
 * Matches an entry of a rule's `resources` as the API server does: `*` covers no subresource, and `pods/*`
 * covers `pods` too.
 */
function namesResource(pattern: unknown, resource: string, subresource: string): boolean {
  const [parent, child = ""] = `${pattern}`.split("/");
  return (parent === "*" || parent === resource) && (child === "*" || child === subresource);
}

const has = (rule: unknown, list: string, wanted: string): boolean =>
  listAt(rule, [list]).some((one) => one === "*" || one === wanted);

/** A selector that only leaves something out is taken for an exemption. Some hosted clusters add those by themselves. */
function selectsLess(selector: unknown, own: readonly LabelRequirement[]): boolean {
  const isImplied = ({ key, values }: LabelRequirement): boolean =>
    own.some(
      (one) =>
        one.key === key &&
        (one.operator === "In"
          ? !values || one.values?.every((value) => values.includes(value))
          : one.operator === "Exists" && !values),
    );
  return requirementsOf(selector as LabelSelector | undefined).some(
    (one) => (one.operator === "In" || one.operator === "Exists") && !isImplied(one),
  );
}

/** Whether the webhook is called for all of the validator's scope, at a path where the validator judges. */
function coversScope(webhook: unknown, { kind, enforced: { scope, validator } }: Subject): boolean {
  const url =
    textAt(webhook, ["clientConfig", "url"]) || textAt(webhook, ["clientConfig", "service", "path"]);
  const { own: _own, globs: _globs, ...harmless } = MATCH_CONDITIONS;
  const isExpected = (condition: unknown): boolean =>
    [validator.matchCondition, globsCondition(scope)].includes(textAt(condition, ["expression"])) ||
    Object.values<string>(harmless).includes(textAt(condition, ["name"]));
  return (
    !isMatchedForOther(scope, { kind, matchedScope: scopeInPath(url) }) &&
    !selectsLess(valueAt(webhook, ["namespaceSelector"]), [...scope.names, ...scope.namespaceLabels]) &&
    !selectsLess(valueAt(webhook, ["objectSelector"]), scope.objectLabels) &&
    listAt(webhook, ["matchConditions"]).every(isExpected)
  );
}

function sends(
  webhook: unknown,
  subresource: string,
  operation: string,
  { kind, enforced, served }: Subject,
): boolean {
  const rules = listAt(webhook, ["rules"]).filter(
    (rule) =>
      has(rule, "apiGroups", kind.group) &&
      has(rule, "operations", operation) &&
      listAt(rule, ["resources"]).some((one) => namesResource(one, kind.resource, subresource)) &&
      served.every(({ scope }) => [scope, "*", ""].includes(textAt(rule, ["scope"]))),
  );
  const isNamed = (version: string): boolean => rules.some((rule) => has(rule, "apiVersions", version));
  // Under `Exact`, the API server does not convert a write in another version.
  const converts = textAt(webhook, ["matchPolicy"]) !== "Exact";
  return (
    enforced.scope.versions.some(isNamed) && (converts || served.every(({ version }) => isNamed(version)))
  );
}

/** The requests of a route that no webhook asks for in full, such as `UPDATE deployments/scale`. */
export function unregisteredRequests(
  { subresource, operations }: EnforcedRoute,
  subject: Subject,
  webhooks: readonly unknown[],
): string[] {
  return operations
    .filter(
      (operation) =>
        !webhooks.some((one) => sends(one, subresource, operation, subject) && coversScope(one, subject)),
    )
    .map((operation) => `${operation} ${subject.kind.resource}${subresource && `/${subresource}`}`);
}
