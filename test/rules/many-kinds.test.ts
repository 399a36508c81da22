// Declarations that reach many kinds. test/cluster shows them behind an API server.
import { expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import { baseline } from "../../src/packs/pod-security/baseline.js";
import { argoRollouts, knative } from "../../src/packs/workloads.js";
import { define, THING } from "../support/things.js";
import { podSpec } from "../support/workloads.js";

const { z } = f;
const owner = ({ metadata }) => ({ owner: f.required(f.entry(metadata.labels, "owner")) });
const every = (more) =>
  f.defineValidator({ name: "all", kinds: "*", schema: z.object({}), rules: owner, ...more });
const holder = (more) => f.workloadKind({ ...THING, template: "spec.template", ...more });

test.each([
  [() => every({ kinds: "all" }), 'must be a list of kinds, or "*"'],
  [() => every({ schema: z.object({ spec: z.object({}) }) }), "its schema cannot have spec"],
  [() => every({ namespaces: ["kube-system"] }), "all of its namespaces are exempt"],
  [() => every({ namespaces: ["team-*"], exemptNamespaces: ["t*"] }), "all of its namespaces are exempt"],
  [() => every({ namespaces: ["team-?"] }), "* stands for any characters"],
  [() => every({ rules: ({ metadata }) => ({ a: f.uniqueInCluster(metadata.name) }) }), "must name the kind"],
  [() => new Registry([every(), define({}, owner)]), 'Thing.test.example has two rules with the id "owner"'],
  [() => holder({ template: "spec.groups[0]" }), "must be a path with no list in it"],
  [() => holder({ group: "apps", kind: "Deployment" }), "it takes a custom kind"],
  [() => new Registry([holder()]), "no validator of workloads is loaded"],
  [() => new Registry([baseline, holder(), holder({ template: "" })]), "is declared twice"],
  [
    () => define({ a: z.string() }, ({ spec }) => ({ a: f.uniqueToNamespace(spec.a) }), { scope: "Cluster" }),
    "is in no namespace",
  ],
])("%s fails at load", (load, message) => {
  expect(load).toThrow(message);
});

test("judge finds a custom workload by its group", () => {
  const spec = { template: { spec: podSpec({}, { hostPID: true }) } };
  const allows = (apiVersion, kind) =>
    f.judge([baseline, argoRollouts, knative], { object: { apiVersion, kind, spec } }).allowed;
  expect([allows("argoproj.io/v1alpha1", "Rollout"), allows("serving.knative.dev/v1", "Service")]).toEqual([
    false,
    false,
  ]);
});

test("judge gives a validator of every kind any object", () => {
  const allows = (apiVersion, kind, namespace) =>
    f.judge(every({ namespaces: ["team-*"] }), {
      object: { apiVersion, kind, metadata: { name: "a", namespace } },
    }).allowed;
  expect([
    allows("a.b/v9", "New", "team-a"),
    allows("a.b/v9", "New"),
    allows("v1", "Event", "team-a"),
  ]).toEqual([false, true, true]);
});
