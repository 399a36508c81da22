import { messageOf } from "../../base/text/printing.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { judgesWrites } from "../../engine/registry/enforced.js";
import { type Kind, type Registry, validatorsFor } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { mismatchOf, type ServedResource, servedResources } from "../../k8s/cluster/discovery.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import { WORKLOAD_KINDS } from "../../rules/workloads/view.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { listOtherObjects } from "./other-objects.js";
import { ReportedWorkloads } from "./reported-workloads.js";

export interface AuditOptions {
  readonly registry: Registry;
  readonly api: ApiClient;
  /** `undefined` for the whole cluster. */
  readonly namespace: string | undefined;
  readonly pageSize: number;
  onProgress(kind: string, objects: number): void;
}

/** What the kinds of one audit share. */
interface AuditContext extends AuditOptions {
  readonly report: Report;
  readonly workloads: ReportedWorkloads;
  readonly caches: Caches;
}

async function auditVersion(kind: Kind, version: string, context: AuditContext): Promise<void> {
  const { api, namespace, pageSize, onProgress, report, workloads, caches } = context;
  let count = 0;
  for await (const { items } of pagesOf(api, { ...kind, version, namespace }, pageSize)) {
    for (const object of items) {
      const identity = { ...identityOf(object), group: kind.group, version, kind: kind.kind };
      const write = { kind, version, object, caches, isStored: true };
      judgeObject({ identity, write, isNews: workloads.filterFor(kind, object) }, report);
    }
    count += items.length;
    onProgress(kind.kind, count);
  }
}

/** A kind that the cluster has under another name or version is a problem, since it may have objects that break the rules. */
function noteUnserved(
  kind: Kind,
  ofGroup: readonly ServedResource[],
  { report: { summary } }: AuditContext,
): void {
  const mismatch = mismatchOf(kind, ofGroup);
  if (mismatch) summary.problems.push({ subject: kind.kind, message: mismatch.text });
  else summary.skipped.add(`${kind.kind}: the cluster has no CRD that serves ${kind.versions.join(" or ")}`);
}

/** Every version shows the same objects, so each validator sees them once, in its newest served version. */
async function auditKind(kind: Kind, context: AuditContext): Promise<void> {
  const { skipped } = context.report.summary;
  let waiting = { ...kind, validators: kind.validators.filter(judgesWrites) };
  const ofGroup = waiting.validators.length === 0 ? [] : await servedResources(context.api, kind.group);
  for (const version of kind.versions.toReversed()) {
    const validators = validatorsFor(waiting, version);
    const { scope } = ofGroup.find((one) => one.resource === kind.resource && one.version === version) ?? {};
    if (scope === undefined || validators.length === 0) continue;
    if ((kind.scope ?? scope) !== scope)
      throw new Error(
        `its validator has the scope ${kind.scope}, and the cluster says ${scope}, so no write of it is judged`,
      );
    if (scope === "Cluster" && context.namespace !== undefined)
      skipped.add(`${kind.kind} is cluster-scoped, and --namespace was given`);
    else await auditVersion({ ...kind, scope, validators }, version, context);
    waiting = { ...kind, validators: waiting.validators.filter((one) => !validators.includes(one)) };
  }
  for (const { scope } of waiting.validators)
    noteUnserved({ ...kind, versions: scope.versions }, ofGroup, context);
}

function ownersFirst(kinds: readonly Kind[]): Kind[] {
  const rankOf = ({ group, kind }: Kind): number =>
    WORKLOAD_KINDS.findIndex((one) => one.group === group && one.kind === kind);
  return kinds.toSorted((a, b) => rankOf(a) - rankOf(b));
}

export async function audit(options: AuditOptions, report: Report): Promise<void> {
  const { problems, skipped } = report.summary;
  try {
    // Without this call, a URL that is no API server would look like a cluster with no CRDs.
    await options.api.call("/api");
  } catch (error) {
    problems.push({ subject: "the cluster", message: messageOf(error) });
    return;
  }
  const caches = await listOtherObjects(options, report.summary);
  const context: AuditContext = { ...options, report, caches, workloads: new ReportedWorkloads() };
  for (const kind of ownersFirst(options.registry.kinds)) {
    if (kind.mode === "off") skipped.add(`${kind.kind} is off`);
    await auditKind(kind, context).catch((error: unknown) => {
      problems.push({ subject: kind.kind, message: messageOf(error) });
    });
  }
}
