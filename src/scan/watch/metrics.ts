import { groupedBy } from "../../base/distinct.js";
import type { Metric, Series } from "../../base/service/exposition.js";
import type { WatchedCollection } from "../../k8s/cluster/watched-collection.js";
import type { ContinuousAudit } from "./continuous-audit.js";

type Sample = readonly [kind: { readonly group: string; readonly kind: string }, value: number];

/** A kind may be followed more than once, in two versions or for a lookup too. */
function byKind(samples: readonly Sample[], combine: (...values: number[]) => number): Series[] {
  return Array.from(groupedBy(samples, ([{ group, kind }]) => `${group}/${kind}`).values(), (same) => {
    const [{ group, kind }] = same[0] as Sample;
    return { labels: { kind, group }, value: combine(...same.map(([, value]) => value)) };
  });
}

/** A kind that is not served has a fault's text too, but nothing to read. */
function isFailing({ fault, hasStarted, collection }: WatchedCollection): number {
  return Number(fault.text !== undefined && !(hasStarted && collection === undefined));
}

const lastPassOf = ({ collection, ageSeconds }: WatchedCollection): number =>
  collection ? Math.round(Date.now() / 1000 - ageSeconds) : 0;

export function auditMetrics({
  counts,
  kinds,
  lookups,
  overrides,
  reports,
  plan,
}: ContinuousAudit): Metric[] {
  const caches = [...lookups.watched, ...(overrides.watched ? [overrides.watched] : [])];
  const failing = [
    ...kinds.map((one): Sample => [one.target.kind, isFailing(one)]),
    ...caches.map((one): Sample => [one.plan.target.kind, isFailing(one)]),
    ...(reports?.watched ?? []).map((one): Sample => [one.kind, isFailing(one)]),
    ...plan.problems.map((one): Sample => [one, 1]),
  ];
  return [
    {
      name: "audit_violations",
      type: "gauge",
      help: "Violations in stored objects. Those that an override excuses have the outcome skipped.",
      series: counts.series(),
    },
    {
      name: "audit_objects",
      type: "gauge",
      help: "Stored objects that the audit follows.",
      series: byKind(
        kinds.map(({ target, held }) => [target.kind, held.size]),
        Math.max,
      ),
    },
    {
      name: "audit_last_pass_timestamp_seconds",
      type: "gauge",
      help: "Every object that was stored before this time has been judged. It is 0 before the first list.",
      series: byKind(
        kinds.map((one) => [one.target.kind, lastPassOf(one)]),
        Math.min,
      ),
    },
    {
      name: "audit_kind_failing",
      type: "gauge",
      help: "1 if the audit cannot list or watch a kind that it needs.",
      series: byKind(failing, Math.max),
    },
    {
      name: "audit_report_writes_total",
      type: "counter",
      help: "Reports that were created, updated or deleted, and writes that failed.",
      series: Object.entries(reports?.writer.counts ?? {}).map(([result, value]) => ({
        labels: { result },
        value,
      })),
    },
    {
      name: "audit_reports_pending",
      type: "gauge",
      help: "Reports that wait to be compared or written.",
      series: reports ? [{ labels: {}, value: reports.writer.pendingCount }] : [],
    },
  ];
}
