import type { Metric, Series } from "../../base/service/exposition.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import type { LiveCluster } from "../live/live-cluster.js";

export function clusterMetrics(cluster: LiveCluster | undefined): Metric[] {
  const [sizes, ages] = [new Map<string, number>(), new Map<string, number>()];
  // A resource has several caches where rules read it in several ways.
  for (const { plan, cache, ageSeconds } of cluster?.caches.values() ?? []) {
    const resource = resourceName(plan.target.kind);
    sizes.set(resource, (sizes.get(resource) ?? 0) + cache.size);
    ages.set(resource, Math.max(ages.get(resource) ?? 0, ageSeconds));
  }
  const byResource = (values: ReadonlyMap<string, number>): Series[] =>
    [...values].map(([resource, value]) => ({ labels: { resource }, value }));
  return [
    {
      name: "cache_objects",
      type: "gauge",
      help: "Objects held for the rules that read them.",
      series: byResource(sizes),
    },
    {
      name: "cache_age_seconds",
      type: "gauge",
      help: "How far a cache is behind the API server, at most.",
      series: byResource(ages),
    },
    {
      name: "live_reads_total",
      type: "counter",
      help: "Reads from the API server that reviews have waited for.",
      series: Object.entries(cluster?.reads ?? {}).map(([result, value]) => ({ labels: { result }, value })),
    },
  ];
}
