import { listAt } from "../../base/json/values.js";
import type { Kind } from "../../engine/registry/registry.js";

/**
 * Matches an entry of a rule's `resources` as the API server does: `*` covers no subresource, and `pods/*`
 * covers `pods` too.
 */
function namesResource(pattern: unknown, resource: string, subresource: string): boolean {
  const [parent, child = ""] = `${pattern}`.split("/");
  return (parent === "*" || parent === resource) && (child === "*" || child === subresource);
}

/** The requests that a kind's rules are about and that no webhook asks for, such as `UPDATE deployments/scale`. */
export function unregisteredRequests(
  { group, resource, validators }: Kind,
  webhooks: readonly unknown[],
): string[] {
  const rules = webhooks.flatMap((webhook) => listAt(webhook, ["rules"]));
  const has = (rule: unknown, list: string, ...wanted: readonly string[]): boolean =>
    listAt(rule, [list]).some((one) => one === "*" || wanted.includes(one as string));
  const missing = validators.flatMap(({ routes, scope }) =>
    routes.flatMap(({ subresource, operations }) => {
      const matching = rules.filter(
        (rule) =>
          has(rule, "apiGroups", group) &&
          has(rule, "apiVersions", ...scope.versions) &&
          listAt(rule, ["resources"]).some((one) => namesResource(one, resource, subresource)),
      );
      return operations
        .filter((operation) => !matching.some((rule) => has(rule, "operations", operation)))
        .map((operation) => `${operation} ${resource}${subresource && `/${subresource}`}`);
    }),
  );
  return [...new Set(missing)];
}
