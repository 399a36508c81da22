import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { folderWith, ROOT } from "../support/files.js";
import { aStore } from "../support/lookup-rules.js";
import { override } from "../support/overrides.js";
import { fieldgate, run } from "../support/processes.js";
import { projectWith } from "../support/projects.js";
import { binary } from "./support/api-server.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { startKubelet, whileWriting } from "./support/kubelet.js";
import {
  objectsOf,
  plainObjects,
  prepareCluster,
  sized,
  twoRuleSets,
  VALID,
  verdictOn,
  webhooksOf,
} from "./support/upgrades.js";

const IMAGE = "example.com:5000/fieldgate:1";
const CHART = join(ROOT, "deploy/chart");
const home = folderWith();

let cluster;
let kubelet;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

const tryHelm = (...args) => run(binary("helm"), args, { env: { HOME: home, KUBECONFIG: cluster.config } });

function output({ code, stdout, stderr }) {
  if (code !== 0) throw new Error(stderr);
  return stdout;
}
const helm = async (...args) => output(await tryHelm(...args));
const install = async (cwd, ...flags) =>
  output(await fieldgate(["manifests", "install", `--image=${IMAGE}`, ...flags], { cwd }));

/** By kind and name, as kubectl reads them. */
async function objectsIn(yaml) {
  const { stdout } = await cluster.must(["annotate", "--local", "-f", "-", "none-", "-o", "json"], yaml);
  const objects = JSON.parse(`[${stdout.replaceAll("}\n{", "},{")}]`);
  return Object.fromEntries(objects.map((one) => [`${one.kind}/${one.metadata.name}`, one]));
}

test.each([
  ["deploy", []],
  ["deploy/cert-manager", ["--cert-manager"]],
  ["deploy/best-practices", ["--no-built-in", "--validators=fieldgate/best-practices", "--watch-overrides"]],
])("kustomize builds from %s what `manifests install` prints", async (folder, flags) => {
  const { stdout } = await cluster.must(["kustomize", join(ROOT, folder)]);
  const built = await objectsIn(stdout.replace(/(?<=image: ).*/, IMAGE));
  expect(built).toEqual(await objectsIn(await install(home, ...flags)));
});

const AWKWARD = '{{ fail "run" }} <no value> \\n --- $(HOME) # \u{1F600} \t ';

test.each([
  ["the built-in rules", {}, []],
  [
    "cert-manager and a monitor",
    {},
    ["--validators=rules.ts", "--cert-manager", "--service-monitor", "--image-pull-secret=no"],
  ],
  [
    "rights",
    {},
    ["--validators=fieldgate/kamaji", "--validators=fieldgate/net-operator", "--fail-open", "--replicas=1"],
  ],
  [
    "overrides",
    { "overrides.yaml": override("lax", { rules: ["*"], action: "Warn", reason: AWKWARD }) },
    ["--validators=fieldgate/best-practices", "--watch-overrides", "--overrides=overrides.yaml"],
  ],
  ["an audit", {}, ["--validators=rules.ts", "--audit", "--deny-code=403", "--exempt-namespace=lab"]],
  ["reports", {}, ["--reports", "--service-monitor", "--watch-overrides"]],
  ["the older reports", {}, ["--report-group=wgpolicyk8s.io"]],
  [
    "text that looks like a template",
    { "limit.ts": `globalThis.text = \`${AWKWARD}\n---\n  \n\`;\nexport const limit = 3;` },
    ["--validators=rules.ts", `--exempt-user=${AWKWARD}`, `--server-arg=--client-ca=${AWKWARD}`],
  ],
  [
    "control characters",
    { "limit.ts": "/*! \x7f \u0085 \u2028 */\nexport const limit = 3;" },
    ["--validators=rules.ts"],
  ],
])(
  "with %s, the chart renders what the command prints, and the bundle arrives whole",
  async (_, files, flags) => {
    const cwd = projectWith(files);
    await install(cwd, "--chart=chart", "--port=10250", ...flags);
    await helm("lint", "--strict", join(cwd, "chart"));
    const rendered = await objectsIn(await helm("template", "gate", join(cwd, "chart"), "-n", "policy"));
    expect(rendered).toEqual(
      await objectsIn(await install(cwd, "--name=gate", "--namespace=policy", "--port=10250", ...flags)),
    );
    if (!flags.includes("--validators=rules.ts")) return;
    const { data, binaryData } = Object.values(rendered).find(({ kind }) => kind === "ConfigMap");
    const stored = data?.["validators.mjs"] ?? Buffer.from(binaryData["validators.mjs"], "base64").toString();
    expect(stored).toBe(output(await fieldgate(["bundle", "--validators=rules.ts"], { cwd })));
  },
);

test("the values reach the pod", async () => {
  const ofPod = {
    imagePullSecrets: [{ name: "registry" }],
    nodeSelector: { pool: "system" },
    tolerations: [{ operator: "Exists" }],
    affinity: {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "zone" }] },
    },
    priorityClassName: "system-cluster-critical",
  };
  const values = {
    ...ofPod,
    image: { repository: "a/b", tag: 20261226 },
    imagePullPolicy: "Always",
    replicaCount: 3,
    resources: { limits: { memory: "2Gi" } },
  };
  const yaml = await helm(
    "template",
    "gate",
    CHART,
    "-f",
    join(folderWith({ "values.yaml": values }), "values.yaml"),
  );
  await cluster.must(["apply", "--dry-run=server", "-f", "-"], yaml);
  const container = { image: "a/b:20261226", imagePullPolicy: "Always", resources: values.resources };
  expect(
    parseAllDocuments(yaml)
      .map((one) => one.toJS())
      .find(({ kind }) => kind === "Deployment").spec,
  ).toMatchObject({
    replicas: 3,
    template: { spec: { ...ofPod, containers: [container] } },
  });
});

