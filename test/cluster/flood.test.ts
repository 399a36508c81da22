// The registration's timeout is the judge here: a write that waits for it fails.
import { afterAll, beforeAll, expect, test } from "vitest";
import { costliest, tenant } from "../support/objects.js";
import { startCluster } from "./support/cluster.js";
import { ENFORCERS } from "./support/enforcers.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
});
afterAll(() => cluster?.stop());

test("while four clients send the costliest objects, no other write fails", async () => {
  const server = await ENFORCERS.webhook(cluster, []);
  await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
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
