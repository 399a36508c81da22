import { type Cel, nodesOf } from "./tree.js";

/** The first release with two-variable loops in CEL, and in which a CRD's ratcheting cannot be turned off. */
export const OLDEST_KUBERNETES = "1.33";

/** The oldest Kubernetes that takes all of the expressions in a new policy or CRD. */
export function oldestKubernetes(expressions: readonly Cel[]): string {
  const seen = new Set<string>();
  const calls = expressions.flatMap((one) => [...nodesOf(one, seen)]).filter(({ form }) => form === "call");
  return calls.some(({ name }) => name === "semver" || name === "isSemver") ? "1.34" : OLDEST_KUBERNETES;
}
