import { expect, test } from "vitest";
import { baseline } from "../../src/packs/pod-security/baseline.js";
import { checked } from "../support/checking.js";
import { crdOf, object, text } from "../support/crds.js";
import { folderWith } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { podSpec, workload } from "../support/workloads.js";

const bare = (apiVersion, kind, more) => ({ apiVersion, kind, metadata: { name: "a" }, ...more });
const pod = (container, more) => workload("Pod", podSpec(container, more));
const messagesOf = async (one, options) =>
  (
    await checked(
      { "a.yaml": one, "crd.yaml": crdOf("Pool") },
      { paths: ["a.yaml"], crds: ["crd.yaml"], schemas: "warn", ...options },
    )
  ).messages;

test.each([
  [pod({ Image: "a" }), "spec.containers[0].Image: unknown field; did you mean image?"],
  [pod({ resouces: {} }), "did you mean resources?"],
  [pod({ privileged: true }), "did you mean spec.containers[0].securityContext.privileged?"],
  [pod({ volumes: [] }), "did you mean spec.volumes?"],
  [pod({}, { env: [] }), "did you mean spec.containers[*].env?"],
  [pod({ constructor: 1 }), /constructor: unknown field$/],
  [pod({ env: [{ name: "A", value: 1 }] }), "must be a string; put it in quotes"],
  [pod({ ports: [{ containerPort: "80" }] }), "leave the quotes out"],
  [pod({ resources: { limits: { memory: "1GB" } } }), "must be a quantity"],
  [bare("v1", "Secret", { data: { a: "hunter2!" } }), /^data\[a\]: must be base64$/],
  [bare("v1", "Service", { metadata: { name: "1a" } }), "DNS-1035 label"],
  [workload("Job", podSpec(), { labels: { a: "b c" } }), "spec.template.metadata.labels[a]"],
  [bare("apps/v1", "deployment"), "did you mean Deployment?"],
  [bare("app/v1", "Deployment"), "use apps/v1"],
  [bare("apps/v2", "Deployment"), "use apps/v1"],
  [bare("networking.k8.io/v1", "Ingress"), "use networking.k8s.io/v1"],
  [
    bare("extensions/v1beta1", "Ingress"),
    "Kubernetes 1.22 removed this version of Ingress; use networking.k8s.io/v1",
  ],
  [bare("autoscaling/v2beta2", "HorizontalPodAutoscaler"), "use autoscaling/v2"],
  [bare("policy/v1beta1", "PodSecurityPolicy"), "1.25 removed"],
  [bare("test.example/v1", "Pol"), "did you mean Pool?"],
  [bare("test.exmaple/v1", "Pool"), "use test.example/v1"],
])("fault %# is found, with what was meant", async (one, expected) => {
  expect(await messagesOf(one)).toEqual([
    typeof expected === "string" ? expect.stringContaining(expected) : expect.stringMatching(expected),
  ]);
});

test.each([
  [bare("serving.knative.dev/v1", "Service"), 34],
  [bare("test.example/v1", "Unrelated"), 34],
  [bare("v1", "Config"), 34],
  [bare("v1", "Secret", { data: { a: "ENC[AES256_GCM,data:a]" }, sops: { mac: "a" } }), 34],
  [bare("batch/v1beta1", "CronJob"), 24],
  [bare("v1", "Service", { metadata: { name: "1a" } }), 36],
  [pod({}, { workloadRef: {} }), 35],
  [bare("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy"), 36],
])("%j passes on 1.%i", async (one, minor) => {
  expect(await messagesOf(one, { minor })).toEqual([]);
});

test("a wrong type that a rule refuses is reported once", async () => {
  expect(await messagesOf(pod({}, { hostPID: "no" }), { validators: [baseline] })).toHaveLength(1);
});

test("a fault is a warning, an error with --strict, and nothing with --no-schemas", async () => {
  const cwd = folderWith({ "a.yaml": pod({ Image: "a" }) });
  const results = await Promise.all(
    [[], ["--strict"], ["--no-schemas"]].map((flags) => fieldgate(["check", "a.yaml", ...flags], { cwd })),
  );
  expect(results.map(({ code, stdout }) => [code, /\d+ errors?, .*/.exec(stdout)[0]])).toEqual([
    [0, "0 errors, 1 warning"],
    [1, "1 error, 0 warnings"],
    [0, "0 errors, 0 warnings"],
  ]);
});

test.each([
  [34, []],
  [35, ["spec.name"]],
  [36, ["spec.name", "spec.count"]],
])("1.%i checks the formats of %j", async (minor, fields) => {
  const spec = object({
    name: text({ format: "k8s-short-name" }),
    count: { type: "integer", format: "int32" },
  });
  const files = {
    "crd.yaml": crdOf("Pool", object({ spec })),
    "a.yaml": bare("test.example/v1", "Pool", { spec: { name: "A", count: 2 ** 31 } }),
  };
  const { messages } = await checked(files, { paths: ["a.yaml"], crds: ["crd.yaml"], minor });
  expect(messages.map((one) => one.split(":")[0])).toEqual(fields);
});

test.each([
  ["self.sort() == self", "it uses the function sort"],
  ["self.all(a, self.all(b, self.all(c, a == c)))", "it takes too many steps"],
  ["self.(", "unexpected"],
])("the rule %s is skipped, and refuses nothing", async (rule, why) => {
  const spec = {
    type: "array",
    items: { type: "integer" },
    "x-kubernetes-validations": [{ rule: `size(self) < 0 || ${rule}` }],
  };
  const files = {
    "crd.yaml": crdOf("Pool", object({ spec })),
    "a.yaml": bare("test.example/v1", "Pool", { spec: Array(200).fill(1) }),
  };
  expect(await checked(files, { paths: ["a.yaml"], crds: ["crd.yaml"] })).toMatchObject({
    code: 0,
    skipped: [expect.stringContaining(why)],
  });
});
