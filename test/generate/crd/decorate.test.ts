import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import {
  array,
  cloudStackCrd,
  crdOf,
  object,
  recordCrd,
  specOf,
  tenantCrd,
  text,
} from "../../support/crds.js";
import { folderWith, validatorsModule } from "../../support/files.js";
import { fieldgate } from "../../support/processes.js";

const CEL = "x-kubernetes-validations";
const yaml = (crd) => stringify(crd, { aliasDuplicateObjects: false });
const command = (input, ...args) => fieldgate(["crd", "decorate", "-", ...args], { input });

/** Also asserts that a second run changes no byte. */
async function decorate(crd, ...args) {
  const { code, stdout, stderr } = await command(yaml(crd), ...args);
  expect([code, (await command(stdout, ...args)).stdout]).toEqual([0, stdout]);
  return { crd: parse(stdout), notes: stderr.replace(/^\S+ \S+: /gm, "").split("\n") };
}

test("the README's example gains both denying rules", async () => {
  const { code, stdout } = await fieldgate(["crd", "decorate", "examples/decorate/tenantcontrolplane.yaml"]);
  expect(code).toBe(0);
  expect(stdout).toContain("[source-range-cidr]");
  expect(stdout).toContain("[source-range-service-type]");
});

test("a list's items get a rule only when the list has a bound", async () => {
  expect((await decorate(tenantCrd())).notes).toEqual([
    "source-range-cidr stays out: the API server would estimate too high a cost for it; it fits with maxItems: 97087 on spec.networkProfile.loadBalancerSourceRanges, and maxLength: 253 on spec.networkProfile.loadBalancerSourceRanges[*]",
    "source-range-service-type is in the CRD",
    "source-range-host-bits stays out: a CRD cannot warn",
    "source-range-covered stays out: a CRD cannot warn",
    "the result needs Kubernetes 1.33 or later",
    "",
  ]);
  const bounded = specOf((await decorate(tenantCrd({ maxItems: 16 }))).crd);
  expect(bounded.properties.networkProfile.properties.loadBalancerSourceRanges.items[CEL]).toMatchObject([
    { rule: "isCIDR(self)" },
  ]);
  expect((await decorate(cloudStackCrd({ maxItems: 50 }))).notes[1]).toMatch(
    /fits with maxLength: \d+ on spec.failureDomains\[\*\].name$/,
  );
});

test("annotations stay out, and so does a field that the CRD lacks", async () => {
  const crd = crdOf("NamespaceNetworkConfiguration", object({ spec: object({}) }), {
    group: "netoperator.vmware.com",
    version: "v1alpha1",
  });
  const result = await decorate(crd);
  expect(result.crd).toEqual(crd);
  expect(result.notes[0]).toBe("adoption-name stays out: annotations and labels are invisible to CRD rules");
  expect(result.notes[4]).toContain("network-cidr stays out: the CRD has no spec.vpcConfig");
});

test("the legacy field comes back, and references get their kind", async () => {
  const { properties, ...spec } = specOf(
    (await decorate(recordCrd({ required: ["rrdatasRefs"], oneOf: [{ required: ["rrdatasRefs"] }] }))).crd,
  );
  expect(properties.rrdatas).toEqual({
    type: "array",
    items: { type: "string" },
    description: expect.stringMatching(/^DEPRECATED/),
  });
  expect(properties.routingPolicy.properties.geo.items.properties.rrdatasRefs.items.properties.kind).toEqual({
    type: "string",
    enum: ["ComputeAddress", ""],
  });
  expect(spec).toMatchObject({
    required: [],
    oneOf: [{ required: ["rrdatasRefs"] }, { required: ["rrdatas"] }],
  });
  expect(spec[CEL].map(({ fieldPath }) => fieldPath)).toEqual([".rrdatas", ".routingPolicy"]);
});

test("our earlier entries are brought up to date, and others' are left alone", async () => {
  const crd = tenantCrd();
  const theirs = { rule: "true", message: "theirs" };
  specOf(crd)[CEL] = [{ rule: "stale", message: "old [source-range-service-type]" }, theirs];
  const updated = (await decorate(crd)).crd;
  expect(specOf(updated)[CEL]).toEqual([
    expect.objectContaining({ rule: expect.stringContaining("LoadBalancer") }),
    theirs,
  ]);
  expect(specOf((await decorate(updated, "--mode=warn")).crd)[CEL]).toEqual([theirs]);
});

test("a rule that an object with no spec breaks sits on the root", async () => {
  const { openAPIV3Schema } = (await decorate(recordCrd())).crd.spec.versions[0].schema;
  expect(openAPIV3Schema[CEL]).toMatchObject([
    { fieldPath: ".spec.rrdatasRefs", reason: "FieldValueRequired" },
  ]);
});

