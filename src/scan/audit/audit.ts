import { messageOf } from "../../base/text/printing.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { judgesWrites } from "../../engine/registry/enforced.js";
import { isUnnamed, type Kind, type Registry, validatorsFor } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import {
  mismatchOf,
  type ServedResource,
  servedGroups,
  servedResources,
} from "../../k8s/cluster/discovery.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { apiVersionOf, identityOf } from "../../k8s/identity.js";
import { isEveryKind, isKindLeftOut } from "../../k8s/scope/every-kind.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { WORKLOADS } from "../../rules/workloads/kinds.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { withClusterOverrides } from "./cluster-overrides.js";
import { listOtherObjects } from "./other-objects.js";
import { ReportedWorkloads } from "./reported-workloads.js";

export interface AuditOptions {
  readonly registry: Registry;
  readonly api: ApiClient;
  /** `undefined` for the whole cluster. */
  readonly namespace: string | undefined;
  readonly pageSize: number;
  /** The RuleOverrides in the cluster apply too. */
  readonly clusterOverrides?: boolean;
  onProgress(kind: string, objects: number): void;
}

/** What the kinds of one audit share. */
interface AuditContext extends AuditOptions {
  readonly report: Report;
  readonly workloads: ReportedWorkloads;
  readonly caches: Caches;
  /** The kinds that have been listed. */
  readonly listed: Set<string>;
}

async function auditVersion(kind: Kind, version: string, context: AuditContext): Promise<void> {
  const { api, namespace, pageSize, onProgress, report, workloads, caches } = context;
  let count = 0;
  context.listed.add(qualifiedKind(kind));
  const type = { apiVersion: apiVersionOf({ ...kind, version }), kind: kind.kind };
  for await (const { items } of pagesOf(
    api,
    { ...kind, version, namespace, isMetadataOnly: isUnnamed(kind) },
    pageSize,
  )) {
    for (const item of items) {
      const object = { ...item, ...type };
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
  for (const { scope } of waiting.validators.filter((one) => one.scope.everyKind === undefined))
    noteUnserved({ ...kind, versions: scope.versions }, ofGroup, context);
}

/** For the validators of every kind: the kinds of a group that have not been listed for others, each in its preferred version. */
async function auditRestOf(group: string, every: Kind, context: AuditContext): Promise<void> {
  const { api, namespace, listed, report } = context;
  const isNamespaced =
    namespace !== undefined || every.validators.every(({ scope }) => scope.everyKind === "namespaced");
  for (const { version, isStored, ...served } of await servedResources(api, group)) {
    const kind = { ...every, ...served, group };
    const isOutside =
      isNamespaced && kind.scope === "Cluster" && (namespace !== undefined || !isCore(kind, "Namespace"));
    if (!isStored || isOutside || isKindLeftOut(kind) || listed.has(qualifiedKind(kind))) continue;
    await auditVersion(kind, version, context).catch(asProblemOf(kind.kind, report));
  }
}

function asProblemOf(subject: string, { summary }: Report): (error: unknown) => void {
  return (error) => void summary.problems.push({ subject, message: messageOf(error) });
}

function ownersFirst(kinds: readonly Kind[]): Kind[] {
  const rankOf = ({ group, kind }: Kind): number =>
    WORKLOADS.findIndex((one) => one.group === group && one.kind === kind);
  return kinds.toSorted((a, b) => rankOf(a) - rankOf(b));
}

export async function audit(given: AuditOptions, report: Report): Promise<void> {
  const { problems, skipped } = report.summary;
  try {
    // Without this call, a URL that is no API server would look like a cluster with no CRDs.
    await given.api.call("/api");
  } catch (error) {
    problems.push({ subject: "the cluster", message: messageOf(error) });
    return;
  }
  const { api } = given;
  const registry = given.clusterOverrides
    ? await withClusterOverrides(given.registry, api, report)
    : given.registry;
  const options = { ...given, registry };
  const caches = await listOtherObjects(options, report.summary);
  const context: AuditContext = {
    ...options,
    report,
    caches,
    workloads: new ReportedWorkloads(),
    listed: new Set(),
  };
  for (const kind of ownersFirst(registry.kinds)) {
    if (kind.ceiling === "off") skipped.add(`${kind.kind} is off`);
    if (!isEveryKind(kind))
      await auditKind(registry.withEveryKind(kind), context).catch(asProblemOf(kind.kind, report));
  }
  const every = registry.everyKind;
  if (!every?.validators.some(judgesWrites)) return;
  const groups = await servedGroups(api).catch(asProblemOf("the cluster's groups", report));
  for (const group of groups ?? [])
    await auditRestOf(group, every, context).catch(asProblemOf(group, report));
}
