// A list or a watch may lag, so the API server is asked before a report is deleted, or made a second time.
import type { JsonObject } from "../../base/json/values.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { type AuditPlan, type AuditScope, type AuditTarget, targetId } from "../audit/plan.js";
import { type Judged, judgeStored, type StoredObject, subjectOf } from "../audit/results.js";

/** What an audit knows of the cluster. */
export interface AuditState {
  readonly scope: AuditScope;
  readonly plan: AuditPlan;
  readonly caches: Caches;
  isListed(target: AuditTarget): boolean;
}

async function readOne(
  { api }: AuditScope,
  target: AuditTarget,
  subject: StoredObject,
): Promise<JsonObject | undefined> {
  // It is read as a list of one, so that `get` is never needed.
  const collection = { ...target.collection, namespace: subject.namespace || undefined, name: subject.name };
  const { value } = await pagesOf(api, collection, 1).next();
  return value.items.find((item: JsonObject) => subjectOf(target, item).uid === subject.uid);
}

/** The object, judged as it is now. `none` means that it is gone, or no longer audited. */
export async function judgeLive(
  subject: StoredObject,
  state: AuditState,
): Promise<Judged | "none" | "unknown"> {
  const { scope, plan, caches } = state;
  const target = plan.targets.get(targetId(subject));
  if (target === undefined) return plan.leavesOut(subject) ? "none" : "unknown";
  if (!state.isListed(target)) return "unknown";
  const item = await readOne(scope, target, subject);
  return (item && judgeStored(target, item, caches, scope)) ?? "none";
}
