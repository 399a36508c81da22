import { expect, test } from "vitest";
import { creates, findings, updates } from "../../support/findings.js";
import { ADOPTION, network } from "../../support/objects.js";

const A = `metadata.annotations[${ADOPTION}]`;
const T = "spec.nsxTier1Config";
const vpc = { type: "vpc" };
const tier1 = (namespaceCIDRs, ingressCIDRs, egressCIDRs) =>
  network({ nsxTier1Config: { namespaceCIDRs, ingressCIDRs, egressCIDRs } });

creates([
  ["no spec", network(undefined, "vpc-a"), []],
  ["a long label", network(vpc, "a".repeat(253)), []],
  ["too long a name", network(vpc, "a".repeat(254)), [`adoption-name ${A} Invalid`]],
  ["an empty annotation is set", network(vpc, ""), [`adoption-name ${A} Invalid`]],
  ["an empty type is not set", network({ type: "" }, "a"), []],
  [
    "both at once",
    network({ type: "nsx-tier1" }, "a_b"),
    [`adoption-name ${A} Invalid`, `adoption-provider ${A} Forbidden`],
  ],
  [
    "a mistyped type skips only its readers",
    network({ type: 1 }, "-"),
    ["field-type spec.type TypeInvalid", `adoption-name ${A} Invalid`],
  ],
  ["other annotations are unknown", { ...network(vpc), metadata: { annotations: { other: 5 } } }, []],
  [
    "every list",
    network({
      vpcConfig: { autoCreateConfig: { privateCIDRs: ["10.0.0.0/8", "x"] } },
      nsxTier1Config: { namespaceCIDRs: [""], ingressCIDRs: ["x"], egressCIDRs: ["x"] },
    }),
    [
      "network-cidr spec.vpcConfig.autoCreateConfig.privateCIDRs[1] Invalid",
      `network-cidr ${T}.namespaceCIDRs[0] Invalid`,
      `network-cidr ${T}.ingressCIDRs[0] Invalid`,
      `network-cidr ${T}.egressCIDRs[0] Invalid`,
    ],
  ],
  ["overlaps within a list or across families", tier1(["0.0.0.0/0", "10.0.0.0/8"], ["::/0"]), []],
  [
    "overlaps either way round",
    tier1(["10.1.0.0/16"], ["11.0.0.0/8", "10.0.0.0/8"], ["11.2.3.0/24"]),
    [`network-overlap ${T}.ingressCIDRs[1] Invalid`, `network-overlap ${T}.egressCIDRs[0] Invalid`],
  ],
]);

const overlapping = tier1(["10.1.0.0/16", "10.2.0.0/16"], ["10.0.0.0/8"]);

updates([
  ["changed", network(vpc, "a"), network(vpc, "b"), [`adoption-immutable ${A} Forbidden`]],
  ["removed", network(undefined, "a"), network(), [`adoption-immutable ${A} Forbidden`]],
  ["a bad name corrected", network(vpc, "A"), network(vpc, "a"), []],
  ["a misplaced name removed", network({ type: "nsx-tier1" }, "a"), network({ type: "nsx-tier1" }), []],
  ["added", network(vpc), network(vpc, "a"), [`warned: adoption-late ${A} Forbidden`]],
  [
    "a misplaced name kept",
    network({ type: "x" }, "a"),
    network({ type: "x" }, "a"),
    [`forgiven: adoption-provider ${A} Forbidden`],
  ],
  [
    "the other field of it changed",
    network({ type: "x" }, "a"),
    network({ type: "y" }, "a"),
    [`adoption-provider ${A} Forbidden`],
  ],
  [
    "one of two overlaps gone",
    overlapping,
    tier1(["12.0.0.0/8", "10.2.0.0/16"], ["10.0.0.0/8"]),
    [`forgiven: network-overlap ${T}.ingressCIDRs[0] Invalid`],
  ],
  [
    "one more overlap",
    overlapping,
    tier1(["10.1.0.0/16", "10.3.0.0/16"], ["10.0.0.0/8"]),
    [`network-overlap ${T}.ingressCIDRs[0] Invalid`],
  ],
  [
    "an overlap moved to another list",
    overlapping,
    tier1(["10.1.0.0/16"], [], ["10.0.0.0/8"]),
    [`network-overlap ${T}.egressCIDRs[0] Invalid`],
  ],
  [
    "a bad entry moved to another list",
    tier1(["x"]),
    tier1([], ["x"]),
    [`network-cidr ${T}.ingressCIDRs[0] Invalid`],
  ],
]);

test("the message gives the whole value to put back", () => {
  const name = "a".repeat(253);
  expect(findings(network(vpc), network(vpc, name))[0].error.detail).toContain(`put back "${name}"`);
});
