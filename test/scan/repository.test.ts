import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { checked } from "../support/checking.js";
import { folderWith } from "../support/files.js";
import { service, tenant } from "../support/objects.js";

const GOOD = service(["10.0.0.0/8"]);
/** Alone it is refused, since it has no type. */
const PATCH = { ...GOOD, spec: { loadBalancerSourceRanges: ["192.0.2.0/24"] } };
const transformer = (kind, more) => ({ apiVersion: "builtin", kind, metadata: { name: "t" }, ...more });
const overlay = (kustomization, more) => ({
  "base/kustomization.yaml": { resources: ["svc.yaml"] },
  "base/svc.yaml": GOOD,
  "prod/kustomization.yaml": kustomization,
  "prod/deep/p.yaml": PATCH,
  ...more,
});

test.each([
  ["patches", overlay({ patches: [{ path: "./deep/p.yaml" }] })],
  ["patches, as plain names", overlay({ patches: ["deep/p.yaml"] })],
  ["patchesStrategicMerge", overlay({ patchesStrategicMerge: ["deep/p.yaml", stringify(PATCH)] })],
  ["patchesJson6902", overlay({ patchesJson6902: [{ path: "deep/p.yaml" }] })],
  [
    "a transformer's file",
    overlay(
      { transformers: ["t.yaml"] },
      { "prod/t.yaml": transformer("PatchTransformer", { path: "deep/p.yaml" }) },
    ),
  ],
  [
    "a transformer's text",
    overlay({
      transformers: [stringify(transformer("PatchStrategicMergeTransformer", { paths: ["deep/p.yaml"] }))],
    }),
  ],
  [
    "a component",
    overlay({}, { "prod/deep/Kustomization": { kind: "Component", patches: [{ path: "p.yaml" }] } }),
  ],
  [
    "another overlay",
    overlay({}, { "dev/kustomization.yml": { patches: [{ path: "../prod/deep/p.yaml" }] } }),
  ],
  ["an entry that is commented out", overlay("patches:\n#- path: deep/p.yaml\n")],
])("a patch named by %s is passed over, with advice", async (_, files) => {
  expect(await checked(files)).toMatchObject({
    code: 0,
    checked: 1,
    skipped: [expect.stringMatching(/kubectl kustomize .* \| fieldgate check -/)],
  });
});

test("a patch is known from a folder below its kustomization, and judged if it is named or is a resource too", async () => {
  const files = overlay({ patches: [{ path: "deep/p.yaml" }] });
  const refused = { found: ["prod/deep/p.yaml source-range-service-type"] };
  expect(await checked(files, { paths: ["prod/deep"] })).toMatchObject({ code: 0, patches: 1 });
  expect(await checked(files, { paths: [".", "prod/deep/p.yaml"] })).toMatchObject(refused);
  expect(
    await checked({ ...files, "kustomization.yaml": { resources: ["prod/deep/p.yaml"] } }),
  ).toMatchObject(refused);
});

const TEMPLATE = "{{- if .Values.on }}\napiVersion: v1\nkind: Service\n{{- end }}\n";

test("a chart's templates are passed over, but not its plain manifests", async () => {
  const chart = {
    "web/Chart.yaml": "apiVersion: v2\nname: web",
    "web/templates/a/b.yaml": TEMPLATE,
    "web/files/d.yaml": TEMPLATE,
    "web/templates/plain.yaml": PATCH,
    "web/examples/c.yaml": PATCH,
  };
  expect(await checked(chart)).toMatchObject({
    found: [
      "web/examples/c.yaml source-range-service-type",
      "web/templates/plain.yaml source-range-service-type",
    ],
    problems: [],
    templates: 2,
    skipped: [expect.stringContaining("helm template")],
  });
});

