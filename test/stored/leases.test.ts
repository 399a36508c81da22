import { expect, test } from "vitest";
import { claimsOf } from "../../src/engine/claims.js";
import { GivenObjects } from "../../src/engine/lookups/known-objects.js";
import { sourcesOf } from "../../src/engine/lookups/source.js";
import { Registry } from "../../src/engine/registry/registry.js";
import { leaseName } from "../../src/webhook/live/leases.js";
import { ROOT, readText } from "../support/files.js";
import { CLAIMING_OBJECT, claimRules, exception } from "./claim-rules.js";

test("Leases have the names that 48c3358 gave them, so old and new replicas agree on a claim", () => {
  const registry = new Registry([claimRules, exception]);
  const sources = sourcesOf(registry.needs);
  const write = {
    object: CLAIMING_OBJECT,
    user: { username: "a", groups: [] },
    others: new GivenObjects(sources),
  };
  const names = claimsOf(registry.kinds[0], "v1", write).map(({ rule, reading }) => {
    const source = sources.find(({ selected }) => selected.id === reading.from.id);
    const claim = source.claimOf(source.keyOf(reading));
    return `${rule} ${leaseName(claim)} ${claim}`;
  });
  expect(new Set(names.map((line) => line.split(" ")[0]))).toEqual(new Set(claimRules.rules.keys()));
  expect(`${names.join("\n")}\n`).toBe(readText(ROOT, "test/stored/48c3358/leases.txt"));
});
