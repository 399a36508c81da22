import { expect, test } from "vitest";
import { judge } from "../../src/index.js";
import * as pack from "../../src/packs/net-operator.js";
import { named, network } from "../support/objects.js";

const VPC = {
  apiVersion: "crd.nsx.vmware.com/v1alpha1",
  kind: "VPCNetworkConfiguration",
  metadata: { name: "vpc" },
};
const verdict = (object, ...objects) => judge(Object.values(pack), { object, objects });

test("a VPC has one owner, and the error names it", () => {
  expect(verdict(network({}, "vpc"), VPC, named(network({}, "vpc"), "first")).errors).toMatchObject([
    { rule: "adoption-unique", message: expect.stringContaining("NamespaceNetworkConfiguration first") },
  ]);
  expect(verdict(network({}), named(network({}), "first"))).toEqual({
    allowed: true,
    errors: [],
    warnings: [],
  });
});

test("a missing VPC only warns", () => {
  expect(verdict(network({}, "vpc"))).toMatchObject({
    allowed: true,
    warnings: [{ rule: "adoption-exists" }],
  });
  expect(verdict(network({}, "vpc"), VPC).warnings).toEqual([]);
});
