// `check --crds` runs a CRD's CEL as the API server does.
import { afterAll, beforeAll, expect, test } from "vitest";
import { SEED } from "../support/arbitraries.js";
import { CEL_SAMPLES } from "../support/cel-samples.js";
import { array, crdOf, object, text } from "../support/crds.js";
import { variationsFrom } from "../support/variations.js";
import { startCluster } from "./support/cluster.js";
import { agreementOn, installOver } from "./support/schema-agreement.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const ruled = (schema, ...rules) => ({ ...schema, "x-kubernetes-validations": rules });
const one = (kind, spec, name = "new") => ({
  apiVersion: "test.example/v1",
  kind,
  metadata: { name, namespace: "default" },
  spec,
});

// The first rule shows whether an expression fails, and the message of the second shows its value.
const shown = (expression, at) => [
  { rule: `[string(${expression}\n)].size() == 1`, message: `${at} fails` },
  { rule: `${at} < 0`, messageExpression: `'${at} is <%s>'.format([string(${expression}\n)])` },
];

test.each(Object.entries(CEL_SAMPLES))(
  "each function on %s gives the same value or fails alike",
  async (name, { schema, values, expressions }) => {
    const kind = `Of${name}Case`;
    const crd = crdOf(kind, object({ spec: ruled(schema, ...expressions.flatMap(shown)) }));
    await cluster.installCrd(crd);
    const { differences, broken, skipped } = await agreementOn(
      cluster,
      crd.spec.versions[0],
    )(values.map((spec) => ({ object: one(kind, spec) })));
    expect({ differences, skipped: [...skipped] }).toEqual({ differences: [], skipped: [] });
    expect(expressions.filter((_, at) => ![...broken].some((line) => line.includes(`: ${at} is <`)))).toEqual(
      [],
    );
  },
);

test("transition rules, ratcheting, reasons and field paths", async () => {
  const size = { type: "integer" };
  const item = ruled(
    object({ name: text({ maxLength: 8 }), size }, { required: ["name"] }),
    {
      rule: "self.?size.orValue(0) >= oldSelf.?size.orValue(0)",
      reason: "FieldValueForbidden",
      fieldPath: ".size",
    },
    { rule: "self.name != 'ab'", reason: "FieldValueDuplicate" },
  );
  const spec = ruled(
    object({
      fixed: ruled(text({ maxLength: 8 }), { rule: "self == oldSelf", message: "is fixed" }),
      small: ruled(
        size,
        { rule: "self < 3 || oldSelf.orValue(0) >= 3", optionalOldSelf: true },
        { rule: "self != 2", messageExpression: "''" },
      ),
      keyed: array(item, {
        maxItems: 8,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
      }),
      atomic: array(ruled(size, { rule: "self > 1" }), { maxItems: 8 }),
      map: {
        type: "object",
        maxProperties: 8,
        additionalProperties: ruled(size, { rule: "self >= oldSelf" }, { rule: "6 / (self - 1) > 0" }),
      },
    }),
    {
      rule: "!has(self.map) || 'a' in self.map",
      fieldPath: ".map['a']",
      reason: "FieldValueRequired",
      message: "needs a",
    },
    { rule: "has(self.fixed) || !has(oldSelf.fixed)" },
  );
  const crd = crdOf(
    "Change",
    ruled(object({ spec }), { rule: "self.metadata.name != 'old-1' && self.kind == 'Change'" }),
  );
  const [{ pick, vary }, [version]] = [variationsFrom(SEED), crd.spec.versions];
  const varied = (from, count) => vary(from, version.schema.openAPIV3Schema, count);
  const sample = { fixed: "a", small: 1, keyed: [{ name: "a", size: 2 }], atomic: [2], map: { a: 2 } };
  const stored = await installOver(
    cluster,
    crd,
    Array.from({ length: 40 }, (_, at) => varied(one("Change", sample, `old-${at}`), at % 3)),
  );
  const writes = Array.from({ length: 900 }, (_, at) => {
    const old = at % 4 > 0 ? pick(stored) : undefined;
    return { object: varied(one("Change", old ? old.spec : sample, old?.metadata.name), 1 + (at % 2)), old };
  });
  const { differences, outcomes, broken } = await agreementOn(cluster, version)(writes);
  expect(differences.slice(0, 3)).toEqual([]);
  expect(broken.size).toBeGreaterThanOrEqual(10);
  for (const outcome of ["accepted", "forgiven", "crd-cel"])
    expect(outcomes[outcome], outcome).toBeGreaterThan(20);
});
