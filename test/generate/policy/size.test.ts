import { expect, test } from "vitest";
import { Registry } from "../../../src/engine/registry/registry.js";
import { compilePolicies } from "../../../src/generate/policy/policy.js";
import * as f from "../../../src/index.js";
import { printManifests } from "../../../src/k8s/manifests/print.js";
import { containerValidator, longValidator, unkeyedContainers } from "../../support/container-rules.js";
import { define } from "../../support/things.js";

const compiled = (validator) =>
  compilePolicies(new Registry([validator]), {
    exemptions: { users: [], groups: [], namespaces: [] },
    denyCode: 422,
  });

test.each([
  ["by name", undefined],
  ["by value", unkeyedContainers],
])("eight rules on containers that pair %s take under 20 KB", (_, containers) => {
  expect(Buffer.byteLength(printManifests(compiled(containerValidator(containers)).manifests))).toBeLessThan(
    20_000,
  );
});

test("a policy that could not be applied is split, and no rule is lost", () => {
  const policies = compiled(longValidator(80, "&".repeat(1000))).manifests.filter(
    ({ spec }) => spec.variables,
  );
  expect(policies.map(({ metadata }) => metadata.name.replace("configmaps.core.", ""))).toEqual([
    "fieldgate",
    "fieldgate-part-2",
    "fieldgate-part-3",
    "fieldgate-part-4",
  ]);
  expect(
    policies.flatMap(({ spec }) => spec.variables.filter(({ name }) => name.startsWith("rule_"))),
  ).toHaveLength(80);
});

test("one rule that no policy can hold is an error", () => {
  const values = Array.from({ length: 20_000 }, (_, at) => `value-${at}`);
  const validator = define({ a: f.z.string() }, ({ spec }) => ({ long: f.must(spec.a.in(values), "m") }));
  expect(() => compiled(validator)).toThrow("the CEL form of Thing/long is too large for a policy");
});

test("a policy that compares versions needs a later Kubernetes", () => {
  const validator = define({ a: f.z.string() }, ({ spec }) => ({
    own: f.must(f.semver(spec.a).above("1.0.0"), "m"),
  }));
  expect(
    [validator, containerValidator()].map((one) => [...compiled(one).oldestKubernetes.values()]),
  ).toEqual([["1.34"], ["1.33"]]);
});
