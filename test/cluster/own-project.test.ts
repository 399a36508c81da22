// A new user's way, outside the checkout: from `init` to a changed rule in a cluster. `npm install` needs a registry.
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { folderWith, readText } from "../support/files.js";
import { fieldgate, run, until } from "../support/processes.js";
import { binary } from "./support/api-server.js";
import { startCluster } from "./support/cluster.js";
import { startKubelet, whileWriting } from "./support/kubelet.js";

const project = join(folderWith(), "my rules");
const sample = (path) => parse(readText(project, path));

let cluster;
let kubelet;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

function npm(...args) {
  const env = {
    ...process.env,
    PATH: dirname(binary("kubectl")) + delimiter + process.env.PATH,
    KUBECONFIG: cluster.config,
    KUBECACHEDIR: join(cluster.folder, "cache"),
    FIELDGATE_IMAGE: "example.com/fieldgate:1",
  };
  return run("npm", args, { cwd: project, env });
}
const printed = async (...flags) => (await npm("run", "--silent", "manifests", "--", ...flags)).stdout;
const apply = (yaml) => cluster.must(["apply", "--server-side", "--force-conflicts", "-f", "-"], yaml);
const rolledOut = () => kubelet.untilRolledOut("fieldgate", "fieldgate-system");
const passed = { code: 0 };
const deployed = { ...passed, stderr: expect.stringContaining("The new rules hold") };

test("init makes a project that installs, and passes its test and its check", async () => {
  expect(await fieldgate(["init", project], { env: process.env })).toMatchObject(passed);
  for (const args of [["install"], ["test"], ["run", "check"]])
    expect(await npm(...args)).toMatchObject(passed);
});

test("one command deploys it over the built-in install, and the API server denies", async () => {
  await cluster.must(["apply", "-k", join(project, "node_modules/fieldgate/deploy")]);
  kubelet = await startKubelet(cluster);
  await rolledOut();
  expect(await npm("run", "deploy")).toMatchObject(deployed);
  await cluster.untilRefused(sample("test/denied.yaml"), "image-not-latest");
});

const ofTeam = (team) => ({ ...sample("manifests/web.yaml"), metadata: { name: "web", labels: { team } } });

test("a changed rule is the same command, a rollback brings the old one back, and no write fails", async () => {
  const first = await printed();
  const changed = readText(project, "src/validators.ts").replace(
    '"team-required":',
    '"team-known": must(entry(metadata.labels, "team").in(["shop"]), "is no team"),\n$&',
  );
  writeFileSync(join(project, "src/validators.ts"), changed);
  await whileWriting(cluster, ofTeam("shop"), async () => {
    expect(await npm("run", "deploy")).toMatchObject(deployed);
    expect((await cluster.create(ofTeam("other"), { dryRun: true })).json.message).toContain("[team-known]");

    await apply(first);
    await rolledOut();
    await cluster.untilAnswers(ofTeam("other"), ({ status }) => status === 201);
  });
});

test("in two steps, no write of a newly registered kind fails", async () => {
  const isReviewed = () =>
    kubelet.pods.some(({ output }) => output.logs.some(({ kind }) => kind === "DaemonSet"));
  await whileWriting(cluster, { ...ofTeam("shop"), kind: "DaemonSet" }, async () => {
    for (const flags of [["--fail-open"], []]) {
      await apply(await printed("--validators=fieldgate/pod-security/baseline", ...flags));
      await rolledOut();
      await until("a review", isReviewed);
    }
  });
});

test("a registration that lacks the project's kind is noticed, and so is its repair", async () => {
  const [pod] = kubelet.pods;
  const untilMetric = (value) =>
    until("the metric", async () => {
      const text = await (await pod.probe("/metrics")).text();
      return text.includes(`fieldgate_kind_unregistered{kind="Deployment"} ${value}`) && text;
    });
  await untilMetric(0);
  await apply(readText(project, "node_modules/fieldgate/deploy/registration/webhook.yaml"));
  expect(await untilMetric(1)).toContain('fieldgate_kind_unregistered{kind="Service"} 0');
  expect(await pod.logged(({ requests }) => requests !== undefined)).toMatchObject({
    level: "warn",
    kind: "Deployment",
    requests: expect.arrayContaining(["CREATE deployments", "UPDATE deployments"]),
  });
  await apply(await printed("--validators=fieldgate/pod-security/baseline"));
  await untilMetric(0);
});
