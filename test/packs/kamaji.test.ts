import { expect, test } from "vitest";
import { builtIn, judge } from "../../src/index.js";
import { kamaji } from "../../src/packs/kamaji.js";
import { dataStore, KAMAJI_CASES, tenantWith, tlsRouteCrd } from "../support/kamaji.js";

const PACK = kamaji({ maxMinorVersion: 35 });
const found = (write, validators = PACK) =>
  judge(validators, { objects: [dataStore("default")], ...write }).errors.map(
    ({ rule, field }) => `${rule} ${field}`,
  );
const at = (version, metadata) => tenantWith({ kubernetes: { version } }, metadata);

test.each(KAMAJI_CASES)("%s", (_, object, expected) => expect(found({ object })).toEqual(expected));

test.each([
  ["v1.30.5", "v1.30.1", true],
  ["v1.30.5", "1.31.0", true],
  ["v1.30.5", "v1.32.0", false],
  ["v1.30.5", "v1.29.9", false],
  ["v1.30.5", "v2.30.5", false],
  ["latest", "v1.34.0", true],
])("from %s to %s: %s", (before, after, isAllowed) => {
  expect(found({ object: at(after), old: at(before) })).toEqual(
    isAllowed ? [] : ["version-step spec.kubernetes.version"],
  );
});

test("the version of a tenant that is being deleted is free", () => {
  expect(
    found({ object: at("v1.20.0", { deletionTimestamp: "2026-01-01T00:00:00Z" }), old: at("v1.30.0") }),
  ).toEqual([]);
});

test("a gateway needs a TLSRoute CRD that serves v1", () => {
  const object = tenantWith({ controlPlane: { gateway: {} } });
  const beside = (...versions) => found({ object, objects: [tlsRouteCrd(...versions)] }).length;
  expect([
    beside(["v1", true]),
    beside(["v1alpha2", true]),
    beside(["v1alpha2", true], ["v1", false]),
  ]).toEqual([0, 1, 1]);
});

test("with no option there is no ceiling, and a wrong option is an error", () => {
  expect(found({ object: at("v1.99.0") }, kamaji())).toEqual([]);
  expect(kamaji()).toContain(builtIn.tenantControlPlane);
  for (const options of [{ maxMinorVersion: "1.34" }, { maxMinor: 34 }])
    expect(() => kamaji(options)).toThrow("one option");
});
