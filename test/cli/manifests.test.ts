import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { generatedFiles } from "../../scripts/generated-files.js";
import { folderWith, ROOT, readText, validatorsModule } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { issue } from "../support/server.js";

test.each(Object.entries(generatedFiles()))("%s is current (npm run generate)", (path, content) => {
  expect(readText(ROOT, path)).toBe(content);
});

async function webhooks(...args) {
  const configuration = parse((await fieldgate(["manifests", "webhook", ...args])).stdout, {
    version: "1.1",
  });
  return Object.fromEntries(configuration.webhooks.map((webhook) => [webhook.name.split(".")[0], webhook]));
}

const exempt = ({ namespaceSelector }) => namespaceSelector.matchExpressions[0].values;

test("each kind has one webhook; only Services fail open", async () => {
  const all = await webhooks();
  expect(Object.values(all).map(({ failurePolicy }) => failurePolicy)).toEqual([
    "Fail",
    "Fail",
    "Ignore",
    "Fail",
    "Fail",
  ]);
  expect(all.cloudstackclusters).toMatchObject({
    matchPolicy: "Equivalent",
    sideEffects: "None",
    timeoutSeconds: 5,
    rules: [{ apiVersions: ["v1beta2", "v1beta3"], operations: ["CREATE", "UPDATE"] }],
  });
  expect(all.cloudstackclusters.clientConfig).toEqual({
    service: {
      name: "fieldgate",
      namespace: "fieldgate-system",
      port: 443,
      path: "/validate-infrastructure-cluster-x-k8s-io-v1beta3-cloudstackcluster",
    },
  });
  expect([exempt(all.services), exempt(all.dnsrecordsets)]).toEqual([
    ["fieldgate-system", "kube-system"],
    ["fieldgate-system"],
  ]);
});

test("a kind that is off is not registered, and one that only warns fails open", async () => {
  const all = await webhooks("--mode=Service=off", "--mode=DNSRecordSet=warn", "--exempt-namespace=no");
  expect([all.services, all.dnsrecordsets.failurePolicy, exempt(all.dnsrecordsets)]).toEqual([
    undefined,
    "Ignore",
    ["fieldgate-system", "no"],
  ]);
});

test("--ca-file publishes certificates, and never a key beside them", async () => {
  const { ca, key } = await issue();
  const { services } = await webhooks(
    "--url=https://127.0.0.1:9443/",
    `--ca-file=${join(folderWith({ ca: key + ca }), "ca")}`,
  );
  expect(services.clientConfig).toEqual({
    url: "https://127.0.0.1:9443/validate--v1-service",
    caBundle: btoa(`${new X509Certificate(ca)}`),
  });
});

test.each([
  ["--url=http://a"],
  ["--url=https://a?b"],
  ["--exempt-namespace=A"],
  ["--ca-file=missing"],
  ["--mode=Nope=off"],
])("%s is refused", async (flag) => {
  expect(await fieldgate(["manifests", "webhook", flag])).toMatchObject({ code: 2, stdout: "" });
});

const ON_SERVICES = validatorsModule(`export default f.defineValidator({
  group: "", versions: ["v1"], kind: "Service", resource: "services", schema: z.object({}),
  rules: ({ metadata }) => ({
    team: f.required(f.entry(metadata.labels, "team")),
    "code-only": f.rule({ description: "d", reads: { name: metadata.name }, check() {} }),
  }) });`);

test("a rule added to Services is sent every Service, and they still fail open", async () => {
  const { services } = await webhooks(`--validators=${ON_SERVICES}`);
  expect([
    services.matchConditions.map(({ name }) => name),
    services.failurePolicy,
    exempt(services),
  ]).toEqual([["guarded-field-changes"], "Ignore", ["fieldgate-system", "kube-system"]]);
});

test("a rule with no CEL form is named, and `rules` shows where each runs", async () => {
  const { stdout, stderr } = await fieldgate(["manifests", "policy", `--validators=${ON_SERVICES}`]);
  expect(stderr.match(/(?<=left out: )\S+ \(deny\)/g)).toEqual(["Service/code-only (deny)"]);
  const added = parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .find(({ metadata }) => metadata.name === "services.core.fieldgate-2");
  expect(added.spec.variables.map(({ name }) => name)).toContain("rule_team");

  const rules = JSON.parse((await fieldgate(["rules", "-o", "json", `--validators=${ON_SERVICES}`])).stdout);
  const places = (id) => rules.find((rule) => rule.id === id).runsIn.join(" ");
  expect(["code-only", "team", "endpoint-immutable"].map(places)).toEqual([
    "webhook check audit",
    "webhook check audit policy",
    "webhook check policy crd",
  ]);
});
