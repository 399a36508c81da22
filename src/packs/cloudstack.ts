// What the three validating webhooks of cluster-api-provider-cloudstack demand.
import {
  allOf,
  atLeastOneOf,
  defineValidator,
  type Field,
  immutable,
  isSet,
  must,
  not,
  type Rule,
  type Validator,
  when,
  z,
} from "../rules/authoring.js";
import { builtIn } from "./built-in/index.js";

const API = { group: "infrastructure.cluster.x-k8s.io", versions: ["v1beta3"], scope: "Namespaced" } as const;

const identifier = z.object({ id: z.string(), name: z.string() });

const machineSpec = z.object({
  offering: identifier,
  template: identifier,
  diskOffering: identifier.extend({
    customSizeInGB: z.int(),
    mountPath: z.string(),
    device: z.string(),
    filesystem: z.string(),
    label: z.string(),
  }),
  sshKey: z.string(),
  details: z.record(z.string(), z.string()),
  affinity: z.string(),
  affinityGroupIDs: z.array(z.string()),
});

/** The rules that a machine and a template of one share. */
function machineRules(machine: Field<z.infer<typeof machineSpec>>): Record<string, Rule> {
  const { offering, template, diskOffering, sshKey, affinity, details, affinityGroupIDs } = machine;
  const identifiers = [offering, template, diskOffering].flatMap(({ id, name }) => [id, name]);
  return {
    "offering-required": atLeastOneOf(offering.id, offering.name),
    "template-required": atLeastOneOf(template.id, template.name),
    "machine-immutable": immutable([...identifiers, sshKey, affinity, details, affinityGroupIDs]),
  };
}

export const cloudStackCluster: Validator = builtIn.cloudStackCluster;

export const cloudStackMachine: Validator = defineValidator({
  ...API,
  kind: "CloudStackMachine",
  resource: "cloudstackmachines",
  schema: z.object({ spec: machineSpec }),
  rules: ({ spec }) => {
    const { mountPath, device, filesystem, label, customSizeInGB } = spec.diskOffering;
    return {
      ...machineRules(spec),
      "disk-immutable": immutable([mountPath, device, filesystem, label]),
      "disk-size": must(not(customSizeInGB.below(0)), "must not be negative"),
    };
  },
});

export const cloudStackMachineTemplate: Validator = defineValidator({
  ...API,
  kind: "CloudStackMachineTemplate",
  resource: "cloudstackmachinetemplates",
  schema: z.object({ spec: z.object({ template: z.object({ spec: machineSpec }) }) }),
  rules: ({ spec }) => {
    const machine = spec.template.spec;
    const affinity = machine.affinity.orElse("").lowerCase();
    return {
      ...machineRules(machine),
      "affinity-value": must(
        affinity.in(["", "no", "pro", "anti"]),
        "must be unset, no, pro or anti, in any letter case",
      ),
      // With `pro` or `anti`, the controller makes an affinity group of its own.
      "affinity-groups": allOf("`affinityGroupIDs` may be set only while `affinity` is unset or `no`.", [
        when(
          not(affinity.in(["", "no"])),
          must(not(isSet(machine.affinityGroupIDs)), "remove it, or set affinity to no"),
        ),
      ]),
    };
  },
});
