import { textAt } from "../base/json/values.js";

export interface GroupVersion {
  readonly group: string;
  readonly version: string;
}

export interface GroupVersionKind extends GroupVersion {
  readonly kind: string;
}

export interface ObjectIdentity extends GroupVersionKind {
  readonly namespace: string;
  readonly name: string;
  /** For a manifest that has no name. */
  readonly generateName?: string;
}

export function apiVersionOf({ group, version }: GroupVersion): string {
  return group === "" ? version : `${group}/${version}`;
}

export function identityOf(object: unknown): ObjectIdentity {
  const apiVersion = textAt(object, ["apiVersion"]);
  const slash = apiVersion.indexOf("/");
  return {
    group: apiVersion.slice(0, Math.max(slash, 0)),
    version: apiVersion.slice(slash + 1),
    kind: textAt(object, ["kind"]),
    namespace: textAt(object, ["metadata", "namespace"]),
    name: textAt(object, ["metadata", "name"]),
  };
}
