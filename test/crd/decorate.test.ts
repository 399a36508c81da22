import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { cloudStackCrd, crdOf, object, recordCrd, specOf, tenantCrd } from "../support/crds.js";
import { fieldgate } from "../support/processes.js";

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
    "source-range-cidr stays out: spec.networkProfile.loadBalancerSourceRanges has no maxItems, so the rule's cost has no bound",
    "source-range-service-type is in the CRD",
    "source-range-host-bits stays out: a CRD cannot warn",
    "source-range-covered stays out: a CRD cannot warn",
    "",
  ]);
  const bounded = specOf((await decorate(tenantCrd({ maxItems: 16 }))).crd);
  expect(bounded.properties.networkProfile.properties.loadBalancerSourceRanges.items[CEL]).toMatchObject([
    { rule: "isCIDR(self)" },
  ]);
  expect((await decorate(cloudStackCrd({ maxItems: 50 }))).notes[1]).toContain("name has no maxLength");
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
  expect(spec[CEL].map(({ fieldPath }) => fieldPath)).toEqual([".rrdatasRefs", ".rrdatas", ".routingPolicy"]);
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

test.each([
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
