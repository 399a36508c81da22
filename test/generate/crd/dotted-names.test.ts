// A field called `a.b` prints like the field `b` of `a`, and two long names may print alike.
import { expect, test } from "vitest";
import { object, specOf, text } from "../../support/crds.js";
import { CEL, entriesOf, mergeOf, thingCrd } from "../../support/merges.js";

const mergeSpecs = (existing, generated) =>
  mergeOf({ existing: thingCrd(existing), generated: thingCrd(generated) });

const name = text({ maxLength: 9 });
const nested = { a: object({ b: name }) };
const dotted = { "a.b": name };
const [first, second] = ["1", "2"].map((ending) => "x".repeat(320) + ending);

test.each([
  ["a dotted name", dotted, nested, "a.b"],
  ["a long name", { [first]: name }, { [second]: name }, first],
])(
  "a branch that requires %s stays when a field that prints alike goes",
  async (_, stays, goes, required) => {
    const anyOf = [{ required: [required] }];
    const { crd } = await mergeSpecs(
      object({ ...stays, ...goes }, { anyOf }),
      object({ ...stays, a: object({ c: name }) }),
    );
    expect(specOf(crd).anyOf).toEqual(anyOf);
  },
);

test("a rule that compares two fields that print alike goes when one changes type", async () => {
  const { crd } = await mergeSpecs(
    object({ ...nested, ...dotted }, { [CEL]: [{ rule: "self.a__dot__b == self.a.b" }] }),
    object({ ...nested, "a.b": { type: "integer" } }),
  );
  expect(entriesOf(crd)).toEqual([]);
});

test.each([
  ["a__dot__b", 0],
  ["b", 1],
])("once `a.b` is gone, a rule that cannot be parsed and mentions %s leaves %i rules", async (read, left) => {
  const rule = `self.${read} != google.protobuf.StringValue{value: 'x'}`;
  const { crd } = await mergeSpecs(
    object({ ...dotted, b: name }, { [CEL]: [{ rule }] }),
    object({ b: name }),
  );
  expect(entriesOf(crd)).toHaveLength(left);
});
