import { expect, test } from "vitest";
import { evaluate } from "../../../src/engine/evaluate.js";
import { Registry } from "../../../src/engine/registry/registry.js";
import * as f from "../../../src/index.js";
import { Budget } from "../../../src/rules/js/budget.js";
import { podSpec, workload } from "../../support/workloads.js";

const { z, each, entry, must, not, present } = f;

const core = (kind, resource = `${kind.toLowerCase()}s`) => ({ group: "", versions: ["v1"], kind, resource });
const labelled = ({ metadata }) => ({ own: f.required(entry(metadata.labels, "team")) });
const define = (options, rules = labelled, spec = {}) =>
  f.defineValidator({ ...options, schema: z.object({ spec: z.object(spec) }), rules });
const onPods = (rule, more) =>
  define({ ...core("Pod"), ...more }, (fields, context) => ({ own: rule(fields, context) }));
const isNamed = ({ metadata }) => must(metadata.name.eq("a"), "m");

test.each([
  [
    () => define({ ...core("Pod"), namespaces: ["a"], exemptNamespaces: ["a"] }),
    "could never run: all of its namespaces are exempt",
  ],
  [() => define({ ...core("Pod"), namespaces: [] }), "namespaces"],
  [() => define({ ...core("Node"), namespaces: ["a"] }), "a Node is in no namespace"],
  [() => define({ ...core("Namespace"), scope: "Namespaced" }), 'its scope is "Cluster"'],
  [() => define(core("Pod", "pod")), 'its resource is "pods"'],
  [() => define(core("Deployment")), 'its group is "apps"'],
  [
    () => define({ ...core("CronJob"), group: "batch", versions: ["v1beta1"] }),
    'no longer serves CronJob in v1beta1: use "v1"',
  ],
  [
    () =>
      define({ ...core("HorizontalPodAutoscaler"), group: "autoscaling", versions: ["v2beta1", "v2beta2"] }),
    'in v2beta1 or v2beta2: use "v2"',
  ],
  [
    () => define({ ...core("PodSecurityPolicy", "podsecuritypolicies"), group: "policy" }),
    "has removed PodSecurityPolicy",
  ],
  [
    () =>
      onPods(({ metadata }, { objects }) =>
        must(
          objects.named({ ...core("Job"), group: "batch", versions: ["v2alpha1"] }, metadata.name).exists(),
          "m",
        ),
      ),
    "no longer serves Job in v2alpha1",
  ],
  [() => define({ ...core("Eviction"), group: "policy" }), "{ eviction: true }"],
  [() => define(core("PodExecOptions")), "a validator of Pod, by onConnect()"],
  [() => define({ ...core("TokenRequest"), group: "authentication.k8s.io" }), "is not judged"],
  [
    () => f.defineWorkloadValidator({ name: "a", kinds: [core("Pod")], rules: labelled }),
    'no option "kinds"',
  ],
  [
    () => f.defineWorkloadValidator({ name: "a", scale: "spec.priority", rules: labelled }),
    'no option "scale"',
  ],
  [() => f.admissionHandler(define(core("Pod")), { modes: "warn" }), 'no option "modes"'],
  [() => f.judge(define(core("Pod")), { object: {}, oldObject: {} }), 'no option "oldObject"'],
  [
    () => define({ ...core("ValidatingAdmissionPolicy"), group: "admissionregistration.k8s.io" }),
    "sends no write of this group",
  ],
  [
    () =>
      define({
        ...core("Pod"),
        objectSelector: {
          matchLabels: { a: "b" },
          matchExpressions: [{ key: "a", operator: "DoesNotExist" }],
        },
      }),
    "no value of the label a",
  ],
  [() => define({ ...core("Pod"), objectSelector: { a: "b" } }), "objectSelector"],
  [
    () => define({ ...core("Pod"), objectSelector: { matchExpressions: [{ key: "a", operator: "In" }] } }),
    "In and NotIn need values",
  ],
  [() => define({ kinds: [core("Pod")] }), "name"],
  [() => define({ name: "a", kinds: [core("Pod"), core("Pod")] }), "names Pod twice"],
  [() => define({ ...core("Pod"), scale: "spec.count" }), "the schema has no field spec.count"],
  [
    () => define(core("Secret"), (fields) => ({ own: f.onConnect("exec", isNamed(fields)) })),
    "Secret has no subresource exec",
  ],
  [
    () => onPods((fields) => f.onDelete(labelled(fields).own, { eviction: true })),
    "holds only the object's name and namespace",
  ],
  [() => onPods(({ metadata }) => f.onDelete(f.immutable(metadata.name))), "cannot read old()"],
  [() => onPods((fields) => f.onConnect("ssh", isNamed(fields))), 'not "ssh"'],
  [
    () =>
      onPods((fields) => f.onConnect("exec", isNamed(fields)), {
        objectSelector: { matchLabels: { a: "b" } },
      }),
    "has no labels",
  ],
  [
    () => onPods((fields) => f.when(present(fields.metadata.name), f.onDelete(isNamed(fields)))),
    "go around the whole rule",
  ],
  [() => f.except({ rule: "a" }), "needs a namespace or labels"],
  [() => f.except({ rule: "a", namespaces: ["a"] }), "namespaces"],
  [
    () => new Registry([define(core("Pod")), f.except({ rule: "Service/own", namespace: "a" })]),
    "which no validator has",
  ],
  [
    () =>
      new Registry([
        onPods((fields) => f.onConnect("exec", isNamed(fields))),
        f.except({ rule: "own", labels: { a: "b" } }),
      ]),
    "so name a namespace alone",
  ],
])("%s fails at load", (definition, message) => expect(definition).toThrow(message));

