import fc from "fast-check";
import { expect, test } from "vitest";
import {
  builtIn,
  judge,
  LegacyFieldError,
  restoreLegacyFields,
  upgradeLegacyFields,
} from "../../../src/index.js";
import { SEED } from "../../support/arbitraries.js";
import { record } from "../../support/objects.js";

const upgrade = (object) => upgradeLegacyFields(builtIn.dnsRecordSet, object);
const restore = (original, reconciled) => restoreLegacyFields(builtIn.dnsRecordSet, original, reconciled);

test("legacy values become references", () => {
  expect(upgrade(record({ ttl: 1, rrdatas: ["a", "b"] }))).toStrictEqual(
    record({ ttl: 1, rrdatasRefs: [{ external: "a" }, { external: "b" }] }),
  );
});

test.each([
  [
    { rrdatas: ["a"], rrdatasRefs: [{ external: "b" }] },
    "spec.rrdatas: Forbidden: may not be set beside spec.rrdatasRefs",
  ],
  [{ rrdatas: ["a", ""] }, 'spec.rrdatas[1]: Invalid value: ""'],
  [{ rrdatas: "a" }, "must be a list of strings"],
])("%j cannot be converted", (spec, message) => {
  expect(() => upgrade(record(spec))).toThrow(LegacyFieldError);
  expect(() => upgrade(record(spec))).toThrow(message);
});

test("references that the user wrote stay as the controller left them", () => {
  const reconciled = record({ rrdatasRefs: [{ name: "a", namespace: "filled-in" }] });
  expect(restore(record({ rrdatasRefs: [{ name: "a" }] }), reconciled)).toStrictEqual(reconciled);
});

test("users read back what they wrote, with the controller's other changes", () => {
  const values = fc.array(fc.string({ minLength: 1, unit: "binary" }), { minLength: 1 });
  const unset = (name) => fc.constantFrom({}, { [name]: [] }, { [name]: null });
  const specs = fc.oneof(
    fc.tuple(values, unset("rrdatasRefs")).map(([rrdatas, rest]) => ({ rrdatas, ...rest })),
    fc
      .tuple(values, unset("rrdatas"))
      .map(([all, rest]) => ({ rrdatasRefs: all.map((external) => ({ external })), ...rest })),
    fc
      .tuple(unset("rrdatas"), unset("rrdatasRefs"))
      .map(([a, b]) => ({ routingPolicy: { geo: [{}] }, ...a, ...b })),
  );
  const roundTrips = fc.property(specs, fc.nat(), (spec, ttl) => {
    const original = record(spec);
    const before = structuredClone(original);
    const upgraded = upgrade(original);
    expect(upgraded.spec).not.toHaveProperty("rrdatas");
    expect(upgrade(upgraded)).toStrictEqual(upgraded);
    expect(judge(builtIn.dnsRecordSet, { object: upgraded })).toEqual({
      allowed: true,
      errors: [],
      warnings: [],
    });

    const reconciled = { ...upgraded, spec: { ...upgraded.spec, ttl }, status: { ready: true } };
    expect(restore(original, reconciled)).toStrictEqual({
      ...before,
      spec: { ...before.spec, ttl },
      status: { ready: true },
    });
    expect(original).toStrictEqual(before);
  });
  fc.assert(roundTrips, { seed: SEED, numRuns: 500 });
});
