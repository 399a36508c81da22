// Overlays, Flux's variables, and the releases whose workloads are elsewhere.
import { describe, expect, test } from "vitest";
import { checked } from "../support/checking.js";
import { crdOf, object, text } from "../support/crds.js";
import { folderWith } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { podSpec, workload } from "../support/workloads.js";

const BASELINE = ["--no-built-in", "--validators=fieldgate/pod-security/baseline"];
const check = (files, ...args) => fieldgate(["check", ...args], { cwd: folderWith(files) });
const variable = (inside) => `$${"{"}${inside}}`;

describe("a kustomization's namespace", () => {
  const base = (one) => ({
    "base/a.yaml": one,
    "base/kustomization.yaml": { namespace: "inner", resources: ["a.yaml"] },
  });
  const overlay = (name, namespace, more) => ({
    [`${name}/kustomization.yaml`]: { namespace, resources: ["../base"], ...more },
  });
  const agent = base(workload("DaemonSet", podSpec({}, { hostPID: true }), { namespace: "own" }));
  const subjects = async (files, path = ".") =>
    (await check(files, path, ...BASELINE)).stdout.match(/DaemonSet [^:]*/g) ?? [];

  test("is that of each outermost overlay, which the error names", async () => {
    const files = {
      ...agent,
      ...overlay("prod", "shop"),
      ...overlay("system", "kube-system"),
      ...overlay("plain"),
    };
    expect(await subjects(files)).toEqual([
      "DaemonSet inner/web (overlay base)",
      "DaemonSet shop/web (overlay prod)",
    ]);
    expect(await subjects(files, "base/a.yaml")).toEqual(["DaemonSet inner/web (overlay base)"]);
  });

  test("may come from a component, and a circle of kustomizations ends", async () => {
    const part = { "part/kustomization.yaml": { kind: "Component", namespace: "kube-system" } };
    const circle = { "base/kustomization.yaml": { resources: ["a.yaml", "../base"] } };
    expect(
      await subjects({
        ...agent,
        ...circle,
        ...part,
        ...overlay("prod", undefined, { components: ["../part"] }),
      }),
    ).toEqual([]);
  });

  test("makes no object the rival of its own copy", async () => {
    const spec = { tls: [{}], rules: [{ host: "a.example" }] };
    const ingress = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { name: "a" }, spec };
    const files = { ...base(ingress), ...overlay("prod", "prod"), ...overlay("test", "test") };
    const flags = [".", "--validators=fieldgate/best-practices"];
    expect(await check(files, ...flags)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("2 objects checked"),
    });
    expect(
      (await check({ ...files, "other.yaml": { ...ingress, metadata: { name: "b" } } }, ...flags)).code,
    ).toBe(1);
  });
});

describe("Flux's variables", () => {
  const spec = object(
    { host: text({ pattern: "^[a-z.]+$" }), size: { type: "integer" }, other: { type: "integer" } },
    {
      "x-kubernetes-validations": [
        { rule: "!has(self.size) || self.size < 5" },
        { rule: "!has(self.other)" },
      ],
    },
  );
  const filesOf = (given, metadata) => ({
    "crd.yaml": crdOf("Pool", object({ spec })),
    "a.yaml": {
      apiVersion: "test.example/v1",
      kind: "Pool",
      metadata: { name: "a", ...metadata },
      spec: given,
    },
  });
  const disabled = { annotations: { "kustomize.toolkit.fluxcd.io/substitute": "disabled" } };

  test.each([
    ["an unknown one is counted", { host: `a.${variable("D")}`, size: variable("N") }, {}, [0, 2]],
    ["it hides no other fault", { size: variable("N"), other: 1 }, {}, [1, 1]],
    ["a given one is judged", { host: `a.${variable("D")}` }, { D: "A" }, [1, undefined]],
    ["a lone one becomes a number", { size: variable("N") }, { N: "4" }, [0, undefined]],
    ["a default is judged", { size: variable("N:=7") }, {}, [1, undefined]],
    ["a shell's default is not, with no sign of Flux", { host: variable("PORT:-80") }, {}, [0, 1]],
    ["a value wins over it", { size: variable("N:=7") }, { N: "1" }, [0, undefined]],
    ["an escaped one is text", { host: `$${variable("D")}` }, { D: "a" }, [1, undefined]],
    ["so is one that Flux leaves alone", { host: variable("D") }, { D: "a" }, [1, undefined], disabled],
  ])("%s", async (_, given, variables, expected, metadata) => {
    const { errors, unjudged } = await checked(filesOf(given, metadata), {
      paths: ["a.yaml"],
      crds: ["crd.yaml"],
      variables,
    });
    expect([errors, unjudged]).toEqual(expected);
  });

  test.each([
    [["--var=D=a=b"], '"a=b"'],
    [["--vars-from=vars.yaml"], '"Stored"'],
    [["--vars-from=vars.yaml", "--var=D=Given"], '"Given"'],
    [["--no-substitute"], "looks like a variable that has not been substituted"],
  ])("%j", async (flags, expected) => {
    const vars = { apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, data: { D: btoa("Stored") } };
    const result = await check(
      { ...filesOf({ host: variable("D") }), "vars.yaml": vars },
      "a.yaml",
      "--crds=crd.yaml",
      ...flags,
    );
    expect(result).toMatchObject({ code: 1, stdout: expect.stringContaining(expected) });
  });
});

test("a HelmRelease and an Application each get the command that would judge what they install", async () => {
  const named = (apiVersion, kind, spec) => ({
    apiVersion,
    kind,
    metadata: { name: "web", namespace: "shop" },
    spec,
  });
  const chart = {
    spec: { chart: "nginx", version: ">=1 <2", sourceRef: { kind: "HelmRepository", name: "web" } },
  };
  const { skipped } = await checked({
    "a.yaml": named("helm.toolkit.fluxcd.io/v2", "HelmRelease", { chart, values: { a: 1 } }),
    "b.yaml": named("source.toolkit.fluxcd.io/v1", "HelmRepository", { url: "https://charts.example" }),
    "c.yaml": named("argoproj.io/v1alpha1", "Application", {
      source: { repoURL: "ghcr.io/a", chart: "b; c", targetRevision: "1.0.0" },
    }),
  });
  expect(skipped).toEqual([
    expect.stringMatching(
      /^what HelmRelease shop\/web installs.* `helm template web nginx --repo '?https:\/\/charts.example'? --version '>=1 <2' --namespace shop --values <\(yq .*a.yaml'?\) \| fieldgate check -`$/,
    ),
    expect.stringContaining("`helm template web 'oci://ghcr.io/a/b; c' --version 1.0.0 | fieldgate check -`"),
  ]);
});

test("a CRD that cannot be read is named with its line, and a generateName names its object", async () => {
  const job = workload("Job", podSpec({}, { hostPID: true }), { name: undefined, generateName: "migrate-" });
  const files = { "crd.yaml": "kind: CustomResourceDefinition\nmetadata:\n\tname: a\n", "a.yaml": job };
  expect((await check(files, "a.yaml", "--crds=crd.yaml")).stderr).toMatch(/crd.yaml:3:1: Tabs/);
  expect((await check(files, "a.yaml", ...BASELINE)).stdout).toContain("error: Job migrate-*: ");
});
