// A write keeps its seat in the API server while it waits for the webhook. This cluster has few seats.
import { afterAll, beforeAll, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { aThing, lookupFlags } from "../support/lookup-rules.js";
import { until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startCluster } from "./support/cluster.js";
import { accountToken, applyManifests, grantRights, register, untilReady } from "./support/reading-server.js";

const FLAGS = lookupFlags();
const WRITERS = 60;

let cluster;
let token;
beforeAll(async () => {
  cluster = await startCluster(["--max-requests-inflight=20", "--max-mutating-requests-inflight=20"]);
  await cluster.installCrd(crdOf("Thing"));
  const kubeconfig = cluster.kubeconfig(await accountToken(cluster));
  await grantRights(cluster, FLAGS);
  await applyManifests(cluster, ["flow-schema", ...FLAGS]);
  const server = await startServer([...FLAGS, `--kubeconfig=${kubeconfig}`]);
  await untilReady(server);
  await register(cluster, server, FLAGS);
  await cluster.untilRefused(aThing("a", { secrets: ["none"] }), "secret-exists");

  // An operator writes as a service account, as the server does, so both have one priority level by default.
  await cluster.must(["create", "serviceaccount", "operator"]);
  const grant = ["--clusterrole=cluster-admin", "--serviceaccount=default:operator"];
  await cluster.must(["create", "clusterrolebinding", "operator", ...grant]);
  token = (await cluster.must(["create", "token", "operator"])).stdout.trim();
});
afterAll(() => cluster?.stop());

/** The distinct statuses of many simultaneous writes, each of which needs a claim. */
async function burst(prefix) {
  const names = Array.from({ length: WRITERS }, (_, at) => `${prefix}-${at}`);
  const answers = names.map((name) => cluster.create(aThing(name, { hosts: [name] }), { token }));
  return [...new Set((await Promise.all(answers)).map(({ status }) => status))];
}

test("with the FlowSchema, waiting writes do not starve the server's calls, and without it they do", async () => {
  expect(await burst("with")).toEqual([201]);

  await cluster.must(["delete", "flowschema", "fieldgate-lookups"]);
  let round = 0;
  await until("a write to fail", async () => (await burst(`without-${round++}`)).includes(500), 60);
});
