import { expect, test } from "vitest";
import { creates, findings, updates } from "../../support/findings.js";
import { tenant } from "../../support/objects.js";

const R = "spec.networkProfile.loadBalancerSourceRanges";
const [a, b] = ["10.0.0.0/8", "11.0.0.0/8"];

creates([
  ...[undefined, null, "", [], {}].map((unset) => [
    `${JSON.stringify(unset)} is not set`,
    tenant(unset, "ClusterIP"),
    [],
  ]),
  ["no spec", { ...tenant(), spec: undefined }, []],
  [
    "empty, null and padded entries",
    tenant([a, "", null, ` ${b}`]),
    [1, 2, 3].map((at) => `source-range-cidr ${R}[${at}] Invalid`),
  ],
  ["no service type", tenant([a], null), [`source-range-service-type ${R} Forbidden`]],
  [
    "a mistyped entry hides nothing else",
    tenant([5, "x"], "NodePort"),
    [
      `field-type ${R}[0] TypeInvalid`,
      `source-range-cidr ${R}[1] Invalid`,
      `source-range-service-type ${R} Forbidden`,
    ],
  ],
  ["a mistyped list", tenant(a, "NodePort"), [`field-type ${R} TypeInvalid`]],
  ["a mistyped spec is reported once", { ...tenant(), spec: [1] }, ["field-type spec TypeInvalid"]],
  ["host bits", tenant(["192.168.1.5/24"]), [`warned: source-range-host-bits ${R}[0] Invalid`]],
  [
    "inside and repeated",
    tenant(["10.1.0.0/16", a, a, "::/0"]),
    [0, 2].map((at) => `warned: source-range-covered ${R}[${at}] Invalid`),
  ],
]);

updates([
  [
    "a bad entry moves and repeats",
    tenant(["x"]),
    tenant([a, "x", "x"]),
    [1, 2].map((at) => `forgiven: source-range-cidr ${R}[${at}] Invalid`),
  ],
  ["another bad entry in its place", tenant(["x"]), tenant(["y"]), [`source-range-cidr ${R}[0] Invalid`]],
  [
    "misplaced ranges reordered",
    tenant([a, b], "NodePort"),
    tenant([b, a], "NodePort"),
    [`forgiven: source-range-service-type ${R} Forbidden`],
  ],
  [
    "misplaced ranges extended",
    tenant([a], "NodePort"),
    tenant([a, b], "NodePort"),
    [`source-range-service-type ${R} Forbidden`],
  ],
  [
    "a wrong type kept",
    tenant([{ a: 1, b: 2 }]),
    tenant([a, { b: 2, a: 1 }]),
    [`forgiven: field-type ${R}[1] TypeInvalid`],
  ],
  ["a wrong type changed", tenant([5]), tenant([6]), [`field-type ${R}[0] TypeInvalid`]],
  ["advice is given again", tenant([a, a]), tenant([a, a]), [`warned: source-range-covered ${R}[1] Invalid`]],
]);

test("the warnings say what to write, and what covers an entry", () => {
  expect(findings(tenant(["192.168.1.5/24", "0.0.0.0/0"])).map(({ error }) => error.detail)).toEqual([
    "has host bits: write 192.168.1.0/24 for the network or 192.168.1.5/32 for the host",
    "has no effect: 0.0.0.0/0 covers it",
  ]);
});
