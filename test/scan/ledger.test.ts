import fc from "fast-check";
import { expect, test } from "vitest";
import { Packer } from "../../src/base/json/packer.js";
import { isSameJson } from "../../src/base/json/values.js";
import { Ledger } from "../../src/scan/audit/ledger.js";

const PLAN = { hasWorkload: () => true };
/** By name: the owner. `x` and `y` own each other. */
const OWNERS = { d: undefined, r1: "d", r2: "d", p1: "r1", p2: "r1", p3: "r2", x: "y", y: "x" };
const NAMES = Object.keys(OWNERS);

const subjectOf = (name) => ({ version: "v1", uid: name, name });
const judged = (name, keys) => ({
  subject: subjectOf(name),
  lineage: {
    uid: name.startsWith("p") ? undefined : name,
    owner: OWNERS[name] && { uid: OWNERS[name] },
    createdAt: NAMES.indexOf(name),
  },
  results: keys.map((podKey) => ({ rule: podKey, podKey })),
  isPartial: false,
});

/** What one would know from the changes alone. */
function shownAfter(steps) {
  const [ledger, shown] = [new Ledger(), new Map()];
  function settle() {
    for (const { subject, before, after } of [...ledger.settle(PLAN)].filter(Boolean)) {
      expect(before).toEqual(shown.get(subject.name) ?? []);
      shown.set(subject.name, after);
    }
  }
  for (const { name, keys, settles } of steps) {
    ledger.put(subjectOf(name), keys && judged(name, keys));
    if (settles) settle();
  }
  settle();
  return NAMES.map((name) => (shown.get(name) ?? []).map(({ rule }) => rule));
}

test("what is shown depends on the last state alone, and has each violation of a family once", () => {
  const keys = fc.subarray(["a", "b", "c"]);
  const step = fc.record({
    name: fc.constantFrom(...NAMES),
    keys: fc.option(keys, { nil: undefined }),
    settles: fc.boolean(),
  });
  const last = fc.tuple(
    ...NAMES.map((name) => fc.record({ name: fc.constant(name), keys, settles: fc.boolean() })),
  );
  const orders = last.chain((steps) => fc.shuffledSubarray(steps, { minLength: steps.length }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), orders, (history, steps) => {
      const shown = shownAfter([...history, ...steps]);
      expect(shown).toEqual(shownAfter(steps.toReversed().map((one) => ({ ...one, settles: false }))));
      const inFamily = steps.filter(({ name }) => !"xy".includes(name)).flatMap((one) => one.keys);
      expect(shown.slice(0, -2).flat().sort()).toEqual([...new Set(inFamily)].sort());
    }),
    { seed: 24, numRuns: 300 },
  );
});

test("a Pod whose owner has not come yet is not shown", () => {
  expect(shownAfter([{ name: "p1", keys: ["a"] }]).flat()).toEqual([]);
});

test("an object that nests too deep for Node 20's JSON.stringify is held all the same", () => {
  const [packer, deep] = [new Packer(), JSON.parse(`${"[".repeat(100_000)}${"]".repeat(100_000)}`)];
  expect(isSameJson(packer.unpack(packer.pack(deep)), deep)).toBe(true);
  expect(packer.unpack(packer.pack({ a: "\ud800é😀" }))).toEqual({ a: "\ud800é😀" });
});
