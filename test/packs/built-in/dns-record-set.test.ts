import { expect, test } from "vitest";
import { creates, findings, updates } from "../../support/findings.js";
import { record } from "../../support/objects.js";

const external = { external: "192.0.2.1" };
const legacy = "warned: record-data-legacy spec.rrdatas Forbidden";
const refs = (...rrdatasRefs) => record({ rrdatasRefs });
const twoSources = (...wrr) => record({ rrdatasRefs: [external], routingPolicy: { wrr } });
const P = "spec.routingPolicy";

creates([
  [
    "only empty sources",
    record({ rrdatas: [], rrdatasRefs: null, routingPolicy: {} }),
    ["record-data-exactly-one spec.rrdatasRefs Required"],
  ],
  ["a policy of unknown fields is set", record({ routingPolicy: { healthCheckRef: { name: "a" } } }), []],
  ["the legacy field", record({ rrdatas: [""], rrdatasRefs: [] }), [legacy]],
  [
    "all three",
    record({ rrdatas: ["a"], rrdatasRefs: [external], routingPolicy: { geo: [{}] } }),
    ["record-data-exactly-one spec.rrdatas Forbidden", `record-data-exactly-one ${P} Forbidden`, legacy],
  ],
  [
    "each fault of a reference",
    refs({ name: "a", kind: "Other" }, { ...external, namespace: "n" }, { namespace: "n" }),
    [
      "record-data-reference spec.rrdatasRefs[0].kind NotSupported",
      "record-data-reference spec.rrdatasRefs[1].external Forbidden",
      "record-data-reference spec.rrdatasRefs[2] Required",
    ],
  ],
  [
    "kind and name go together",
    refs({ name: "a" }, { ...external, kind: "ComputeAddress" }, { name: "a", kind: "ComputeAddress" }),
    [
      "warned: record-data-reference-kind spec.rrdatasRefs[0].kind Required",
      "warned: record-data-reference-kind spec.rrdatasRefs[1].kind Forbidden",
    ],
  ],
  [
    "references in policies",
    record({
      routingPolicy: {
        geo: [{}, { rrdatasRefs: [external, {}] }],
        wrr: [{ rrdatasRefs: [{}] }],
        primaryBackup: { backupGeo: [{ rrdatasRefs: [{}] }] },
      },
    }),
    ["geo[1].rrdatasRefs[1]", "wrr[0].rrdatasRefs[0]", "primaryBackup.backupGeo[0].rrdatasRefs[0]"].map(
      (path) => `record-data-reference ${P}.${path} Required`,
    ),
  ],
]);

updates([
  [
    "a good reference beside a bad one, in a moved item",
    record({ routingPolicy: { geo: [{ rrdatasRefs: [{}] }] } }),
    record({ routingPolicy: { geo: [{}, { rrdatasRefs: [external, {}] }] } }),
    [`forgiven: record-data-reference ${P}.geo[1].rrdatasRefs[1] Required`],
  ],
  [
    "a bad reference edited",
    refs({ name: "a", kind: "X" }),
    refs({ name: "b", kind: "X" }),
    ["record-data-reference spec.rrdatasRefs[0].kind NotSupported"],
  ],
  [
    "two sources, reordered",
    twoSources({ weight: 1 }, { weight: 2 }),
    twoSources({ weight: 2 }, { weight: 1 }),
    [`forgiven: record-data-exactly-one ${P} Forbidden`],
  ],
  [
    "two sources, one edited",
    twoSources({ weight: 1 }),
    twoSources({ weight: 2 }),
    [`record-data-exactly-one ${P} Forbidden`],
  ],
]);

test("the warning shows the new form", () => {
  expect(findings(record({ rrdatas: ["a", 'b"', "c"] }))[0].error.detail).toBe(
    'is deprecated; write rrdatasRefs: [{external: "a"}, {external: "b\\""}, ...]',
  );
});
