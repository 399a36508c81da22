import { consultationOf } from "./run.js";
import type { Judging, Write } from "./write.js";

/** The rules that cannot run on a write for want of other objects, each with what it lacks. */
export function* uncheckedRules(
  { enforced, route }: Judging,
  write: Write,
): Generator<[id: string, lacks: string]> {
  if (enforced.needs.size === 0) return;
  const consultation = consultationOf(enforced, write);
  for (const { id, rule } of route.rules.filter(({ mode }) => mode !== "off")) {
    const runnable = rule.checks.filter(
      ({ needsOld, needsUser }) => (write.old || !needsOld) && (write.user || !needsUser),
    );
    for (const lookup of runnable.flatMap(({ lookups }) => lookups)) {
      const { kind, versions } = lookup.kind ?? enforced.kind;
      if (consultation?.knows(lookup)) continue;
      yield [
        id,
        lookup.isOwnNamespace ? "the object's Namespace" : `the ${kind} objects (${versions.join(" or ")})`,
      ];
    }
  }
}
