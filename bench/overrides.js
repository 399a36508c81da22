// What 200 RuleOverrides cost a review, and how soon a change to one holds.
import { startCluster, succeeded } from "../test/cluster/support/cluster.js";
import { fieldgate, until } from "../test/support/processes.js";
import { atLeast, atMost, median, medianRatio, table } from "./figures.js";
import { load, ROUNDS } from "./load.js";
import { podCreation } from "./pod.js";
import { FIELDGATE, RESTRICTED, start } from "./servers.js";

const OVERRIDES = "/apis/config.fieldgate/v1alpha1/ruleoverrides";
const CHANGES = 100;
const WORKLOAD = podCreation(true);
const { namespace, object: POD } = JSON.parse(WORKLOAD.body).request;

const override = (name, spec) => ({
  apiVersion: "config.fieldgate/v1alpha1",
  kind: "RuleOverride",
  metadata: { name },
  spec,
});
const many = (count, name, specOf) =>
  Array.from({ length: count }, (_, at) => override(`${name}-${at}`, specOf(at)));
const registries = (at) => ({
  registries: [`ghcr.io/team-${at}`, POD.spec.containers[0].image.split("/")[0]],
});
const ofTeam = (at) => ({
  rules: ["image-registry"],
  match: { namespaces: [at === 0 ? namespace : `team-${at}`] },
  params: registries(at),
});

/** In each, one override gives the Pod's namespace its own registries. */
const FLEETS = {
  None: [],
  "A parameter for each of 200 teams": many(200, "team", ofTeam),
  "100 such, and 100 exceptions that can apply anywhere": [
    ...many(100, "team", ofTeam),
    ...many(40, "image", (at) => ({
      rules: ["capabilities"],
      match: { images: [`ghcr.io/mesh-${at}:*`] },
      action: "Skip",
      expires: "2999-01-01T00:00:00Z",
    })),
    ...many(40, "label", (at) => ({
      rules: ["*"],
      match: { labels: { app: `legacy-${at}` } },
      action: "Warn",
    })),
    ...many(20, "tier", (at) => ({
      rules: ["*"],
      match: { namespaceSelector: { matchLabels: { tier: `t${at}` } } },
      action: "Audit",
    })),
  ],
};

/** Each fleet has an API server of its own, so that the servers can take turns. */
async function serverFor(overrides) {
  const cluster = await startCluster();
  await cluster.must(["apply", "-f", "-"], (await fieldgate(["manifests", "crd"])).stdout);
  await cluster.must(["create", "namespace", namespace]);
  await until("the CRD", async () => (await cluster.api(OVERRIDES)).status === 200);
  for (const body of overrides) succeeded(await cluster.api(OVERRIDES, { body }));
  const flags = [
    RESTRICTED,
    "--validators=fieldgate/best-practices",
    "--watch-overrides",
    `--kubeconfig=${cluster.config}`,
  ];
  const server = await start({ ...FIELDGATE, flags }, WORKLOAD.body);
  await until("every status", async () =>
    (await cluster.api(OVERRIDES)).json.items.every(({ status }) => status.conditions[0].status === "True"),
  );
  return { cluster, server };
}

/** From the start of a write to the first review that shows it. */
async function delays({ cluster, server }) {
  const times = [];
  for (let change = 0; change < CHANGES; change++) {
    const [began, isAllowed] = [performance.now(), change % 2 === 1];
    const body = { spec: { params: isAllowed ? registries(0) : { registries: ["example.com"] } } };
    succeeded(
      await cluster.api(`${OVERRIDES}/team-0`, {
        method: "PATCH",
        type: "application/merge-patch+json",
        body,
      }),
    );
    while ((await server.ask(WORKLOAD.body)).json.response.allowed !== isAllowed);
    times.push(performance.now() - began);
  }
  return times;
}

export async function overrides() {
  const fleets = [];
  try {
    for (const fleet of Object.values(FLEETS)) fleets.push({ ...(await serverFor(fleet)), rounds: [] });
    // The first round warms up.
    for (let round = 0; round <= ROUNDS; round++)
      for (const { server, rounds } of fleets) rounds.push(await load(server, WORKLOAD));
    const of = (figure) => fleets.map(({ rounds }) => rounds.slice(1).map((one) => one[figure]));
    const [speeds, costs] = [of("perSecond"), of("cpuMicros")];
    const rows = Object.keys(FLEETS).map((name, at) => [
      name,
      median(speeds[at]),
      medianRatio(speeds[at], speeds[0]),
      median(costs[at]),
    ]);
    table("Overrides", ["Overrides", "Reviews a second", "Over those with none", "CPU µs a review"], rows);
    const times = await delays(fleets.at(-1));
    table(
      "Until a change to an override holds",
      ["Changes", "Median ms", "Longest ms"],
      [[CHANGES, median(times), Math.max(...times)]],
    );
    return [
      ...rows
        .slice(1)
        .map(([name, , ratio]) => atLeast(`Reviews over those with no override: ${name}`, ratio, 0.9)),
      atMost("The longest wait for a change, ms", Math.max(...times), 1000),
    ];
  } finally {
    for (const { server, cluster } of fleets) await server.stop().then(cluster.stop);
  }
}
