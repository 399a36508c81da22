import { createHash } from "node:crypto";
import { isEveryKind, LEFT_OUT } from "./every-kind.js";
import { isCore, type KindName } from "./kubernetes-kinds.js";
import { type LabelRequirement, type LabelSelector, meets, requirementsOf } from "./label-selector.js";
import { isGlob, matchesSome } from "./namespace-glob.js";

/** Kubernetes puts this label on every namespace. */
export const NAMESPACE_NAME = "kubernetes.io/metadata.name";

/** Which writes a validator judges, as its author says it. */
export interface ScopeOptions {
  /** Only these namespaces. Here and in `exemptNamespaces`, `*` in a name stands for any characters. */
  readonly namespaces?: readonly string[] | undefined;
  /** All namespaces but these. */
  readonly exemptNamespaces?: readonly string[] | undefined;
  /** Only the namespaces with these labels. */
  readonly namespaceSelector?: LabelSelector | undefined;
  /** Only the objects that have these labels, or had them before the update. */
  readonly objectSelector?: LabelSelector | undefined;
  /** CEL that the API server evaluates first; it sends only the writes for which this is true. */
  readonly matchCondition?: string | undefined;
}

/** `ScopeOptions` in a normal form, which the engine, the registration and the policies all read. */
export interface Scope {
  /** Equal for validators of one kind that judge the same writes. */
  readonly id: string;
  readonly versions: readonly string[];
  /** Requirements on the namespace's name. */
  readonly names: readonly LabelRequirement[];
  /** What no selector can say: the names and globs of which one must match, and the globs of which none may. */
  readonly globs:
    | { readonly only: readonly string[] | undefined; readonly exempt: readonly string[] }
    | undefined;
  /** Requirements on the namespace's other labels. */
  readonly namespaceLabels: readonly LabelRequirement[];
  readonly objectLabels: readonly LabelRequirement[];
  readonly matchCondition: string | undefined;
  /** It is that of `kinds: "*"`. With `namespaced`, it holds no cluster-scoped object but a Namespace. */
  readonly everyKind: "all" | "namespaced" | undefined;
}

function globsOf({ namespaces, exemptNamespaces = [] }: ScopeOptions): Scope["globs"] {
  const only = namespaces?.some(isGlob) ? namespaces.toSorted() : undefined;
  const exempt = exemptNamespaces.filter(isGlob).sort();
  return only || exempt.length > 0 ? { only, exempt } : undefined;
}

export function scopeOf(kind: KindName, options: ScopeOptions): Scope {
  const [{ versions }, globs] = [kind, globsOf(options)];
  const { namespaces, namespaceSelector, objectSelector, matchCondition } = options;
  const leftOut = isEveryKind(kind) ? LEFT_OUT.namespaces : [];
  const exemptNamespaces = [...(options.exemptNamespaces ?? []), ...leftOut].filter((name) => !isGlob(name));
  const reach = (namespaces ?? namespaceSelector) ? "namespaced" : "all";
  const matchExpressions: LabelRequirement[] = [...(namespaceSelector?.matchExpressions ?? [])];
  if (namespaces && !globs?.only)
    matchExpressions.push({ key: NAMESPACE_NAME, operator: "In", values: namespaces });
  if (exemptNamespaces.length > 0)
    matchExpressions.push({ key: NAMESPACE_NAME, operator: "NotIn", values: exemptNamespaces });
  const ofNamespace = requirementsOf({ ...namespaceSelector, matchExpressions });
  const labels = ofNamespace.filter(({ key }) => key !== NAMESPACE_NAME);
  // For a Namespace, Kubernetes matches a namespaceSelector against the new labels alone, so removing a label
  // would go unjudged. An objectSelector sees the old ones too.
  const [namespaceLabels, ownLabels] = isCore(kind, "Namespace") ? [[], labels] : [labels, []];
  const parts = {
    names: ofNamespace.filter(({ key }) => key === NAMESPACE_NAME),
    namespaceLabels,
    objectLabels: requirementsOf({ matchExpressions: [...requirementsOf(objectSelector), ...ownLabels] }),
    matchCondition,
    globs,
    everyKind: isEveryKind(kind) ? reach : undefined,
  } as const;
  const id = createHash("sha256")
    .update(JSON.stringify([versions.toSorted(), parts]))
    .digest("hex")
    .slice(0, 8);
  return { id, versions, ...parts };
}

export function includesVersion({ versions, everyKind }: Scope, version: string): boolean {
  return everyKind !== undefined || versions.includes(version);
}

export function includesNamespace({ names, globs }: Scope, namespace: string): boolean {
  if (globs && (matchesSome(globs.exempt, namespace) || (globs.only && !matchesSome(globs.only, namespace))))
    return false;
  return names.length === 0 || meets(names, { [NAMESPACE_NAME]: namespace });
}

/** The namespaces that the scope is limited to, or `undefined` if it does not list them. */
export function onlyNamespaces(scope: Scope): string[] | undefined {
  return scope.names
    .find(({ operator }) => operator === "In")
    ?.values?.filter((name) => includesNamespace(scope, name));
}

/** Whether the scope holds every write of its versions. */
export function isUnlimited({ names, globs, namespaceLabels, objectLabels, matchCondition }: Scope): boolean {
  return (
    names.length + namespaceLabels.length + objectLabels.length === 0 &&
    !globs &&
    matchCondition === undefined
  );
}

function requirementText({ key, operator, values = [] }: LabelRequirement): string {
  if (values.length === 0) return operator === "Exists" ? key : `!${key}`;
  return `${key === NAMESPACE_NAME ? "name" : key} ${operator.toLowerCase()} (${values.join(", ")})`;
}

/** Describes a scope in words, with selectors as kubectl writes them. It is empty for an unlimited scope. */
export function scopeText({ names, globs, namespaceLabels, objectLabels, matchCondition }: Scope): string {
  const patterns: LabelRequirement[] = [
    { key: NAMESPACE_NAME, operator: "In", values: globs?.only },
    { key: NAMESPACE_NAME, operator: "NotIn", values: globs?.exempt },
  ];
  const where = (what: string, requirements: readonly LabelRequirement[]): string[] =>
    requirements.length === 0 ? [] : [`${what} with ${requirements.map(requirementText).join(", ")}`];
  return [
    ...where("in namespaces", [
      ...patterns.filter(({ values }) => values?.length),
      ...names,
      ...namespaceLabels,
    ]),
    ...where("on objects", objectLabels),
    ...(matchCondition === undefined ? [] : ["where its matchCondition holds"]),
  ].join("; ");
}
