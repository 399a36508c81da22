import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startCluster, succeeded } from "../cluster/support/cluster.js";
import { reportWrites } from "../cluster/support/reports.js";
import { validatorsModule } from "../support/files.js";
import { fieldgate, until } from "../support/processes.js";
import { setting } from "./inputs.js";

const RULES = `--validators=${validatorsModule(`export default f.defineValidator({
  name: "owned", kinds: "*", schema: z.object({}),
  rules: ({ metadata }) => ({ frozen: f.must(f.not(f.isSet(f.entry(metadata.labels, "frozen"))), "must not be set") }),
});`)}`;

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.must(["apply", "-f", join(setting("UPSTREAM_DIR"), "reports")]);
  await until("the CRDs", () => cluster.must(["get", "reports,clusterreports,polr,cpolr"]));
  const metadata = { labels: { frozen: "yes" } };
  succeeded(await cluster.api("/api/v1/namespaces", { body: { metadata: { ...metadata, name: "cold" } } }));
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role" };
  succeeded(await cluster.create({ ...role, metadata: { ...metadata, name: `System:${"é".repeat(100)}` } }));
});
afterAll(() => cluster?.stop());

test.each([
  ["openreports.io", "reports,clusterreports"],
  ["wgpolicyk8s.io", "polr,cpolr"],
])("the real CRDs of %s keep every field, so a second pass writes nothing", async (group, resources) => {
  const audit = () =>
    fieldgate(["audit", `--kubeconfig=${cluster.config}`, "--no-built-in", RULES, `--report-group=${group}`]);
  expect(await audit()).toMatchObject({ code: 1, stderr: "reports: 2 created, 0 updated, 0 deleted\n" });
  const { items } = JSON.parse((await cluster.must(["get", resources, "-A", "-o", "json"])).stdout);
  const one = (kind) => ({
    scope: { kind },
    summary: { fail: 1 },
    results: [{ rule: "frozen", result: "fail" }],
  });
  expect(items).toMatchObject([one("Role"), one("Namespace")]);
  const writes = await reportWrites(cluster);
  expect((await audit()).code).toBe(1);
  expect(await reportWrites(cluster)).toBe(writes);
});
