import { cloudStack, domain, network, record, service, tenant } from "../../support/objects.js";

/** For each kind: an allowed object, and one that only fieldgate refuses, with the field and the rule. */
export const SPECIMENS = [
  {
    good: network({ type: "vpc" }),
    bad: network({ type: "vpc", vpcConfig: { autoCreateConfig: { privateCIDRs: ["10.0.0.0"] } } }),
    field: "spec.vpcConfig.autoCreateConfig.privateCIDRs[0]",
    rule: "network-cidr",
  },
  {
    good: tenant(["10.0.0.0/8"]),
    bad: tenant(["10.0.0.0/8", "nope"]),
    field: "spec.networkProfile.loadBalancerSourceRanges[1]",
    rule: "source-range-cidr",
  },
  {
    good: service(["10.0.0.0/8"]),
    bad: service(["010.0.0.0/8"]),
    field: "spec.loadBalancerSourceRanges[0]",
    rule: "source-range-cidr",
  },
  {
    good: cloudStack([domain("a")]),
    bad: cloudStack([domain("a"), domain("a")]),
    field: "spec.failureDomains[1].name",
    rule: "failure-domain-unique",
  },
  {
    good: record({ rrdatasRefs: [{ external: "192.0.2.1" }] }),
    bad: record({ rrdatasRefs: [{ external: "192.0.2.1", name: "a", kind: "ComputeAddress" }] }),
    field: "spec.rrdatasRefs[0].external",
    rule: "record-data-reference",
  },
].map((specimen) => ({ ...specimen, kind: specimen.good.kind }));
