import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { crdOf } from "../support/crds.js";
import { folderWith, ROOT } from "../support/files.js";
import { named, tenant } from "../support/objects.js";
import { fieldgate, run } from "../support/processes.js";
import { LIMITED_THINGS, projectWith } from "../support/projects.js";
import { thing } from "../support/things.js";
import { binary } from "./support/api-server.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { startKubelet, whileWriting } from "./support/kubelet.js";

const IMAGE = "example.com:5000/fieldgate:1";
const CHART = join(ROOT, "deploy/chart");
const REGISTRATIONS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
const home = folderWith();

let cluster;
let kubelet;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  await cluster.installCrd(crdOf("Thing"));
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

// One release lives through these in order.
describe("a release", () => {
  const cwd = projectWith({ "rules.ts": LIMITED_THINGS });
  const sized = (size) => thing({ size }, { name: "a" });
  const secret = async () => succeeded(await cluster.api("/api/v1/namespaces/policy/secrets/gate-tls")).data;
  const webhooks = async () =>
    succeeded(await cluster.api(REGISTRATIONS)).items.flatMap((one) => one.webhooks);
  async function upgrade(flags, ...helmFlags) {
    await install(cwd, "--chart=chart", "--validators=rules.ts", ...flags);
    await helm(
      "upgrade",
      "--install",
      "gate",
      join(cwd, "chart"),
      "-n",
      "policy",
      "--create-namespace",
      "--set=port=10250",
      ...helmFlags,
    );
    kubelet ??= await startKubelet(cluster, "gate", "policy");
    await kubelet.sync();
  }
  let certificates;

  test("is installed in any namespace, and fails open until its pods are ready, so that no write fails", async () => {
    await whileWriting(cluster, sized(1), async () => {
      await upgrade([], "--set=registration.failOpen=true");
      await upgrade([]);
      await cluster.untilRefused(sized(4), "small");
    });
    certificates = await secret();
    expect((await webhooks()).at(-1).failurePolicy).toBe("Fail");
    await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
    expect(
      (await cluster.create(named(sized(4), "own", { namespace: "policy" }), { dryRun: true })).status,
    ).toBe(201);
  });

  test("is upgraded to another rule and fewer kinds, and rolled back, with its certificates and no failed write", async () => {
    writeFileSync(join(cwd, "limit.ts"), "export const limit = 2;");
    await whileWriting(cluster, sized(1), async () => {
      await upgrade(["--no-built-in"]);
      await cluster.untilRefused(sized(3), "small");
      expect(await webhooks()).toHaveLength(1);

      await helm("rollback", "gate", "-n", "policy");
      await kubelet.sync();
      await cluster.untilAnswers(sized(3), ({ status }) => status === 201);
      await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
    });
    expect(await secret()).toEqual(certificates);
  });

  test("leaves nothing behind", async () => {
    await helm("uninstall", "gate", "-n", "policy");
    await kubelet.stop();
    await cluster.untilAnswers(sized(4), ({ status }) => status === 201);
    const kinds =
      "validatingwebhookconfigurations,clusterroles,clusterrolebindings,roles,secrets,configmaps,services,deployments";
    expect((await cluster.must(["get", kinds, "-A", "-o", "name"])).stdout).not.toMatch(/\/gate\b/);
  });
});
