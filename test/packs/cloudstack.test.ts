import { describe, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { builtIn } from "../../src/index.js";
import * as pack from "../../src/packs/cloudstack.js";
import { creates, updates } from "../support/findings.js";

const options = { registry: new Registry(Object.values(pack)) };

const objectOf = (kind, spec) => ({
  apiVersion: "infrastructure.cluster.x-k8s.io/v1beta3",
  kind,
  metadata: { name: "a" },
  spec,
});
const specWith = (more) => ({ offering: { name: "small" }, template: { id: "1" }, ...more });
const machine = (more) => objectOf("CloudStackMachine", specWith(more));
const template = (more) => objectOf("CloudStackMachineTemplate", { template: { spec: specWith(more) } });
const disk = (diskOffering) => ({ diskOffering });

test("the pack holds the built-in validator of CloudStackCluster", () => {
  expect(Object.values(pack)).toContain(builtIn.cloudStackCluster);
});

describe.each([
  ["a machine", machine, "spec"],
  ["a template", template, "spec.template.spec"],
])("%s", (_, make, at) => {
  creates(
    [
      ["an offering by name and a template by id", make(), []],
      ["the other way round", make({ offering: { id: "1" }, template: { name: "a" } }), []],
      ["no offering", make({ offering: { name: "" } }), [`offering-required ${at}.offering Required`]],
      ["no template", make({ template: undefined }), [`template-required ${at}.template Required`]],
    ],
    options,
  );

  const change = (field, before, after) => [
    field,
    make(before),
    make(after),
    [`machine-immutable ${at}.${field} Forbidden`],
  ];
  updates(
    [
      change("offering.name", {}, { offering: { name: "large" } }),
      change("offering.id", {}, { offering: { name: "small", id: "1" } }),
      change("template.id", {}, { template: { id: "2" } }),
      change("template.name", {}, { template: { id: "1", name: "a" } }),
      change("diskOffering.id", {}, disk({ id: "1" })),
      change("diskOffering.name", disk({ name: "a" }), {}),
      change("sshKey", {}, { sshKey: "a" }),
      change("affinity", { affinity: "pro" }, { affinity: "anti" }),
      change("details", { details: { a: "1" } }, { details: { a: "2" } }),
      change("details", { details: { a: "1" } }, { details: { a: "1", b: "" } }),
      change("affinityGroupIDs", { affinityGroupIDs: ["a", "b"] }, { affinityGroupIDs: ["b", "a"] }),
      [
        "a controller writes empty values and its own fields",
        make(),
        make({ sshKey: "", details: {}, providerID: "a", ...disk({ mountPath: "" }) }),
        [],
      ],
      [
        "the disk's size may change",
        make(disk({ customSizeInGB: 1 })),
        make(disk({ customSizeInGB: 2 })),
        [],
      ],
      [
        "a stored fault is forgiven",
        make({ offering: {} }),
        make({ offering: {}, providerID: "a" }),
        [`forgiven: offering-required ${at}.offering Required`],
      ],
    ],
    options,
  );
});

describe("the disk", () => {
  creates(
    [
      ["a size of 0", machine(disk({ customSizeInGB: 0 })), []],
      [
        "a negative size",
        machine(disk({ customSizeInGB: -1 })),
        ["disk-size spec.diskOffering.customSizeInGB Invalid"],
      ],
      ["a negative size in a template", template(disk({ customSizeInGB: -1 })), []],
    ],
    options,
  );
  updates(
    ["mountPath", "device", "filesystem", "label"].flatMap((name) => {
      const [before, after] = [disk({ [name]: "a" }), disk({ [name]: "b" })];
      return [
        [
          `${name} of a machine`,
          machine(before),
          machine(after),
          [`disk-immutable spec.diskOffering.${name} Forbidden`],
        ],
        [`${name} of a template`, template(before), template(after), []],
      ];
    }),
    options,
  );
});

describe("affinity", () => {
  const withGroups = (affinity) => ({ affinity, affinityGroupIDs: ["a"] });
  creates(
    [
      ...["", "no", "Pro", "ANTI"].map((affinity) => [
        `"${affinity}"`,
        template({ affinity, affinityGroupIDs: [] }),
        [],
      ]),
      [
        "another word",
        template({ affinity: "soft" }),
        ["affinity-value spec.template.spec.affinity NotSupported"],
      ],
      ...[undefined, "", "No"].map((affinity) => [
        `groups with "${affinity}"`,
        template(withGroups(affinity)),
        [],
      ]),
      [
        "groups with pro",
        template(withGroups("pro")),
        ["affinity-groups spec.template.spec.affinityGroupIDs Forbidden"],
      ],
      ["a machine is free", machine(withGroups("soft")), []],
    ],
    options,
  );
});
