// Who gets a value that a Lease already claims. test/cluster/uniqueness.test.ts races real writes behind an API server.
import { expect, test } from "vitest";
import { Cache } from "../../../src/engine/lookups/cache.js";
import { planCaches } from "../../../src/engine/lookups/cache-plan.js";
import { FixedCaches } from "../../../src/engine/lookups/caches.js";
import { claimsOf } from "../../../src/engine/lookups/claims.js";
import { Registry } from "../../../src/engine/registry/registry.js";
import * as f from "../../../src/index.js";
import { claimAll } from "../../../src/webhook/live/claiming.js";
import { define, thing } from "../../support/things.js";

const registry = new Registry([
  define({ host: f.z.string() }, ({ spec }) => ({ host: f.uniqueInCluster(spec.host) }), {
    scope: "Cluster",
  }),
]);
const [plan] = planCaches(registry.lookups);
const named = (name) => ({ namespace: "", name });

/** Claims a host for the write "now" of the object "mine". Gives the refusal, if any, and the changes to Leases. */
async function claim({ lease, rivalHasHost = false, isDryRun = false }) {
  const object = thing({ host: "a" }, { name: "mine" });
  const claims = claimsOf({
    kind: registry.kinds[0],
    version: "v1",
    object,
    caches: new FixedCaches([plan]),
  });
  const stored = new Cache(plan);
  if (rivalHasHost) stored.put(object, named("rival"));
  const changes = [];
  const change = (what) => changes.push(what) && {};
  const lost = await claimAll(
    { claims, failsClosed: true },
    {
      leases: {
        get: async () => lease && { write: "earlier", isStored: false, ageSeconds: 1, ...lease },
        create: async () => (lease ? undefined : change("create")),
        takeOver: async () => change("take over"),
      },
      caches: new Map([[plan.target.id, { plan }]]),
      fetch: async () => stored,
      write: "now",
      isDryRun,
    },
  );
  return [...(lost ? [lost.refusal] : []), ...changes];
}

const [rival, mine] = [{ holder: named("rival") }, { holder: named("mine") }];
const IN_FLIGHT = expect.stringContaining("a write of Thing rival has claimed it");

test.each([
  ["a free value is claimed", {}, ["create"]],
  [
    "a rival that has the value keeps it",
    { lease: { ...rival, isStored: true }, rivalHasHost: true },
    ["found Thing rival"],
  ],
  ["a rival's write that may still be stored keeps it", { lease: rival }, [IN_FLIGHT]],
  [
    "a rival that was stored and has dropped the value loses it",
    { lease: { ...rival, isStored: true } },
    ["take over"],
  ],
  [
    "a rival's write that is too old to be stored loses it",
    { lease: { ...rival, ageSeconds: 46 } },
    ["take over"],
  ],
  ["a later write of the same name renews the claim", { lease: { ...mine, isStored: true } }, ["take over"]],
  [
    "a retry of a write that is in flight renews the claim",
    { lease: { ...mine, write: "now" } },
    ["take over"],
  ],
  [
    "a retry of a write that is stored leaves its mark",
    { lease: { ...mine, write: "now", isStored: true } },
    [],
  ],
  ["a dry run creates no Lease", { isDryRun: true }, []],
  ["a dry run takes no Lease over", { isDryRun: true, lease: { ...rival, isStored: true } }, []],
  ["a dry run is refused as the write would be", { isDryRun: true, lease: rival }, [IN_FLIGHT]],
])("%s", async (_, situation, expected) => {
  expect(await claim(situation)).toEqual(expected);
});