test.each([
  ["Ingress", "networking.k8s.io", "ingresses"],
  ["NetworkPolicy", "networking.k8s.io", "networkpolicies"],
  ["Endpoints", "", "endpoints"],
  ["CSIStorageCapacity", "storage.k8s.io", "csistoragecapacities"],
  ["Service", "serving.knative.dev", "services"],
])("%s has its resource", (kind, group, resource) =>
  expect(define({ group, versions: ["v1"], kind, resource }).resource).toBe(resource),
);

function routesOf(validator, kindName = validator.kind) {
  const [{ routes, gaps }] = new Registry([validator]).kinds.find(({ kind }) => kind === kindName).validators;
  return [
    ...routes.map(({ subresource, operations }) => subresource || `${operations}`),
    ...[...gaps.values()].flat(),
  ];
}

const deployment = { ...core("Deployment"), group: "apps" };
const scaling = (rule, more) =>
  define({ ...deployment, ...more }, (fields) => ({ own: rule(fields) }), {
    replicas: z.int(),
    paused: z.boolean(),
  });
const small = ({ spec }) => must(spec.replicas.atMost(5), "m");
const pods = (rule) =>
  f.defineWorkloadValidator({ name: "pods", rules: (fields) => ({ own: rule(fields) }) });
const WRITES = "CREATE,UPDATE";

test.each([
  [scaling(small), undefined, [WRITES, "scale"]],
  [scaling(({ spec }) => must(not(spec.paused), "m")), undefined, [WRITES]],
  [
    scaling((fields) => f.when(present(entry(fields.metadata.labels, "a")), small(fields))),
    undefined,
    [WRITES, "status", "deployments/scale, since a Scale does not hold metadata.labels[a]"],
  ],
  [
    scaling(small, { objectSelector: { matchLabels: { a: "b" } } }),
    undefined,
    [WRITES, "status", expect.stringContaining("no labels")],
  ],
  [define(core("ConfigMap")), undefined, [WRITES]],
  [define({ ...core("Thing"), group: "test.example" }), undefined, [WRITES]],
  [define(core("Namespace")), undefined, [WRITES, "status", "finalize"]],
  [onPods((fields) => f.onDelete(isNamed(fields))), undefined, ["DELETE"]],
  [pods(({ containers }) => f.required(each(containers).image)), "Pod", [WRITES, "ephemeralcontainers"]],
  [pods(({ spec }) => f.required(each(spec.containers).resources.limits)), "Pod", [WRITES, "resize"]],
  [
    pods(({ spec }) => must(not(present(spec.nodeName)), "m")),
    "Pod",
    [WRITES, expect.stringContaining("pods/binding")],
  ],
  [pods(({ metadata }) => f.required(metadata.labels)), "Deployment", [WRITES]],
])("routes follow from what is read: %#", (validator, kind, expected) =>
  expect(routesOf(validator, kind)).toEqual(expected),
);

