import { expect, test } from "vitest";
import { judge } from "../../src/index.js";
import * as pack from "../../src/packs/best-practices/index.js";
import { BEST_PRACTICE_CASES, ingress } from "../support/best-practices.js";
import { override } from "../support/overrides.js";
import { podSpec, workload } from "../support/workloads.js";

function refused(rule, params, write) {
  const overrides = params && [override("a", { rules: [rule], params })];
  return judge(Object.values(pack), { ...write, overrides })
    .errors.filter((one) => [rule, "field-type"].includes(one.rule))
    .map(({ field }) => field)
    .sort();
}

test.each(BEST_PRACTICE_CASES)("%s: %s", (rule, _, params, object, fields) => {
  expect(refused(rule, params, { object })).toEqual(fields);
  expect(
    refused(rule, params, {
      object: { ...object, metadata: { ...object.metadata, namespace: "kube-system" } },
    }),
  ).toEqual([]);
});

test("a host belongs to one namespace", () => {
  const objects = [ingress(["*.shop.example"], undefined, { name: "first", namespace: "shop" })];
  const from = (namespace) =>
    refused("ingress-host-owner", undefined, {
      objects,
      object: ingress(["a.shop.example"], undefined, { namespace }),
    });
  expect(["shop", "other"].map(from)).toEqual([[], ["spec.rules[0].host"]]);
});

test("an object that lacks a required label can change its other labels, and cannot lose a required one", () => {
  const labelled = (labels) => workload("Pod", podSpec(), { labels });
  const update = (old, now) =>
    refused(
      "labels-required",
      { labels: { team: "", tier: "" } },
      { old: labelled(old), object: labelled(now) },
    );
  expect([
    update({ team: "a" }, { team: "a", other: "b" }),
    update({ team: "a" }, {}),
    update({ team: "a" }, { tier: "a" }),
  ]).toEqual([[], ["metadata.labels"], ["metadata.labels"]]);
});

test.each([
  [{ registries: ["*.corp.io"] }, "spec.params.registries[0]"],
  [{ maxLimits: { memory: "1GB" } }, "spec.params.maxLimits[memory]"],
  [{ maxLimits: { memmory: "1Gi" } }, "must be a resource"],
  [{ maxRatio: { cpu: 0.5 } }, "spec.params.maxRatio.cpu"],
  [{ labels: { team: "(" } }, "spec.params.labels[team]"],
  [{ externalIpRanges: ["10.0.0.0/33"] }, "spec.params.externalIpRanges[0]"],
  [{ probes: ["readiness"] }, "spec.params.probes[0]"],
])("%j is refused", (params, message) =>
  expect(() => refused("*", params, { object: workload("Pod") })).toThrow(message),
);
