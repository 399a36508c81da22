// After `migrate --write`, kustomize must build the same records in their new form, or nothing is written.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { builtIn, upgradeLegacyFields } from "../../src/index.js";
import { folderWith, readText } from "../support/files.js";
import { record } from "../support/objects.js";
import { fieldgate, run } from "../support/processes.js";
import { binary } from "./support/api-server.js";

const target = { kind: "DNSRecordSet" };
const replacing = (path, value) => [{ op: "replace", path, value }];
const inFile = (patch, more) => ({
  "prod/p.yaml": patch,
  "prod/kustomization.yaml": { resources: ["../base"], patches: [{ path: "p.yaml", ...more }] },
});
const inKustomization = (more) => ({ "prod/kustomization.yaml": { resources: ["../base"], ...more } });
const refs = [{ external: "192.0.2.9" }];

async function migrated(overlay, paths = ["."]) {
  const cwd = folderWith({
    "base/kustomization.yaml": { resources: ["dns.yaml"] },
    "base/dns.yaml": record({ ttl: 1, rrdatas: ["192.0.2.1"] }),
    ...overlay,
  });
  mkdirSync(join(cwd, ".git"));
  const meaning = async () =>
    upgradeLegacyFields(
      builtIn.dnsRecordSet,
      parse((await run(binary("kubectl"), ["kustomize", "prod"], { cwd })).stdout),
    );
  const before = await meaning();
  const result = await fieldgate(["migrate", "--write", ...paths], { cwd });
  expect(await meaning()).toEqual(before);
  return { ...result, isWritten: readText(cwd, "base/dns.yaml").includes("rrdatasRefs") };
}

test.each([
  ["sets the list", inFile(record({ rrdatas: ["192.0.2.9"] }))],
  ["sets another field", inFile(replacing("/spec/ttl", 2), { target })],
  ["has been rewritten as the error advises", inFile(record({ rrdatas: null, rrdatasRefs: refs }))],
  ["removes both forms", inFile(record({ rrdatas: null, rrdatasRefs: null }))],
  ["is aimed at another kind", inFile(replacing("/spec/rrdatas", []), { target: { kind: "Other" } })],
])("a patch that %s is no obstacle", async (_, overlay) => {
  expect(await migrated(overlay)).toMatchObject({ code: 0, isWritten: true });
});

const copying = {
  source: { ...target, fieldPath: "spec.rrdatas.0" },
  targets: [{ select: target, fieldPaths: ["spec.name"], options: { create: true } }],
};

test.each([
  ["removes the list", inFile(record({ rrdatas: null })), "p.yaml"],
  ["empties the list", inFile(record({ rrdatas: [] })), "p.yaml"],
  ["removes the references", inFile(record({ rrdatasRefs: null })), "p.yaml"],
  ["names an item", inFile(replacing("/spec/rrdatas/0", "a"), { target }), "p.yaml"],
  [
    "has a target in place of its kind",
    inFile({ ...record({ rrdatas: ["a"] }), kind: "Any" }, { target }),
    "p.yaml",
  ],
  [
    "is in the kustomization",
    inKustomization({ patches: [{ patch: stringify(record({ rrdatas: ["a"] })) }] }),
    "kustomization.yaml",
  ],
  ["is a replacement", inKustomization({ replacements: [copying] }), "kustomization.yaml"],
  [
    "is in a component",
    {
      ...inKustomization({ components: ["c"] }),
      "prod/c/kustomization.yaml": {
        kind: "Component",
        apiVersion: "kustomize.config.k8s.io/v1alpha1",
        patches: [{ path: "p.yaml" }],
      },
      "prod/c/p.yaml": record({ rrdatas: null }),
    },
    "c/p.yaml",
  ],
  [
    "is in a folder of transformers",
    {
      ...inKustomization({ transformers: ["t"] }),
      "prod/t/kustomization.yaml": { resources: ["p.yaml"] },
      "prod/t/p.yaml": {
        apiVersion: "builtin",
        kind: "PatchTransformer",
        metadata: { name: "t" },
        target,
        path: "ops.yaml",
      },
      "prod/ops.yaml": replacing("/spec/rrdatas", ["a"]),
    },
    "ops.yaml",
  ],
  [
    "is a place for variables",
    {
      ...inKustomization({ configurations: ["c.yaml"] }),
      "prod/c.yaml": { varReference: [{ ...target, path: "spec/rrdatas" }] },
    },
    "c.yaml",
  ],
  [
    "Flux holds",
    {
      ...inKustomization({}),
      "prod/flux.yaml": {
        apiVersion: "kustomize.toolkit.fluxcd.io/v1",
        kind: "Kustomization",
        spec: { patches: [{ patch: stringify(replacing("/spec/rrdatas/0", "a")) }] },
      },
    },
    "flux.yaml",
  ],
  ["is outside the paths", inFile(record({ rrdatas: ["a"] })), "p.yaml", ["base"]],
  ["is excluded", inFile(record({ rrdatas: ["a"] })), "p.yaml", [".", "--exclude=prod"]],
  ["has its base outside the paths", inFile(record({ rrdatas: ["a"] })), "p.yaml", ["prod"]],
])("a patch that %s is named, and nothing is written", async (_, overlay, file, paths) => {
  expect(await migrated(overlay, paths)).toMatchObject({
    code: 2,
    isWritten: false,
    stderr: expect.stringContaining(`prod/${file}: a patch is in the way`),
  });
});
