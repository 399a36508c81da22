import { expect, test } from "vitest";
import { checked } from "../support/checking.js";
import { array, crdOf, object, text } from "../support/crds.js";
import { tenant } from "../support/objects.js";
import { thing } from "../support/things.js";

const serviceType = text({ enum: ["ClusterIP", "LoadBalancer"], default: "LoadBalancer" });
const spec = object(
  {
    controlPlane: object({ service: object({ serviceType }) }),
    networkProfile: object({ loadBalancerSourceRanges: array(text()) }),
  },
  { "x-kubernetes-validations": [{ rule: "true" }] },
);
const CRDS = {
  "crds/a.yaml": crdOf("TenantControlPlane", object({ spec }), {
    group: "kamaji.clastix.io",
    version: "v1alpha1",
  }),
  "crds/b.yaml": crdOf("Thing", object({ spec: object({ size: { type: "integer", maximum: 3 } }) })),
};
const withCrds = (files, options) =>
  checked({ ...CRDS, ...files }, { paths: ["a.yaml"], crds: ["crds"], ...options });

test("a default spares a false denial, and the CEL is run", async () => {
  const files = { "a.yaml": tenant(["10.0.0.0/8"], null) };
  expect((await withCrds(files, { crds: [] })).code).toBe(1);
  expect(await withCrds(files)).toMatchObject({
    code: 0,
    checked: 1,
    skipped: [],
  });
});

test.each([
  [tenant([], "Banana"), "crd-schema", 'serviceType: Unsupported value: "Banana"'],
  [thing({ sise: 1 }, { name: "a" }), "crd-unknown-field", 'unknown field "spec.sise"'],
  [
    { ...thing({}), apiVersion: "test.example/v2" },
    "crd-schema",
    'apiVersion: Unsupported value: "test.example/v2"',
  ],
  [thing({ size: "$(SIZE)" }, { name: "a" }), "crd-schema", "looks like a variable"],
])("%j is refused by %s, with or without a validator", async (manifest, rule, message) => {
  expect(await withCrds({ "a.yaml": manifest })).toMatchObject({
    code: 1,
    checked: 1,
    found: [`a.yaml ${rule}`],
    messages: [expect.stringContaining(message)],
  });
});

test("an old violation is forgiven", async () => {
  const large = thing({ size: 4 }, { name: "a" });
  expect(await withCrds({ "a.yaml": large, "old.yaml": large }, { old: ["old.yaml"] })).toMatchObject({
    code: 0,
    warnings: 1,
    updates: 1,
  });
});

test("two different CRDs of a kind, or none at all, are never clean", async () => {
  const files = { "a.yaml": thing({}), "crds/c.yaml": crdOf("Thing") };
  expect((await withCrds(files)).problems).toMatchObject([
    { message: expect.stringContaining("two different CRDs") },
  ]);
  await expect(withCrds(files, { crds: ["a.yaml"] })).rejects.toThrow("no CustomResourceDefinition");
});
