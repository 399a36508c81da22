import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT, readText } from "../support/files.js";
import { cloudStack, domain, named, service, tenant } from "../support/objects.js";
import { fieldgate } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { YAML_SAMPLES } from "../support/yaml-samples.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { SPECIMENS } from "./support/specimens.js";

const ODD_USER = 'a", "admin';

let cluster;
let server;

async function register(target, ...flags) {
  const args = [
    "manifests",
    "webhook",
    `--url=${target.url}`,
    `--ca-file=${join(target.folder, "ca.crt")}`,
    ...flags,
  ];
  await cluster.must(["apply", "-f", "-"], (await fieldgate(args)).stdout);
}

beforeAll(async () => {
  [cluster, server] = await Promise.all([startCluster(), startServer()]);
  await cluster.installExampleCrds();
  await cluster.must(["create", "namespace", "exempt"]);
  await register(
    server,
    "--exempt-user=seeder",
    `--exempt-user=${ODD_USER}`,
    "--exempt-group=restorers",
    "--exempt-namespace=exempt",
  );
  for (const { bad, rule } of SPECIMENS) await cluster.untilRefused(bad, rule);
});
afterAll(() => cluster?.stop());

const apply = (object, ...flags) => cluster.kubectl(["apply", "-f", "-", ...flags], JSON.stringify(object));
const exists = async (object) => (await cluster.api(pathOf(object))).status === 200;

describe.each(SPECIMENS)("$kind", ({ good, bad, field, rule }) => {
  const refusal = {
    code: 1,
    stderr: expect.stringMatching(new RegExp(`${field.replace(/[.[\]]/g, "\\$&")}: .* \\[${rule}\\]`)),
  };

  test.each([
    ["client", []],
    ["server", ["--server-side"]],
  ])("create and update, applied on the %s", async (name, flags) => {
    expect(await apply(named(bad, name), ...flags)).toMatchObject(refusal);
    expect(await apply(named(good, name), ...flags)).toMatchObject({ code: 0, stderr: "" });
    expect(await apply(named(bad, name), ...flags)).toMatchObject(refusal);
  });

  test("a dry run gets the real verdict", async () => {
    expect(await apply(named(bad, "dry"), "--dry-run=server")).toMatchObject(refusal);
    expect((await apply(named(good, "dry"), "--dry-run=server")).code).toBe(0);
    expect(await exists(named(good, "dry"))).toBe(false);
  });

  test("a stored invalid object loses its finalizer and goes", async () => {
    const stored = succeeded(
      await cluster.create(named(bad, "stored", { finalizers: ["example.com/hold"] }), { as: "seeder" }),
    );
    succeeded(await cluster.api(pathOf(stored), { method: "DELETE" }));
    expect(await exists(stored)).toBe(true);
    const released = await cluster.patch(stored, { metadata: { finalizers: null } });
    expect([released.status, `${released.headers.warning}`]).toEqual([
      200,
      expect.stringContaining(`[${rule}]`),
    ]);
    expect(await exists(stored)).toBe(false);
  });
});

test("kubectl prints the denial that the README shows", async () => {
  const { stderr } = await cluster.kubectl([
    "apply",
    "-f",
    join(ROOT, "examples/manifests/tenant-denied.yaml"),
  ]);
  const [, shown] = /tenant-denied\.yaml\n(.*?)```/s.exec(readText(ROOT, "README.md"));
  expect(stderr.replace(" \n", "\n")).toBe(shown);
});

test("a transition rule holds while an object terminates, in either version", async () => {
  const object = {
    ...cloudStack([domain("a")], { host: "h", port: 1 }),
    apiVersion: "infrastructure.cluster.x-k8s.io/v1beta2",
  };
  const stored = succeeded(
    await cluster.create(named(object, "ending", { finalizers: ["example.com/hold"] })),
  );
  await cluster.api(pathOf(stored), { method: "DELETE" });
  const { json } = await cluster.patch(stored, { spec: { controlPlaneEndpoint: { port: 2 } } });
  expect(json.details.causes.map(({ field }) => field)).toEqual(["spec.controlPlaneEndpoint.port"]);
});

test("warnings reach the user whole, whatever the value held", async () => {
  const stored = succeeded(
    await cluster.create(named(tenant(Array.from({ length: 200 }, (_, at) => `\x7f\n日本${at}`)), "odd"), {
      as: "seeder",
    }),
  );
  const warnings = (await cluster.patch(stored, { metadata: { labels: { a: "b" } } })).headers.warning;
  expect(warnings.at(-1)).toBe(`299 - "and ${201 - warnings.length} more warnings"`);
});

test("exempt users, groups and namespaces are not judged", async () => {
  const bad = tenant(["x"]);
  const status = async (object, as) => (await cluster.create(object, { as, dryRun: true })).status;
  expect([
    await status(bad, "admin"),
    await status(bad, "restorer"),
    await status(named(bad, "a", { namespace: "exempt" })),
  ]).toEqual([422, 201, 201]);
  expect((await apply(bad, "--dry-run=server", `--as=${ODD_USER}`, "--as-group=system:masters")).code).toBe(
    0,
  );
});

test("only Services with ranges are sent, and none from kube-system", async () => {
  await cluster.create(named(service(undefined, undefined, "ClusterIP"), "plain"));
  await cluster.create(named(service(["10.0.0.0/8"]), "system", { namespace: "kube-system" }));
  await cluster.create(named(service(undefined, "10.0.0.0/8"), "annotated"));
  await server.logged(({ name }) => name === "annotated");
  expect(server.output.logs.filter(({ name }) => name === "plain" || name === "system")).toEqual([]);
});

test.each(YAML_SAMPLES)("kubectl reads %s as check does", async (_, text, value) => {
  const manifest = `apiVersion: test.example/v1\nkind: Thing\nmetadata: {name: a}\n${text}`;
  expect(
    JSON.parse((await cluster.must(["label", "--local", "-f", "-", "a=b", "-o", "json"], manifest)).stdout).a,
  ).toEqual(value);
});

test("force-apply recreates an object refused with 422, and not one refused with 403", async () => {
  async function forceAChange(name) {
    const at = (host) => named(cloudStack([domain("a")], { host, port: 1 }), name);
    await apply(at("one"));
    await apply(at("two"), "--force");
    return (await cluster.api(pathOf(at("")))).json.spec.controlPlaneEndpoint.host;
  }
  expect(await forceAChange("with-422")).toBe("two");

  await register(await startServer(["--deny-code=403"]));
  await cluster.untilAnswers(tenant(["x"]), ({ status }) => status === 403);
  expect(await forceAChange("with-403")).toBe("one");
});
