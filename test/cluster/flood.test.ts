// The registration's timeout is the judge here: a write that waits for it fails.
import { afterAll, beforeAll, expect, test } from "vitest";
import { costliest, named, service, tenant } from "../support/objects.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS } from "./support/enforcers.js";

let cluster;
let server;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  server = await ENFORCERS.webhook(cluster, []);
  await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
});
afterAll(() => cluster?.stop());

test("while four clients send the costliest objects, no other write fails", async () => {
  let isDone = false;
  const flood = Promise.all(
    Object.values(costliest()).map(async (object) => {
      for (let count = 0; count < 3; count++) await cluster.create(object, { dryRun: true });
    }),
  ).finally(() => {
    isDone = true;
  });

  const answers = new Set();
  while (!isDone) {
    for (const range of ["10.0.0.0/8", "x"])
      answers.add(`${range} ${(await cluster.create(tenant([range]), { dryRun: true })).status}`);
    answers.add(`probe ${(await server.probe("/readyz")).status}`);
  }
  await flood;
  expect(answers).toEqual(new Set(["10.0.0.0/8 201", "x 422", "probe 200"]));
  for (const kind of ["Service", "CloudStackCluster"]) await server.logged((line) => line.kind === kind);
});

test("a stored Service whose JSON is six times its size is still judged", async () => {
  // The API server trims a range, and stores protobuf. Sent as YAML, a vertical tab takes two bytes.
  const ranges = [`10.0.0.0/8${"\v".repeat(1_450_000)}`];
  const yaml = (object) => JSON.stringify(object).replaceAll("\\u000b", "\\v");
  const padded = named(service(ranges), "padded");
  const type = "application/yaml";
  const stored = succeeded(await cluster.create(padded, { body: yaml(padded), type, as: "seeder" }));
  const added = [{ op: "add", path: "/spec/loadBalancerSourceRanges/-", value: "010.0.0.0/8" }];
  const { json } = await cluster.patch(stored, added, { type: "application/json-patch+json" });
  expect(json.details?.causes).toMatchObject([{ field: "spec.loadBalancerSourceRanges[1]" }]);
});
