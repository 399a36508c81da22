import { messageOf } from "../../base/text/printing.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import type { OneTimeReports } from "../reports/one-time.js";
import { withClusterOverrides } from "./cluster-overrides.js";
import { listOtherObjects } from "./other-objects.js";
import { AuditPlan, type AuditScope, type AuditTarget } from "./plan.js";
import { lineageOf, podKeyOf, ReportedWorkloads } from "./reported-workloads.js";
import { judgeStored, storedWrite, subjectOf } from "./results.js";

export interface AuditOptions extends AuditScope {
  /** The RuleOverrides in the cluster apply too. */
  readonly clusterOverrides: boolean;
  readonly reports?: OneTimeReports | undefined;
  onProgress(kind: string, objects: number): void;
}

/** What the kinds of one audit share. */
interface AuditContext extends AuditOptions {
  readonly report: Report;
  readonly workloads: ReportedWorkloads;
  readonly caches: Caches;
}

async function auditTarget(target: AuditTarget, context: AuditContext): Promise<void> {
  const [{ api, pageSize, onProgress, report, reports, workloads, caches }, { kind }] = [context, target];
  let count = 0;
  for await (const { items } of pagesOf(api, target.collection, pageSize)) {
    for (const item of items) {
      const [identity, write] = [subjectOf(target, item), storedWrite(target, item, caches, context)];
      const isNews = workloads.filterFor(lineageOf(kind, item));
      if (write)
        judgeObject({ identity, write, isNews: (finding) => isNews(podKeyOf(kind, finding)) }, report);
      else report.summary.outOfScope++;
      reports?.ledger.put(identity, judgeStored(target, item, caches, context));
    }
    count += items.length;
    onProgress(kind.kind, count);
  }
}

/** One pass over the cluster. */
export async function audit(given: AuditOptions, report: Report): Promise<void> {
  const [{ problems, skipped }, { api, reports }] = [report.summary, given];
  try {
    // Without this call, a URL that is no API server would look like a cluster with no CRDs.
    await api.call("/api");
    await reports?.begin();
  } catch (error) {
    problems.push({ subject: "the cluster", message: messageOf(error) });
    return;
  }
  const registry = given.clusterOverrides
    ? await withClusterOverrides(given.registry, api, report)
    : given.registry;
  const scope = { ...given, registry: registry ?? given.registry };
  const caches = await listOtherObjects(scope, report.summary);
  const [plan, listed] = [await AuditPlan.of(scope), new Set<string>()];
  problems.push(...plan.problems.map(({ subject, message }) => ({ subject, message })));
  for (const reason of plan.skipped) skipped.add(reason);
  const context = { ...scope, report, caches, workloads: new ReportedWorkloads() };
  for (const target of plan.targets.values())
    await auditTarget(target, context).then(
      () => listed.add(target.id),
      (error: unknown) => problems.push({ subject: target.kind.kind, message: messageOf(error) }),
    );
  if (reports && registry)
    await reports.write({ scope, caches, plan, isListed: ({ id }) => listed.has(id) }, report);
  else if (reports)
    problems.push({
      subject: "the reports",
      message: "none is written without the cluster's overrides; see --no-cluster-overrides",
    });
}
