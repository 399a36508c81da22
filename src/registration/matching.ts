import { or } from "../cel/logic.js";
import { celString } from "../cel/syntax.js";
import { node } from "../cel/tree.js";
import type { Kind } from "../engine/registry.js";
import type { Validator } from "../validator/define.js";

/** Writes that the API server lets through unjudged, as for a restore or an emergency. */
export interface Exemptions {
  readonly users: readonly string[];
  readonly groups: readonly string[];
  readonly namespaces: readonly string[];
}

export interface Matching {
  readonly rules: readonly object[];
  readonly namespaceSelector: object | undefined;
  readonly matchConditions: readonly { readonly name: string; readonly expression: string }[] | undefined;
}

export const LABELS = { "app.kubernetes.io/name": "fieldgate" } as const;

/** Webhook names need three parts, so the core group is spelt out. */
export function registeredName({ resource, group }: Kind): string {
  return `${resource}.${group || "core"}.fieldgate`;
}

const celList = (texts: readonly string[]): string => `[${texts.map(celString).join(", ")}]`;

/** A namespace is left out only if no validator that states a wish wants to see it. */
function exemptNamespacesOf(validators: readonly Validator[]): readonly string[] {
  const [first = [], ...others] = validators.flatMap(({ exemptNamespaces }) =>
    exemptNamespaces ? [exemptNamespaces] : [],
  );
  return first.filter((name) => others.every((names) => names.includes(name)));
}

function conditionsOf(
  validators: readonly Validator[],
  { users, groups }: Exemptions,
): Record<string, string | false> {
  const own = validators.flatMap(({ matchCondition }) => matchCondition ?? []);
  return {
    "user-is-not-exempt":
      users.length > 0 && `!(request.userInfo.?username.orValue("") in ${celList(users)})`,
    "group-is-not-exempt":
      groups.length > 0 && `!request.userInfo.?groups.orValue([]).exists(group, group in ${celList(groups)})`,
    "rules-apply":
      own.length === validators.length &&
      (own.length === 1 ? `${own[0]}` : or(...own.map((text) => node("verbatim", text))).text),
  };
}

/** Which writes reach `validators`. Webhooks and policies share it, so that they judge the same writes. */
export function matchingOf(kind: Kind, validators: readonly Validator[], exemptions: Exemptions): Matching {
  const namespaces = [...new Set([...exemptNamespacesOf(validators), ...exemptions.namespaces])].sort();
  const conditions = Object.entries(conditionsOf(validators, exemptions)).flatMap(([name, expression]) =>
    expression ? { name, expression } : [],
  );
  return {
    rules: [
      {
        apiGroups: [kind.group],
        apiVersions: [...new Set(validators.flatMap(({ versions }) => versions))],
        resources: [kind.resource],
        operations: ["CREATE", "UPDATE"],
        scope: kind.scope,
      },
    ],
    namespaceSelector:
      namespaces.length === 0
        ? undefined
        : {
            matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "NotIn", values: namespaces }],
          },
    matchConditions: conditions.length === 0 ? undefined : conditions,
  };
}