test.each([
  [".vscode/settings.json", '{\n  // a comment\n  "a": 1,\n}'],
  ["kustomization.yaml", "kind: Kustomization\nmetadata: {name: a}"],
  ["settings.yaml", "kind: DaemonSet\nmetadata: {labels: {}}"],
  ["values-prod.yaml", "kind: Deployment\nmetadata: {name: a}\nspec: {}"],
  [
    "play.yml",
    "- tasks:\n  - k8s:\n      definition:\n        apiVersion: v1\n        kind: Namespace\n        metadata: {name: {{ a }}}",
  ],
  ["helmfile.yaml", "{{ readFile 'a' }}\nreleases: []"],
  ["binary.json", Buffer.from([0, 1, 2, 255])],
])("%s is another tool's in a folder, and an error when it is named", async (name, content) => {
  expect(await checked({ [name]: content })).toMatchObject({ code: 0, ignored: 1 });
  expect((await checked({ [name]: content }, { paths: [name] })).code).toBe(2);
});

test.each([
  [{ "a.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: a" }, "Flow map"],
  [{ "a.json": '{"apiVersion": "v1", "kind": "Service" "metadata": {}}' }, "Unexpected"],
  [{ "a.yaml": "kind: Service\nmetadata: {name: a}" }, "it has no apiVersion"],
  [{ "a.yaml": "apiversion: v1\nKind: Service\nmetadata: {name: a}" }, "use --exclude"],
  [{ "values-api.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: a" }, "Flow map"],
  [{ "a.yaml": TEMPLATE }, "looks like an unrendered Helm template"],
  [{ "a.yaml": "a: 1", "kustomization.yaml": "resources: [a.yaml]" }, "not a Kubernetes object"],
])("a broken manifest in a folder is still an error: %j", async (files, message) => {
  expect((await checked(files)).problems).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  [service(["$(CIDR)"]), "looks like a variable"],
  [service(["10.0.0.0/8"], undefined, "$(TYPE)"), "$(TYPE) looks like a variable"],
  [service(["{{ .Values.cidr }}"]), "looks like an unrendered"],
  [service(["ENC[AES256_GCM,data:AA==,type:str]"]), "SOPS"],
])("an error on a placeholder says what it looks like: %#", async (object, hint) => {
  expect((await checked({ "a.yaml": object })).messages).toEqual([expect.stringContaining(hint)]);
});

test.each([["old"], ["a/old/"], ["./a/old"], ["a/**/b.yaml"], ["b.*"], ["**/old/*"]])(
  "--exclude %s",
  async (glob) => {
    const files = { "a/old/b.yaml": PATCH, "a/older/c.yaml": GOOD };
    expect(await checked(files, { exclude: [glob] })).toMatchObject({ code: 0, checked: 1, excluded: 1 });
  },
);

test("empty standard input draws a warning, and a run that checked nothing can be made to fail", async () => {
  const empty = { paths: ["-"], input: "---\n# nothing\n" };
  expect(await checked({}, empty)).toMatchObject({
    code: 0,
    warnings: 1,
    cautions: [{ message: expect.stringContaining("empty") }],
  });
  expect((await checked({}, { ...empty, failOnEmpty: true })).code).toBe(2);
  expect((await checked({ "a.yaml": GOOD }, { failOnEmpty: true })).code).toBe(0);
});

test.each([
  [stringify(PATCH) + stringify(GOOD), "a --- may be missing"],
  [stringify({ ...PATCH, items: [GOOD] }), "for a list"],
])("an object that kubectl would not see draws a warning: %#", async (text, message) => {
  expect(await checked({ "a.yaml": text })).toMatchObject({
    code: 0,
    checked: 1,
    cautions: [{ message: expect.stringContaining(message) }],
  });
});

test("a named pipe in a folder is not waited for, and a List nested 20,000 deep is one input's error", async () => {
  const deep = `${'{"apiVersion":"v1","kind":"List","items":['.repeat(20_000)}${"]}".repeat(20_000)}`;
  const folder = folderWith({ "deep.json": deep, "z.yaml": tenant([]) });
  execFileSync("mkfifo", [join(folder, "pipe.yaml")]);
  expect(await checked(folder)).toMatchObject({
    checked: 1,
    problems: [{ message: expect.stringContaining("nested more than 100 deep") }],
  });
});
