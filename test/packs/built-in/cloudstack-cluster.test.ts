import { creates, updates } from "../../support/findings.js";
import { cloudStack, domain } from "../../support/objects.js";

const F = "spec.failureDomains";
const E = "spec.controlPlaneEndpoint";
const of = (...domains) => cloudStack(domains);
const at = (host, port) => cloudStack([domain("a")], { host, port });
const inNetwork = (network) => domain("a", { zone: { network } });
const account = (name, value) => domain(name, { account: value });

creates([
  ["a filled endpoint", at("host", 6443), []],
  [
    "v1beta2",
    { ...of(), apiVersion: "infrastructure.cluster.x-k8s.io/v1beta2" },
    [`failure-domains-required ${F} Required`],
  ],
  ["a network by id", of(inNetwork({ id: "1" })), []],
  [
    "names",
    of(domain("A"), domain(""), domain(undefined)),
    [
      `failure-domain-name ${F}[0].name Invalid`,
      `failure-domain-name ${F}[1].name Required`,
      `failure-domain-name ${F}[2].name Required`,
    ],
  ],
  [
    "names that Object has",
    of(domain("constructor"), domain("b"), domain("constructor")),
    [`failure-domain-unique ${F}[2].name Duplicate`],
  ],
  [
    "an empty domain",
    of({}),
    [
      `failure-domain-name ${F}[0].name Required`,
      `failure-domain-network ${F}[0].zone.network Required`,
      `failure-domain-endpoint ${F}[0].acsEndpoint.name Required`,
      `failure-domain-endpoint ${F}[0].acsEndpoint.namespace Required`,
    ],
  ],
  [
    "wrong types are reported once",
    of("a", domain("b", { zone: 1 }), domain("b")),
    [
      `field-type ${F}[0] TypeInvalid`,
      `field-type ${F}[1].zone TypeInvalid`,
      `failure-domain-unique ${F}[2].name Duplicate`,
    ],
  ],
  ["a fractional port", at("", 1.5), [`field-type ${E}.port TypeInvalid`]],
]);

const changedEverywhere = {
  name: "a",
  account: "x",
  domain: "x",
  acsEndpoint: { name: "x", namespace: "x" },
  zone: { name: "x", id: "x", network: { name: "x", id: "x", type: "x" } },
};
const FIXED = [
  "account",
  "domain",
  "acsEndpoint.name",
  "acsEndpoint.namespace",
  "zone.name",
  "zone.id",
  "zone.network.name",
  "zone.network.id",
  "zone.network.type",
];

updates([
  [
    "added, removed, reordered, and a free field",
    of(domain("a"), domain("b")),
    of(domain("c"), domain("b", { project: "p" })),
    [],
  ],
  [
    "each fixed field",
    of(domain("a")),
    of(domain("b"), changedEverywhere),
    FIXED.map((field) => `failure-domain-immutable ${F}[1].${field} Forbidden`),
  ],
  ["empty for absent", of(domain("a")), of(account("a", "")), []],
  [
    "an added domain is judged",
    of(domain("a")),
    of(domain("a"), domain("B")),
    [`failure-domain-name ${F}[1].name Invalid`],
  ],
  ["all replaced", of(domain("a")), of(domain("b")), [`failure-domain-kept ${F} Forbidden`]],
  [
    "all removed",
    of(domain("a")),
    of(),
    [`failure-domains-required ${F} Required`, `failure-domain-kept ${F} Forbidden`],
  ],
  ["a nameless domain named", of(domain()), of(domain("a")), []],
  [
    "a nameless domain kept",
    of(domain()),
    of(domain("a"), domain(undefined, { project: "p" })),
    [`forgiven: failure-domain-name ${F}[1].name Required`],
  ],
  [
    "a nameless domain changed",
    of(domain()),
    of(account(undefined, "x")),
    [`failure-domain-name ${F}[0].name Required`],
  ],
  ["a missing network filled in", of(inNetwork({})), of(inNetwork({ name: "n", id: "1" })), []],
  [
    "an id added to a named network",
    of(inNetwork({ name: "n" })),
    of(inNetwork({ name: "n", id: "1" })),
    [`failure-domain-immutable ${F}[0].zone.network.id Forbidden`],
  ],
  [
    "half an endpoint filled in",
    of(domain("a", { acsEndpoint: {} })),
    of(domain("a", { acsEndpoint: { name: "n" } })),
    [`forgiven: failure-domain-endpoint ${F}[0].acsEndpoint.namespace Required`],
  ],
  [
    "an old fault in a new domain",
    of(inNetwork({})),
    of(inNetwork({}), { ...inNetwork({}), name: "b" }),
    [
      `forgiven: failure-domain-network ${F}[0].zone.network Required`,
      `failure-domain-network ${F}[1].zone.network Required`,
    ],
  ],
  ["either namesake may stay", of(account("a", "1"), account("a", "2")), of(account("a", "2")), []],
  [
    "the second namesake filled in",
    of(account("a", "1"), domain("a", { acsEndpoint: null })),
    of(domain("a")),
    [],
  ],
  [
    "duplicates up to the old count",
    of(domain("a"), domain("a")),
    of(domain("a"), domain("a"), domain("a")),
    [
      `forgiven: failure-domain-unique ${F}[1].name Duplicate`,
      `failure-domain-unique ${F}[2].name Duplicate`,
    ],
  ],
  ["a wrong type corrected", of(account("a", 5)), of(account("a", "5")), []],
  [
    "a wrong type brought in",
    of(account("a", "5")),
    of(account("a", 5)),
    [`field-type ${F}[0].account TypeInvalid`],
  ],
  ["the endpoint is set once", at("", 6443), at("host", 443), []],
  [
    "ports that are one Unicode character",
    at("h", 55296),
    at("h", 55297),
    [`endpoint-immutable ${E}.port Forbidden`],
  ],
  [
    "the endpoint removed",
    at("h", 1),
    cloudStack([domain("a")], null),
    [`endpoint-immutable ${E}.host Forbidden`, `endpoint-immutable ${E}.port Forbidden`],
  ],
]);
