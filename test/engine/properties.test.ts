import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { at, changeable, OBJECTS, SEED, updatesOf } from "../support/arbitraries.js";
import { findings } from "../support/findings.js";

const RUNS = { seed: SEED, numRuns: 1000 };

/** With any JSON at all in a few places. */
function damaged(objects) {
  return fc
    .tuple(objects, fc.array(fc.tuple(fc.nat(), fc.json({ maxDepth: 3 })), { maxLength: 3 }))
    .map(([object, damages]) => {
      const copy = structuredClone(object);
      for (const [where, json] of damages) {
        const paths = [["spec"], ...changeable(copy)];
        const path = paths[where % paths.length];
        at(copy, path.slice(0, -1))[path.at(-1)] = JSON.parse(json);
      }
      return copy;
    });
}

function shuffled(value, random) {
  if (Array.isArray(value)) {
    const ranked = value.map((item) => [random.next().value, shuffled(item, random)]);
    return ranked.sort(([a], [b]) => a - b).map(([, item]) => item);
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, shuffled(member, random)]));
}

const denyingRules = (object, old) =>
  new Set(findings(object, old).flatMap(({ denies, rule }) => (denies ? rule : [])));

describe.each(Object.entries(OBJECTS))("%s", (_, objects) => {
  test("an update of only finalizers and labels is allowed on any object", () => {
    const isAllowed = fc.property(damaged(objects), (stored) => {
      const old = { ...stored, metadata: { ...stored.metadata, finalizers: ["example.com/a"] } };
      const object = structuredClone({ ...stored, metadata: { ...stored.metadata, labels: { a: "b" } } });
      expect(denyingRules(object, old)).toEqual(new Set());
    });
    fc.assert(isAllowed, RUNS);
  });

  test("reordering lists never changes which rules deny", () => {
    const isStable = fc.property(
      updatesOf(objects),
      fc.infiniteStream(fc.nat()),
      ({ object, old }, random) => {
        expect(denyingRules(shuffled(object, random))).toEqual(denyingRules(object));
        expect(denyingRules(shuffled(object, random), shuffled(old, random))).toEqual(
          denyingRules(object, old),
        );
      },
    );
    fc.assert(isStable, RUNS);
  });

  test("no JSON value makes a rule throw", () => {
    const neverThrows = fc.property(damaged(objects), damaged(objects), (object, old) => {
      expect(
        [...findings(object), ...findings(object, old)].filter(({ outcome }) => outcome === "error"),
      ).toEqual([]);
    });
    fc.assert(neverThrows, RUNS);
  });

  test("nothing is forgiven when the old object was valid", () => {
    const isStrict = fc.property(updatesOf(objects), ({ object, old }) => {
      const wasBroken = denyingRules(old);
      const forgiven = findings(object, old).filter(({ outcome }) => outcome === "forgiven");
      expect(forgiven.filter(({ rule }) => !wasBroken.has(rule))).toEqual([]);
    });
    fc.assert(isStrict, RUNS);
  });
});
