import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { folderWith, ROOT, validatorsModule } from "../../support/files.js";
import { review } from "../../support/objects.js";
import { fieldgate } from "../../support/processes.js";
import { startServer } from "../../support/server.js";
import { podSpec, workload } from "../../support/workloads.js";

const BASELINE = ["--no-built-in", "--validators=fieldgate/pod-security/baseline"];
const hostPod = (metadata) => workload("Pod", podSpec({}, { hostPID: true }), metadata);
const documents = ({ stdout }) => parseAllDocuments(stdout).map((document) => document.toJS());

const replicas = (more, condition = "spec.replicas.atMost(5)") =>
  `--validators=${validatorsModule(`export default f.defineValidator({
    group: "apps", versions: ["v1"], kind: "Deployment", resource: "deployments", ${more}
    schema: z.object({ spec: z.object({ replicas: z.int(), paused: z.boolean() }) }),
    rules: ({ spec }) => ({ small: f.must(${condition}, "is too large") }) });`)}`;

test("check counts what is out of scope, and -n supplies a missing namespace", async () => {
  const folder = folderWith({ "a.yaml": hostPod(), "b.yaml": hostPod({ namespace: "kube-system" }) });
  const summary = async (...args) =>
    (await fieldgate(["check", folder, ...BASELINE, ...args])).stdout.split("\n").at(-2);
  expect(await summary()).toBe("1 object checked, 0 with no validator, 1 out of scope: 1 error, 0 warnings");
  expect(await summary("-n", "kube-system")).toBe(
    "0 objects checked, 0 with no validator, 2 out of scope: 0 errors, 0 warnings",
  );
});

test("an exception from a pack's rule holds in check, and shows in rules", async () => {
  const module = `--validators=${validatorsModule(`export default f.except({ rule: "host-namespaces", namespace: "agents", reason: "Node agents" });`)}`;
  const codeIn = async (name) =>
    (await fieldgate(["check", folderWith({ "a.yaml": hostPod() }), "-n", name, ...BASELINE, module])).code;
  expect([await codeIn("agents"), await codeIn("shop")]).toEqual([0, 1]);
  const { stdout } = await fieldgate(["rules", ...BASELINE, module]);
  expect(stdout.match(/Except in the namespace agents: Node agents\./g)).toHaveLength(2);
});

test("one policy serves every workload, until a mode sets one kind apart", async () => {
  const names = async (...args) =>
    documents(await fieldgate(["manifests", "policy", ...BASELINE, ...args])).flatMap(({ spec, metadata }) =>
      spec.variables ? metadata.name : [],
    );
  expect(await names()).toEqual(["pod-security-baseline.fieldgate"]);
  expect(await names("--mode=*/privileged=warn")).toEqual([
    "pod-security-baseline.fieldgate",
    "pod-security-baseline.fieldgate-warn",
  ]);
  expect(await names("--mode=Pod=warn")).toEqual([
    "pod-security-baseline.fieldgate",
    "pod-security-baseline.fieldgate-pods.core-warn",
  ]);
});

test("a route that cannot be covered is named by rules and by manifests", async () => {
  const flag = replicas('exemptNamespaces: ["kube-system"],', "f.or(spec.paused, spec.replicas.atMost(5))");
  expect((await fieldgate(["rules", flag])).stdout).toContain(
    "Not judged on deployments/scale, since a Scale does not hold spec.paused.",
  );
  for (const what of ["webhook", "policy"])
    expect((await fieldgate(["manifests", what, "--no-built-in", flag])).stderr).toBe(
      "not covered: Deployment/small is not judged on deployments/scale, since a Scale does not hold spec.paused\n",
    );
});

test.each([
  ["", true],
  ['exemptNamespaces: ["kube-system"],', false],
  ['failurePolicy: "Ignore",', false],
  ['namespaces: ["shop"],', false],
])("with %j, a warning that kube-system depends on the webhook: %s", async (more, isGiven) => {
  expect(
    (await fieldgate(["manifests", "webhook", replicas(more)])).stderr.includes(
      "no Deployment can be written in kube-system",
    ),
  ).toBe(isGiven);
});

test("a pack that is loaded twice, or beside the built-in kinds, changes nothing", async () => {
  const listed = async (...args) => (await fieldgate(["rules", "-o", "json", ...args])).stdout;
  const packs = ["--validators=fieldgate/pod-security/restricted", "--validators=fieldgate/cloudstack"];
  expect(await listed(...packs, ...packs)).toBe(await listed(...packs));
  const kinds = new Set(JSON.parse(await listed("--no-built-in", packs[1])).map(({ kind }) => kind));
  expect([...kinds].sort()).toEqual(["CloudStackCluster", "CloudStackMachine", "CloudStackMachineTemplate"]);
});

test("a package is found from the working folder", async () => {
  const cwd = folderWith({
    "node_modules/our-rules/package.json": JSON.stringify({
      type: "module",
      exports: { ".": { import: "./index.js" } },
    }),
    "node_modules/our-rules/index.js": `export * from ${JSON.stringify(join(ROOT, "dist/packs/cloudstack.js"))};`,
  });
  expect((await fieldgate(["rules", "--validators=our-rules"], { cwd })).stdout).toContain(
    "CloudStackMachine ",
  );
});

test.each([
  [
    ["--validators=fieldgate/nope"],
    "no such pack; use fieldgate/pod-security, fieldgate/pod-security/baseline",
  ],
  [["--validators=nope"], "no such file or package"],
  [["--no-built-in"], "leaves no rules"],
])("%j is refused", async (args, message) => {
  expect(await fieldgate(["rules", ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("a registration that has not matched a namespace's labels does not bring such a validator into force", async () => {
  const flag = replicas('namespaceSelector: { matchLabels: { stage: "live" } },');
  const server = await startServer([flag]);
  const [{ webhooks }] = documents(await fieldgate(["manifests", "webhook", flag]));
  const { path } = webhooks.at(-1).clientConfig.service;
  const body = review({ ...workload("Deployment"), spec: { replicas: 9 } });
  const paths = [
    path,
    "/validate",
    "/validate-apps-v1-deployment",
    "/validate-apps-v1-deployment/scope-00000000",
  ];
  const answers = await Promise.all(paths.map((one) => server.post(body, { path: one })));
  expect(answers.map(({ json }) => json.response.allowed)).toEqual([false, false, true, true]);
});