const privileged = pods(({ containers }) => must(not(each(containers).securityContext.privileged), "m"));
const brief = ({ errors, warnings }) => [...errors, ...warnings].map(({ rule, field }) => `${rule} ${field}`);

test("a list of containers of the wrong type is reported, not passed over", () => {
  expect(brief(f.judge(privileged, { object: workload("Job", { containers: { name: "a" } }) }))).toEqual([
    "field-type spec.template.spec.containers",
  ]);
  expect(brief(f.judge(privileged, { object: { kind: "Job", spec: { template: "a" } } }))).toEqual([
    "field-type spec.template.spec",
  ]);
});

test("with an exception, a label may change freely, unless that ends the exception", () => {
  const loaded = [privileged, f.except({ rule: "own", labels: { role: "agent" } })];
  const pod = (role) =>
    workload("Pod", podSpec({ securityContext: { privileged: true } }), { labels: { role } });
  const allowed = (from, to) => f.judge(loaded, { old: pod(from), object: pod(to) }).allowed;
  expect([allowed("a", "b"), allowed("a", "agent"), allowed("agent", "a")]).toEqual([true, true, false]);
});

test("judge refuses a request that it does not know", () => {
  const judging = () => f.judge(define(core("Pod")), { object: workload("Pod"), request: "evict" });
  expect(judging).toThrow('portforward or proxy, not "evict"');
});

test("an exception does not change the field that an error names", () => {
  const validator = define(core("Pod"), (_, { user }) => ({
    own: f.onDelete(must(user.groups.includes("sre"), "m")),
  }));
  const write = { object: workload("Pod"), request: "delete", user: { username: "a", groups: [] } };
  const { errors } = f.judge(validator, write);
  expect(errors).toHaveLength(1);
  expect(f.judge([validator, f.except({ rule: "own", namespace: "other" })], write).errors).toEqual(errors);
});

test("judge takes a delete and a connection", () => {
  const validator = define(core("Pod"), (fields) => ({
    remove: f.onDelete(isNamed(fields)),
    enter: f.onConnect("exec", isNamed(fields)),
  }));
  const found = [undefined, "delete", "exec", "attach"].map((request) =>
    brief(f.judge(validator, { object: workload("Pod"), request })),
  );
  expect(found).toEqual([[], ["remove metadata.name"], ["enter metadata.name"], []]);
});

test("a mode for every kind yields to one for a single kind", () => {
  const { kinds } = new Registry([privileged], ["Pod/own=deny", "*/own=warn", "Job=off"]);
  expect(
    ["Pod", "Deployment", "Job"].map(
      (name) => kinds.find(({ kind }) => kind === name).validators[0].rules[0].mode,
    ),
  ).toEqual(["deny", "warn", "warn"]);
});

