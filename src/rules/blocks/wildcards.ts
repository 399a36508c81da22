// As in an Ingress, `*.example.com` covers `shop.example.com`, but neither `example.com` nor `a.shop.example.com`.
import type { Overlap } from "../checks/check.js";
import { strict } from "../operators/strict.js";
import { TEXT } from "../schema/shape.js";
import { apply } from "../tree/build.js";
import type { Lookup } from "../tree/lookup.js";
import type { Expression } from "../tree/nodes.js";

function wildcardOver(host: string): string | undefined {
  const dot = host.indexOf(".");
  return dot < 1 || host.startsWith("*.") ? undefined : `*${host.slice(dot)}`;
}

const WILDCARD_OVER = strict({
  name: "wildcardOver",
  isStandalone: true,
  takes: [TEXT],
  gives: TEXT,
  js: wildcardOver,
});

/** The wildcard that covers a host. It is absent for a wildcard itself. */
export function wildcardOf(host: Expression): Expression {
  return apply(WILDCARD_OVER, host);
}

/** `byHost` finds objects by their hosts, and `byWildcard` by the wildcards that cover those. */
export function overlapOf(key: string, byHost: Lookup, byWildcard: Lookup): Overlap | undefined {
  const [host] = JSON.parse(key) as [string];
  if (host.startsWith("*.")) return { wildcard: key, rivals: { lookup: byWildcard, key } };
  const over = wildcardOver(host);
  const wildcard = JSON.stringify([over]);
  return over === undefined ? undefined : { wildcard, rivals: { lookup: byHost, key: wildcard } };
}
