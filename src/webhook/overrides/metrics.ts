import type { Metric } from "../../base/service/exposition.js";
import type { LoadedRules } from "../server/enforcement.js";

/** An override's name is a DNS name that only an administrator can choose, so it can be a label. */
export function overrideMetrics({ registry, follower }: LoadedRules): Metric[] {
  const named = registry.overrides.all.filter(({ name }) => name !== "");
  const expired = named.filter(({ expiresAt }) => expiresAt <= Date.now()).length;
  const counts = { active: named.length - expired, expired, ignored: follower?.ignoredCount ?? 0 };
  const expiries = new Map(
    named.filter(({ expires }) => expires).map(({ name, expiresAt }) => [name, expiresAt / 1000]),
  );
  return [
    {
      name: "overrides",
      type: "gauge",
      help: "RuleOverrides that are active, have expired, or are ignored for a fault.",
      series: Object.entries(counts).map(([state, value]) => ({ labels: { state }, value })),
    },
    {
      name: "override_expiry_timestamp_seconds",
      type: "gauge",
      help: "When an override ends.",
      series: [...expiries].map(([override, value]) => ({ labels: { override }, value })),
    },
    {
      name: "overrides_age_seconds",
      type: "gauge",
      help: "How far the overrides in force are behind the API server, at most.",
      series: follower ? [{ labels: {}, value: follower.ageSeconds }] : [],
    },
  ];
}