test.each([
  ["by default", {}, [], [], true],
  ["with the Pods' rule off", {}, ["Pod/own=off"], [], false],
  ["with the Deployments' rule warning", {}, ["Deployment/own=warn"], [], true],
  ["with the Pods excepted", {}, [], [f.except({ rule: "Pod/own", namespace: "shop" })], false],
  [
    "with the Pods outside the selector",
    { objectSelector: { matchLabels: { tier: "gold" } } },
    [],
    [],
    false,
  ],
])(
  "%s, a forgiven Deployment's warning tells whether its Pods will be refused",
  (_, scope, modes, exceptions, tells) => {
    const validator = f.defineWorkloadValidator({
      name: "own",
      ...scope,
      rules: ({ spec }) => ({ own: must(not(spec.hostPID), "m") }),
    });
    const kind = new Registry([validator, ...exceptions], modes).kinds.find(
      (one) => one.kind === "Deployment",
    );
    const object = workload("Deployment", podSpec({}, { hostPID: true }), { namespace: "shop" });
    object.metadata.labels = { tier: "gold" };
    const findings = [];
    evaluate({ kind, version: "v1", object, old: object }, Budget.unlimited(), (finding) =>
      findings.push(finding),
    );
    expect(findings.map(({ outcome, podsAreDenied = false }) => [outcome, podsAreDenied])).toEqual([
      ["forgiven", tells],
    ]);
  },
);

test("an object that enters a selector cannot hide behind a stored wrong type", () => {
  const validator = define(
    { ...core("Pod"), objectSelector: { matchLabels: { tier: "gold" } } },
    ({ spec }) => ({ own: must(not(spec.hostPID), "m") }),
    { hostPID: z.boolean() },
  );
  const [old, object] = [{}, { tier: "gold" }].map((labels) => ({
    metadata: { labels },
    spec: { hostPID: "yes" },
  }));
  expect(f.judge(validator, { object, old }).errors.map(({ rule }) => rule)).toEqual(["field-type"]);
});

test.each([
  ["keeps the label", { a: "b" }, { a: "b" }, false],
  ["gains the label", { a: "b" }, {}, false],
  ["drops the label", {}, { a: "b" }, false],
  ["never has the label", {}, {}, true],
])("an update that %s of an objectSelector", (_, labels, oldLabels, allowed) => {
  const validator = define(
    { ...core("Pod"), objectSelector: { matchLabels: { a: "b" } } },
    ({ spec }) => ({ small: must(spec.priority.atMost(1), "m") }),
    { priority: z.int() },
  );
  const pod = (priority, own) => ({ metadata: { labels: own }, spec: { priority } });
  const write = { object: pod(2, labels), old: pod(1, oldLabels) };
  expect(f.judge(validator, write).allowed).toBe(allowed);
});

const team = (more, label = "team") =>
  define({ name: "team", kinds: [core("Pod")], ...more }, ({ metadata }) => ({
    own: must(present(entry(metadata.labels, label)), "m"),
  }));

test("a validator that is loaded twice counts once", () => {
  expect(new Registry([team(), team()]).kinds[0].validators).toHaveLength(1);
});

test.each([
  ["kinds", () => team({ kinds: [core("Secret")] })],
  ["scope", () => team({ namespaces: ["a"] })],
  ["rules", () => team({}, "owner")],
])("a validator with another's name and rule ids, but other %s, is not dropped in silence", (_, other) => {
  expect(() => new Registry([team(), other()])).toThrow("two validators have the name team");
});

test.each([
  ["beside a version that is served", { ...core("CronJob"), group: "batch", versions: ["v1beta1", "v1"] }],
  [
    "that Kubernetes still has",
    { ...core("ResourceClaim"), group: "resource.k8s.io", versions: ["v1beta2"] },
  ],
  [
    "of a custom kind with a built-in kind's name",
    { ...core("CronJob"), group: "a.example", versions: ["v1beta1"] },
  ],
])("a beta version %s loads", (_, kind) => expect(define(kind).versions).toEqual(kind.versions));

test("a rule on deletes of a custom kind names the deletion of its CRD as not covered", () => {
  const gapsOf = (kind) =>
    new Registry([
      define(kind, (fields) => ({ own: f.onDelete(isNamed(fields)) })),
    ]).kinds[0].validators[0].gaps.get("own");
  expect([gapsOf({ ...core("Thing"), group: "a.example" }), gapsOf(core("Pod"))]).toEqual([
    [expect.stringContaining("the deletion of its CRD")],
    undefined,
  ]);
});
