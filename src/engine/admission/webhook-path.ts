import { isEveryKind } from "../../k8s/scope/every-kind.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";

/** The path that kubebuilder gives a kind's webhook. With `scopeId`, it tells the server which validators were matched. */
export function webhookPath({ group, versions, kind }: KindName, scopeId: string | undefined): string {
  const name = isEveryKind({ kind })
    ? "every-kind"
    : `${group.replaceAll(".", "-")}-${versions.at(-1)}-${kind.toLowerCase()}`;
  const path = `/validate-${name}`;
  return scopeId === undefined ? path : `${path}/scope-${scopeId}`;
}

/** `""` for a kind's path that names no scope, and `undefined` for plain `/validate`, which no registration uses. */
export function scopeInPath(url: string): string | undefined {
  return url.includes("/validate-") ? (/\/scope-([0-9a-f]+)(\?|$)/.exec(url)?.[1] ?? "") : undefined;
}
