// Changes a small CRD in which the keywords depend on each other, several at a time.
import { expect, test } from "vitest";
import { definitionOf } from "../../../src/k8s/crd/definition.js";
import { compareCrds } from "../../../src/k8s/diff/compare.js";
import { CrdSchema } from "../../../src/k8s/structural/crd-schema.js";
import { SEED } from "../../support/arbitraries.js";
import { mutated, nodesIn } from "../../support/crd-mutations.js";
import { array, crdOf, object, specOf, text } from "../../support/crds.js";
import { variationsFrom } from "../../support/variations.js";

const CASES = Number(process.env.CASES ?? 200);
const pair = (more) => object({ one: text({ enum: ["a", "ab"] }), two: { type: "integer" } }, more);
const START = crdOf(
  "Thing",
  object({
    spec: object({
      ruled: pair({
        "x-kubernetes-validations": [{ rule: "!has(self.one) || self.one != 'ab' || has(self.two)" }],
      }),
      either: pair({ oneOf: [{ required: ["one"] }, { required: ["two"] }] }),
      list: array(pair({ required: ["one"], maxProperties: 2 })),
      map: { type: "object", additionalProperties: text() },
    }),
  }),
);

const errorsOf = (schema) => {
  const judge = new CrdSchema(schema, { hasStatusSubresource: false });
  return (spec) => judge.prepare({ metadata: { name: "a" }, spec }).errors;
};

/** An API server refuses a CRD whose default its own schema refuses. */
const hasValidDefaults = (crd) =>
  nodesIn(crd).every(
    ({ schema }) =>
      (schema.default ?? null) === null || errorsOf(object({ spec: schema }))(schema.default).length === 0,
  );

const SCALARS = {
  string: ["", "a", "ab", "foo", "A b", "1.2.3.4", "a".repeat(70)],
  integer: [-1, 0, 1, 2, 3, 10, 80, 2000],
  number: [0, 0.5, 3],
};

/** Each field is there half of the time, so that every way in which they can meet is tried. */
function anyValue(schema, random) {
  const { below, pick } = random;
  const some = (one) => Array.from({ length: below(4) }, () => anyValue(one, random));
  if (below(12) === 0) return null;
  if (schema.type === "array") return some(schema.items);
  if (schema.additionalProperties) return { ...some(schema.additionalProperties) };
  if (schema.type !== "object") return pick(schema.enum ?? SCALARS[schema.type]) ?? null;
  const fields = Object.entries(schema.properties ?? {}).filter(
    ([name]) => schema.required?.includes(name) || below(2),
  );
  return Object.fromEntries(fields.map(([name, one]) => [name, anyValue(one, random)]));
}

test("changes that are all called safe refuse no object that was valid", () => {
  const random = variationsFrom(SEED);
  const after = (crd, count) => (count === 0 ? crd : after(mutated(crd, random).crd, count - 1));
  let safe = 0;
  for (let left = CASES; left > 0; left--) {
    const old = after(START, random.below(6));
    const now = after(old, 1 + random.below(2));
    if (![old, now].every(hasValidDefaults)) continue;
    const changes = compareCrds(definitionOf(old), definitionOf(now), 34);
    if (changes.some(({ severity }) => severity !== "safe")) continue;
    const [before, later] = [old, now].map((crd) => errorsOf(object({ spec: specOf(crd) })));
    const specs = Array.from({ length: 600 }, () => anyValue(specOf(old), random));
    const refused = specs.filter((spec) => before(spec).length === 0 && later(spec).length > 0);
    const story = JSON.stringify([
      changes.map(({ field, message }) => `${field}: ${message}`),
      specOf(old),
      specOf(now),
    ]);
    expect(refused.slice(0, 1), story).toEqual([]);
    safe++;
  }
  expect(safe).toBeGreaterThan(CASES / 10);
}, 3_600_000);
