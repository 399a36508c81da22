import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { folderWith } from "../support/files.js";
import { fieldgate, until } from "../support/processes.js";
import { thing } from "../support/things.js";
import { typeChecked } from "../support/typed-modules.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, refusedBy } from "./support/enforcers.js";

const integer = { type: "integer" };
const scaled = crdOf("Thing", {
  type: "object",
  properties: {
    spec: {
      type: "object",
      properties: {
        size: integer,
        off: { type: "object" },
        any: { "x-kubernetes-preserve-unknown-fields": true },
      },
    },
  },
});
scaled.spec.versions[0].subresources = {
  scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" },
};

let cluster;
const schema = (...args) => fieldgate(["schema", `--kubeconfig=${cluster.config}`, ...args]);
beforeAll(async () => {
  cluster = await startCluster();
  for (const crd of [scaled, crdOf("Thing", undefined, { group: "other.example" }), crdOf("Service")])
    await cluster.installCrd(crd);
  await until(
    "the OpenAPI",
    async () => (await schema("Service.test.example", "things.test.example")).code === 0,
  );
});
afterAll(() => cluster?.stop());

test("every kind of the cluster gives a module that compiles and loads", async () => {
  const { stdout: names } = await cluster.must(["api-resources", "--verbs=update", "-o", "name"]);
  const { stdout, stderr } = await schema(...names.trim().split("\n"));
  const { cwd, errors } = await typeChecked({
    "kinds.ts": stdout,
    "rules.ts": `import * as f from "fieldgate";
      import * as kinds from "./kinds.js";
      export const deployments = f.defineValidator({ ...kinds.deployment, rules: ({ spec }) => ({
        fixed: f.immutable(f.each(f.each(spec.template.spec.containers).ports).name),
        small: f.must(f.quantity(f.entry(f.each(spec.template.spec.containers).resources.limits, "cpu")).atMost("2"), "m"),
      }) });
      const sent = Object.values(kinds).filter(({ group }) => group !== "admissionregistration.k8s.io");
      export default sent.map((kind, at) => f.defineValidator({ ...kind, schema: kind.schema as f.z.ZodObject, rules: ({ metadata }) => ({ ["named-" + at]: f.required(metadata.name) }) }));`,
  });
  expect([stderr, errors]).toEqual(["", ""]);
  const listed = await fieldgate(["rules", "--validators=rules.ts"], { cwd });
  expect(listed.code, listed.stderr).toBe(0);
  expect(listed.stdout.match(/\bnamed\b/g).length).toBeGreaterThan(45);
});

test("a built-in kind has its list keys, and `{}` is set where Go has a pointer", async () => {
  const { stdout } = await schema("deploy");
  expect(stdout).toMatch(/ ports: keyedList\(\w+, \["containerPort", "protocol"\]\)/);
  expect(stdout).toMatch(/ emptyDir: emptyIsSet\(/);
  expect(stdout).toMatch(/ strategy: strategySchema/);
  expect(stdout).toMatch(/ maxSurge: z.union\(\[z.int\(\), z.string\(\)\]\)/);
});

test("a custom kind reads the same as its CRD", async () => {
  const types = ({ stdout }) => stdout.replace(/ {2}(\/\*\*|apiVersion: z|kind: z).*\n/g, "");
  const fromFile = await fieldgate(["schema", "-"], { input: JSON.stringify(scaled) });
  expect(fromFile.stdout).toContain('scale: "spec.size"');
  expect(types(await schema("Thing.test.example"))).toBe(types(fromFile));
});

test("a user with no rights gets all but the scale field, and is told so", async () => {
  expect(await schema("things.test.example", "--context=nobody")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("size: z.int()"),
    stderr: expect.stringContaining("add `scale` to Thing yourself"),
  });
});

test("a name means the core kind if there is one, and must otherwise be clear", async () => {
  expect((await schema("service")).stdout).toContain('group: ""');
  expect((await schema("Thing")).stderr).toMatch(/it may be Thing.\w+.example or Thing.\w+.example/);
  expect((await schema("Thang")).stderr).toContain("it has no such kind");
});

test.each(Object.keys(ENFORCERS))("with the %s, a field of any type is compared whole", async (name) => {
  const rules = `import * as f from "fieldgate";
    import { thing } from "./kind.js";
    export default f.defineValidator({ ...thing, rules: ({ spec }) => ({ set: f.required(spec.any), fixed: f.immutable(spec.any) }) });`;
  const folder = folderWith({ "kind.ts": (await schema("things.test.example")).stdout, "rules.ts": rules });
  await cluster.must(["delete", "validatingwebhookconfigurations", "--all"]);
  await cluster.untilAnswers(thing({}, { name }), ({ status }) => status === 201);
  await ENFORCERS[name](cluster, ["--no-built-in", `--validators=${join(folder, "rules.ts")}`]);
  await cluster.untilRefused(thing({}, { name }), "set");

  const values = ["a", "", 0, false, ["a"], ["b"], {}, { a: 1 }, { a: 2 }];
  for (const [at, any] of values.entries()) {
    const stored = succeeded(await cluster.create(thing({ any }, { name: `${name}-${at}` })));
    for (const next of values) {
      const answer = await cluster.update(stored, thing({ any: next, size: 1 }), { dryRun: true });
      expect([any, next, refusedBy(answer)]).toEqual([any, next, next === any ? [] : ["fixed"]]);
    }
  }
});
