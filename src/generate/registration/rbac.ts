import { RULE_OVERRIDE } from "../../engine/overrides/rule-override.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { LABELS } from "./matching.js";

export const RBAC_GROUP = "rbac.authorization.k8s.io";

export interface ServiceAccount {
  readonly name: string;
  readonly namespace: string;
}

/** One RBAC rule for each resource. If a resource is read only by fixed names, its rule is limited to those. */
export function readingRules(
  all: readonly { readonly kind: KindName; readonly name?: string | undefined }[],
  verbs: readonly string[],
): object[] {
  const resources = new Map(all.map(({ kind }) => [`${kind.group}/${kind.resource}`, kind]));
  return [...resources.values()].map(({ group, resource }) => {
    const names = all
      .filter(({ kind }) => kind.group === group && kind.resource === resource)
      .map(({ name }) => name);
    const resourceNames = names.includes(undefined) ? undefined : [...new Set(names)];
    return { apiGroups: [group], resources: [resource], resourceNames, verbs };
  });
}

/** A role and its binding, in one namespace or in the cluster. With no rules, there is neither. */
export function boundRole(
  { name, namespace }: { readonly name: string; readonly namespace: string | undefined },
  rules: readonly object[],
  account: ServiceAccount,
): object[] {
  if (rules.length === 0) return [];
  const kind = namespace === undefined ? "ClusterRole" : "Role";
  const head = { apiVersion: `${RBAC_GROUP}/v1`, kind, metadata: { name, namespace, labels: LABELS } };
  const roleRef = { apiGroup: RBAC_GROUP, kind, name };
  const subjects = [{ kind: "ServiceAccount", name: account.name, namespace: account.namespace }];
  return [
    { ...head, rules },
    { ...head, kind: `${kind}Binding`, roleRef, subjects },
  ];
}

const LEASES = {
  apiGroups: ["coordination.k8s.io"],
  resources: ["leases"],
  verbs: ["get", "list", "create", "patch", "delete"],
};

const OVERRIDE_STATUS = {
  apiGroups: [RULE_OVERRIDE.group],
  resources: [`${RULE_OVERRIDE.resource}/status`],
  verbs: ["patch"],
};

/**
 * The roles and bindings that the server needs for the rules in force, and no others.
 * They are named after the account.
 */
export function rulesRbac({ lookups, watchesOverrides }: Registry, account: ServiceAccount): object[] {
  const all = [
    ...lookups.flatMap(({ targets }) => targets),
    ...(watchesOverrides ? [OVERRIDES_PLAN.target] : []),
  ];
  const reading = [...new Set([undefined, ...all.map(({ namespace }) => namespace)])].flatMap((namespace) => {
    // One object is read as a list of one, so `get` is never needed.
    const rules = readingRules(
      all.filter((one) => one.namespace === namespace),
      ["list", "watch"],
    );
    const writing = watchesOverrides && namespace === undefined ? [OVERRIDE_STATUS] : [];
    return boundRole({ name: `${account.name}-rules`, namespace }, [...rules, ...writing], account);
  });
  const claiming = lookups.some(({ isClaimed }) => isClaimed) ? [LEASES] : [];
  return [...reading, ...boundRole({ ...account, name: `${account.name}-claims` }, claiming, account)];
}