describe("what an earlier run wrote is taken back", () => {
  const withRules = (rules) =>
    `--validators=${validatorsModule(`export default f.defineValidator({
      group: "test.example", versions: ["v1"], kind: "Thing", resource: "things",
      schema: z.object({ spec: z.object({ tier: z.string(), tiers: z.array(z.string()) }) }),
      rules: ({ spec }) => (${rules}) });`)}`;
  const allowing = (...values) => withRules(`{ tier: f.oneOf(spec.tier, ${JSON.stringify(values)}) }`);
  const thingCrd = (tier) =>
    crdOf("Thing", object({ spec: object({ tier: text(tier), tiers: array(text()) }) }));
  const enumOf = ({ crd }) => specOf(crd).properties.tier.enum;

  test("an enum is widened, and removed with its rule", async () => {
    const narrow = await decorate(thingCrd(), allowing("a"));
    const wide = await decorate(narrow.crd, allowing("a", "b"));
    expect([enumOf(narrow), enumOf(wide)]).toEqual([
      ["a", ""],
      ["a", "b", ""],
    ]);
    expect((await decorate(wide.crd, allowing("a"), "--mode=warn")).crd).toEqual(thingCrd());
  });

  test("the CRD's own enum comes back, and is never widened", async () => {
    const own = thingCrd({ enum: ["a", "b"] });
    const narrow = await decorate(own, allowing("a"));
    const wide = await decorate(narrow.crd, allowing("a", "b", "c"));
    expect([enumOf(narrow), wide.crd]).toEqual([["a"], own]);
    expect(wide.notes[0]).toBe('tier allows "c", which the CRD\'s own enum for spec.tier refuses');
  });

  test("an enum that someone changed since is theirs", async () => {
    const { crd } = await decorate(thingCrd(), allowing("a"));
    specOf(crd).properties.tier.enum = ["a", "z"];
    expect(enumOf(await decorate(crd, allowing("a"), "--mode=warn"))).toEqual(["a", "z"]);
  });

  test("an enum can be widened after a merge has carried it over", async () => {
    const folder = folderWith({
      existing: yaml((await decorate(thingCrd(), allowing("a"))).crd),
      generated: yaml(thingCrd()),
    });
    const { stdout } = await fieldgate(["crd", "merge", join(folder, "existing"), join(folder, "generated")]);
    expect(enumOf(await decorate(parse(stdout), allowing("a", "b")))).toEqual(["a", "b", ""]);
  });

  test("the entry of a rule that was renamed goes", async () => {
    const named = (id) => withRules(`{ ${id}: f.must(f.not(spec.tier.eq("a")), "m") }`);
    const { crd } = await decorate((await decorate(thingCrd(), named("first"))).crd, named("second"));
    expect(specOf(crd)[CEL].map(({ message }) => message)).toEqual(["m [second]"]);
  });
});

test.each([
  [
    yaml({ ...tenantCrd(), metadata: { name: "a", annotations: { "fieldgate/decorated": "{" } } }),
    [],
    "is not as crd decorate wrote it",
  ],
  [yaml(crdOf("Thing")), [], "no CRD with a validator, only things.test.example"],
  ["a: 1", [], "holds no CustomResourceDefinition"],
  [yaml(tenantCrd()), ["--write"], "--write needs a file"],
])("bad input is refused: %#", async (input, args, message) => {
  expect(await command(input, ...args)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("two fields that print alike each get their own enum, and get it taken back", async () => {
  const flags = (rules) => [
    "--no-built-in",
    `--validators=${validatorsModule(`export default f.defineValidator({
      group: "test.example", versions: ["v1"], kind: "Thing", resource: "things",
      schema: z.object({ spec: z.object({ "a.b": z.int(), a: z.object({ b: z.int() }) }) }), rules: ({ spec }) => (${rules}) });`)}`,
  ];
  const properties = {
    "a.b": { type: "integer", enum: [1, 5] },
    a: object({ b: { type: "integer", enum: [2, 6] } }),
  };
  const plain = crdOf("Thing", object({ spec: object(properties) }));
  const { crd } = await decorate(
    plain,
    ...flags('{ one: f.oneOf(spec["a.b"], [1]), other: f.oneOf(spec.a.b, [2]) }'),
  );
  expect(specOf(crd).properties).toMatchObject({
    "a.b": { enum: [1] },
    a: { properties: { b: { enum: [2] } } },
  });
  const restored = await decorate(crd, ...flags("{ advice: f.warning(f.required(spec.a)) }"));
  expect(specOf(restored.crd).properties).toEqual(properties);
});

test("a rule that fits only by the maxLength of an int-or-string needs Kubernetes 1.34", async () => {
  const module = validatorsModule(`export default f.defineValidator({
    group: "test.example", versions: ["v1"], kind: "Thing", resource: "things",
    schema: z.object({ spec: z.object({ sizes: z.array(z.union([z.string(), z.int()])) }) }),
    rules: ({ spec }) => ({ small: f.must(f.quantity(f.each(spec.sizes)).atMost("1Gi"), "is too large") }) });`);
  const sizes = array({ "x-kubernetes-int-or-string": true, maxLength: 20 }, { maxItems: 100 });
  const { stderr } = await command(
    yaml(crdOf("Thing", object({ spec: object({ sizes }) }))),
    `--validators=${module}`,
  );
  expect(stderr).toMatch(/small is in the CRD\n.*needs Kubernetes 1.34/);
});
