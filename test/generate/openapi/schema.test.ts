import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../support/files.js";
import { fieldgate } from "../../support/processes.js";
import { typeChecked } from "../../support/typed-modules.js";

const text = { type: "string" };
const object = (properties, more) => ({ type: "object", properties, ...more });
const version = (name, spec, more) => ({
  name,
  served: true,
  schema: { openAPIV3Schema: object({ spec }) },
  ...more,
});
const crd = (kind, ...versions) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.test.example` },
  spec: {
    group: "test.example",
    scope: "Cluster",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions,
  },
});
const schemaOf = (...items) =>
  fieldgate(["schema", "-"], { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });

const SPEC = object(
  {
    replicas: { type: "integer", minimum: 1, description: "How many. */ process.exit(9) /* \u2028. More." },
    port: { "x-kubernetes-int-or-string": true },
    ratio: { type: "number" },
    mode: { ...text, enum: ["a"] },
    labels: { type: "object", additionalProperties: { type: "array", items: text } },
    ports: {
      type: "array",
      items: object({ port: { type: "integer" }, protocol: text, name: text }),
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["port", "protocol"],
    },
    values: { "x-kubernetes-preserve-unknown-fields": true },
    free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
    plain: object({ a: text }),
    marker: { type: "object" },
    selector: object({
      matchLabels: { type: "object", additionalProperties: text },
      matchExpressions: { type: "array", items: text },
    }),
    branch: object({ a: text }),
    tested: object({ a: text }),
    'odd "name"\n': text,
    ["__proto__"]: text,
    "1st": object({ b: { type: "boolean" } }),
  },
  { oneOf: [{ required: ["branch"] }], "x-kubernetes-validations": [{ rule: "has(self.tested)" }] },
);

test("a module compiles, and its rules see the CRD's types, keys, scale and empty objects", async () => {
  const subresources = { scale: { specReplicasPath: ".spec.replicas" } };
  const { stdout } = await schemaOf(crd("Function", version("v1", SPEC, { subresources })));
  const { cwd, errors } = await typeChecked({
    "kind.ts": stdout,
    "rules.ts": `import * as f from "fieldgate";
      import { functionKind } from "./kind.js";
      export default f.defineValidator({ ...functionKind, rules: ({ spec }) => ({
        set: f.required(spec.plain, spec.marker, spec.selector, spec.branch, spec.tested),
        fixed: f.immutable(f.each(spec.ports).name),
        free: f.frozen(f.entry(spec.free, "a"), spec.values),
        few: f.must(spec.replicas.atMost(3), "m"),
        odd: f.required(spec['odd "name"\\n'], spec.__proto__, spec.port),
      }) });
      // @ts-expect-error
      export const slip = () => f.defineValidator({ ...functionKind, rules: ({ spec }) => ({ a: f.must(spec.ratio.startsWith("a"), "m") }) });`,
  });
  expect(errors).toBe("");

  const having = (name) => ({
    apiVersion: "test.example/v1",
    kind: "Function",
    metadata: { name: "a" },
    spec: {
      plain: {},
      marker: {},
      selector: {},
      branch: {},
      tested: {},
      replicas: 1,
      port: "http",
      ports: [{ port: 1, protocol: "TCP", name }],
      'odd "name"\n': "a",
      ["__proto__"]: "a",
    },
  });
  const { spec, ...head } = having("old");
  const old = join(
    folderWith({ "a.json": JSON.stringify({ ...head, spec: { ...spec, plain: { a: "a" } } }) }),
    "a.json",
  );
  const checked = await fieldgate(["check", "--validators=rules.ts", `--old=${old}`, "-"], {
    cwd,
    input: JSON.stringify(having("new")),
  });
  expect(checked.stdout.match(/spec\S+(?=: \w)/g)).toEqual(["spec.plain", "spec.ports[0].name"]);
  const { stdout: registration } = await fieldgate(
    ["manifests", "webhook", "--no-built-in", "--validators=rules.ts"],
    { cwd },
  );
  expect(registration).toMatch(/functions\/scale.*scope: Cluster/s);
});

test("served versions with the same fields share an export, and the stored one has the kind's name", async () => {
  const { stdout } = await schemaOf(
    crd(
      "TLSRoute",
      version("v1alpha1", object({ old: text })),
      version("v1alpha2", object({ gone: text }), { served: false }),
      version("v1beta1", object({ a: { ...text, description: "Worded otherwise." } })),
      version("v1", object({ a: text }), { storage: true }),
    ),
  );
  expect(
    [...stdout.matchAll(/export const (\w+).*?versions: (.*?),\n/gs)].map((match) => match.slice(1)),
  ).toEqual([
    ["tlsRoute", '["v1", "v1beta1"]'],
    ["tlsRouteV1alpha1", '["v1alpha1"]'],
  ]);
});

test("a field that no rule reads is not looked at, even inside an object that must be set", async () => {
  const { stdout } = await schemaOf(crd("Thing", version("v1", SPEC)));
  const rules = `import * as f from "fieldgate";
    import { thing } from "./kind.js";
    export default f.defineValidator({ ...thing, rules: ({ spec }) => ({ set: f.required(spec) }) });`;
  const input = JSON.stringify({
    apiVersion: "test.example/v1",
    kind: "Thing",
    spec: { replicas: "many", ports: [1] },
  });
  const cwd = folderWith({ "kind.ts": stdout, "rules.ts": rules });
  expect(await fieldgate(["check", "--validators=rules.ts", "-"], { cwd, input })).toMatchObject({ code: 0 });
});

test.each([
  [["missing.yaml"], "missing.yaml: no such file"],
  [["-"], "holds no CustomResourceDefinition"],
  [["Ingress"], "cannot read the kind Ingress from a cluster: no kubeconfig"],
])("%j is an error", async (args, message) => {
  expect(await fieldgate(["schema", ...args])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