test.each([
  [[], "set image.repository"],
  [["--set=image=a", "--set=replicas=3"], "replicas"],
])("%j is refused", async (flags, message) => {
  expect(await tryHelm("template", "gate", CHART, ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

describe("below one parent", () => {
  async function render(...flagsOfSecond) {
    const cwd = projectWith({ "parent/Chart.yaml": { apiVersion: "v2", name: "parent", version: "1.0.0" } });
    await install(cwd, "--chart=parent/charts/one", "--chart-name=one");
    await install(cwd, "--chart=parent/charts/two", "--validators=rules.ts", ...flagsOfSecond);
    return (...flags) => tryHelm("template", "gate", join(cwd, "parent"), "-n", "policy", ...flags);
  }

  test("two charts share no object, and each registration calls its own server", async () => {
    const yaml = output(await (await render("--chart-name=two"))());
    const objects = await objectsIn(yaml);
    expect(Object.keys(objects)).toHaveLength(yaml.match(/^kind: /gm).length);
    for (const name of ["gate-one", "gate-two"]) {
      const { webhooks } = objects[`ValidatingWebhookConfiguration/${name}`];
      expect(webhooks[0].clientConfig.service.name).toBe(name);
      expect(objects[`Service/${name}`].spec.selector).toEqual({ "app.kubernetes.io/name": name });
    }
  });

  test("two charts of one name are refused", async () => {
    expect(await (await render())("--set=one.fullnameOverride=gate")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("two fieldgate charts would both be called gate"),
    });
  });
});

test("--chart-version is the version that Helm sees", async () => {
  const cwd = folderWith();
  await install(cwd, "--chart=chart", "--chart-version=1.4.0-rc.1");
  expect(await helm("show", "chart", join(cwd, "chart"))).toContain("\nversion: 1.4.0-rc.1\n");
  await expect(install(cwd, "--chart=chart", "--chart-version=1.4")).rejects.toThrow("SemVer 2");
});

// One release lives through these in order.
describe("a release", () => {
  const cwd = twoRuleSets();
  const secret = async () => succeeded(await cluster.api("/api/v1/namespaces/policy/secrets/gate-tls")).data;
  const verdicts = () =>
    Promise.all([sized(3), sized(4), aStore("a", "sql")].map((one) => verdictOn(cluster, one)));
  async function upgrade(rules, ...helmFlags) {
    await install(cwd, "--chart=chart", "--no-built-in", "--replicas=1", `--validators=${rules}`);
    const where = ["-n", "policy", "--create-namespace"];
    return helm(
      "upgrade",
      "--install",
      "gate",
      join(cwd, "chart"),
      ...where,
      "--set=port=10250",
      ...helmFlags,
    );
  }
  let certificates;
  beforeAll(async () => {
    await prepareCluster(cluster);
    kubelet = await startKubelet(cluster);
  });

  test("is installed in any namespace, and fails open until its pods are ready, so that no write fails", async () => {
    await whileWriting(cluster, VALID, async () => {
      await upgrade("reading.ts", "--set=registration.failOpen=true");
      await kubelet.untilRolledOut("gate", "policy");
      expect(await upgrade("reading.ts")).toContain("The new rules hold");
      expect(await verdicts()).toEqual([201, "small", 201]);
    });
    certificates = await secret();
    expect((await webhooksOf(cluster, "gate")).map(({ failurePolicy }) => failurePolicy)).toEqual(["Fail"]);
    expect(await verdictOn(cluster, sized(4, "policy"))).toBe(201);
  });

  test("is upgraded to a new kind and no lookup with no failed write, and leaves nothing old", async () => {
    await whileWriting(cluster, VALID, async () => {
      expect(await upgrade("plain.ts")).toContain("The new rules hold");
      expect([kubelet.pods.length, ...(await verdicts())]).toEqual([1, "tiny", "tiny", "etcd"]);
    });
    await expect.poll(() => objectsOf(cluster, "gate"), { timeout: 20_000 }).toEqual(plainObjects("gate"));
  });

  test("is rolled back with its certificates and no failed write", async () => {
    await whileWriting(cluster, VALID, async () => {
      await helm("rollback", "gate", "-n", "policy");
      expect(await verdicts()).toEqual([201, "small", 201]);
    });
    expect(await secret()).toEqual(certificates);
  });

  test("follows overrides once a value asks for it, with no failed write", async () => {
    await whileWriting(cluster, VALID, () => upgrade("reading.ts", "--set=watchOverrides=true"));
    const lax = override("lax", { rules: ["small"], action: "Skip" });
    await cluster.must(["apply", "-f", "-"], JSON.stringify(lax));
    await expect.poll(verdicts).toEqual([201, 201, 201]);
  });

  test("is upgraded although a namespace that its rules read is gone", async () => {
    expect(await upgrade("gone.ts")).toContain("the rules read the namespace gone, which does not exist");
  });

  test("leaves nothing behind but the overrides", async () => {
    await helm("uninstall", "gate", "-n", "policy");
    await cluster.untilAnswers(sized(4), ({ status }) => status === 201);
    await expect.poll(() => objectsOf(cluster, "gate"), { timeout: 20_000 }).toEqual([]);
    await cluster.must(["get", "ruleoverride", "lax"]);
  });
});
