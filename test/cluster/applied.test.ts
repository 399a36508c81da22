// What `check --old` makes of a live object, beside what `kubectl apply` does.
import { afterAll, beforeAll, expect, test } from "vitest";
import { afterApply } from "../../src/scan/check/applied.js";
import { crdOf } from "../support/crds.js";
import { thing } from "../support/things.js";
import { startCluster } from "./support/cluster.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrd(crdOf("Thing"));
});
afterAll(() => cluster?.stop());

const kubectl = async (object, ...args) =>
  JSON.parse((await cluster.must([...args, "-f", "-", "-o", "json"], JSON.stringify(object))).stdout);

const deployment = (container, metadata) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", ...metadata },
  spec: {
    selector: { matchLabels: { a: "b" } },
    template: {
      metadata: { labels: { a: "b" } },
      spec: { containers: [{ name: "web", ports: [{ containerPort: 80 }], ...container }] },
    },
  },
});
const env = (...names) => names.map((name) => ({ name, value: "1" }));
const service = (ports) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "web" },
  spec: { ports },
});

test.each([
  [
    "a Deployment",
    deployment(
      { image: "a:1", env: env("A", "B"), args: ["x", "y"] },
      { labels: { own: "1", kept: "1" }, annotations: { own: "1" } },
    ),
    {
      metadata: { labels: { other: "1" }, annotations: { other: "1" }, finalizers: ["example.com/a"] },
      spec: {
        replicas: 5,
        template: {
          spec: {
            containers: [
              { name: "web", env: env("C") },
              { name: "sidecar", image: "b:1" },
            ],
          },
        },
      },
    },
    deployment({ image: "a:2", env: env("A"), args: ["y"] }, { labels: { kept: "2" } }),
  ],
  [
    "a Service",
    service([
      { name: "a", port: 80 },
      { name: "b", port: 81 },
    ]),
    { spec: { sessionAffinity: "ClientIP" } },
    service([{ name: "c", port: 80 }]),
  ],
  [
    "a custom kind",
    thing(
      { own: 1, gone: { a: 1 }, nulled: 1, containers: [{ name: "a" }] },
      { name: "a", labels: { own: "1" } },
    ),
    {
      metadata: { labels: { other: "1" } },
      spec: { other: 1, gone: { b: 1 }, containers: [{ name: "a", x: 1 }, { name: "b" }] },
    },
    thing({ own: 2, nulled: null, containers: [{ name: "a" }] }, { name: "a" }),
  ],
])("%s that someone else has changed", async (_, first, patch, second) => {
  const isBuiltIn = first.kind !== "Thing";
  await kubectl(first, "apply");
  const live = await kubectl(
    first,
    "patch",
    `--type=${isBuiltIn ? "strategic" : "merge"}`,
    "-p",
    JSON.stringify(patch),
  );
  const essence = ({ spec, metadata: { labels, finalizers, annotations } }) => ({
    // The order of a merged list is not emulated.
    spec: JSON.parse(
      JSON.stringify(spec, (name, value) =>
        name === "env" ? value.toSorted((a, b) => a.name.localeCompare(b.name)) : value,
      ),
    ),
    labels,
    finalizers,
    annotations: Object.keys(annotations).sort(),
  });
  expect(essence(afterApply(live, second, isBuiltIn))).toEqual(essence(await kubectl(second, "apply")));
});
