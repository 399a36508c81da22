import type { Judging } from "../judging.js";
import type { Write } from "../write.js";

/** The rules that cannot run on a write because the caches lack some other objects, each with what it lacks. */
export function* uncheckedRules(
  { enforced, route, frame }: Judging,
  { old, user, isStored }: Write,
): Generator<[id: string, lacks: string]> {
  if (enforced.lookups.size === 0) return;
  for (const { id, rule } of route.rules.filter(({ ceiling }) => ceiling !== "off")) {
    const runnable = rule.checks.filter(
      ({ needsOld, needsUser, needsRequest, needsCreate }) =>
        (old ? !needsCreate : !needsOld) && (user || !needsUser) && !(isStored && needsRequest),
    );
    for (const lookup of runnable.flatMap(({ lookups }) => lookups)) {
      const { kind, versions } = lookup.kind ?? enforced.kind;
      if (frame.lookups.canAnswer(lookup)) continue;
      yield [
        id,
        lookup.isOwnNamespace ? "the object's Namespace" : `the ${kind} objects (${versions.join(" or ")})`,
      ];
    }
  }
}
