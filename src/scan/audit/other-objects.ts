import { messageOf } from "../../base/text/printing.js";
import type { CacheTarget } from "../../engine/lookups/bound-lookup.js";
import { Cache } from "../../engine/lookups/cache.js";
import { type CachePlan, planCaches } from "../../engine/lookups/cache-plan.js";
import { FixedCaches } from "../../engine/lookups/caches.js";
import { absenceText, fill, servedCollection } from "../../engine/lookups/listing.js";
import { auditLookups } from "../../engine/lookups/outside-admission.js";
import type { Summary } from "../report/report.js";
import type { AuditScope } from "./plan.js";

/** An audit of one namespace lists other objects in that namespace alone, unless a rule looks elsewhere. */
export function narrowed({ target, lookups }: CachePlan, namespace: string | undefined): CacheTarget {
  if (namespace === undefined) return target;
  if (lookups.every(({ isOwnNamespace }) => isOwnNamespace)) return { ...target, name: namespace };
  const staysHome = lookups.every(({ reach, isPerNamespace }) => isPerNamespace && reach === "own");
  return staysHome ? { ...target, namespace } : target;
}

/** A kind that cannot be listed is reported as a problem, and the rules that read it are not checked. */
export async function listOtherObjects(
  { registry, api, namespace }: AuditScope,
  { problems, skipped }: Summary,
): Promise<FixedCaches> {
  const plans = planCaches(auditLookups(registry));
  const caches = new FixedCaches(plans);
  for (const plan of plans) {
    const cache = new Cache(plan);
    try {
      const collection = await servedCollection(api, narrowed(plan, namespace));
      if (collection === undefined) skipped.add(absenceText(plan.target));
      else await fill(api, cache, collection);
      caches.complete(cache);
    } catch (error) {
      problems.push({ subject: plan.target.kind.kind, message: messageOf(error) });
    }
  }
  return caches;
}
