import { expect, test } from "vitest";
import { planCaches } from "../../src/engine/lookups/cache-plan.js";
import { FixedCaches } from "../../src/engine/lookups/caches.js";
import { claimsOf } from "../../src/engine/lookups/claims.js";
import { Registry } from "../../src/engine/registry/registry.js";
import { uniqueInCluster, z } from "../../src/index.js";
import { leaseName } from "../../src/webhook/live/leases.js";
import { ROOT, readText } from "../support/files.js";
import { define } from "../support/things.js";
import { CLAIMING_OBJECT, claimRules, exception } from "./claim-rules.js";

test("Leases have the names that 48c3358 gave them, so old and new replicas agree on a claim", () => {
  const registry = new Registry([claimRules, exception]);
  const plans = planCaches(registry.lookups);
  const write = {
    kind: registry.kinds[0],
    version: "v1",
    object: CLAIMING_OBJECT,
    user: { username: "a", groups: [] },
    caches: new FixedCaches(plans),
  };
  const names = claimsOf(write).map(({ rule, query }) => {
    const plan = plans.find(({ target }) => target.id === query.target.id);
    const claim = plan.claimOf(plan.keyOf(query));
    return `${rule} ${leaseName(claim)} ${claim}`;
  });
  expect(new Set(names.map((line) => line.split(" ")[0]))).toEqual(new Set(claimRules.rules.keys()));
  expect(`${names.join("\n")}\n`).toBe(readText(ROOT, "test/stored/48c3358/leases.txt"));
});

test("of two fields that print alike, the first keeps the name of its claims and the second gets its own", () => {
  const fields = { "a.b": z.string(), a: z.object({ b: z.string() }) };
  const rules = ({ spec }) => ({ one: uniqueInCluster(spec["a.b"]), other: uniqueInCluster(spec.a.b) });
  const [plan] = planCaches(new Registry([define(fields, rules, { scope: "Cluster" })]).lookups);
  const { keys } = plan.cachedFormOf({ spec: { "a.b": "x", a: { b: "x" } } }, { namespace: "", name: "a" });
  expect(keys.map((key) => JSON.parse(plan.claimOf(key))[2])).toEqual([
    "and(), ifSet(spec.a.b)",
    "and(), ifSet(spec.a.b) #2",
  ]);
});
