import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { definitionOf } from "../../../src/k8s/crd/definition.js";
import { compareCrds } from "../../../src/k8s/diff/compare.js";
import { re2 } from "../../../src/k8s/structural/re2.js";
import { shortestTexts } from "../../../src/k8s/witness/texts.js";
import { SEED } from "../../support/arbitraries.js";
import { PRUNING, REFUSING, SAFE, SAME, UNDECIDED, withField } from "../../support/crd-changes.js";
import { array, crdOf, object, text } from "../../support/crds.js";

const changesOf = (old, now, minor = 34) => compareCrds(definitionOf(old), definitionOf(now), minor);
const ofField = ([old, now], minor) => changesOf(withField(old), withField(now), minor);
const unsafe = (changes) => changes.filter(({ severity }) => severity !== "safe");
const lines = (changes) =>
  changes.map(({ severity, version, message }) => `${severity} ${version ?? "-"} ${message}`);

test.each(Object.entries(SAME))("no change: %s", (_, sides) => expect(ofField(sides)).toEqual([]));

test.each(Object.entries(SAFE))("safe: %s", (_, sides) => {
  expect(new Set(ofField(sides).map(({ severity }) => severity))).toEqual(new Set(["safe"]));
});

test.each(Object.entries(REFUSING))("breaking, with a small witness: %s", (_, sides) => {
  const [change, ...others] = unsafe(ofField(sides));
  expect([change, others]).toMatchObject([{ severity: "breaking", stored: { name: sides[2] } }, []]);
  expect(change.witness.object).toEqual({
    apiVersion: "test.example/v1",
    kind: "Thing",
    metadata: { name: "a" },
    spec: { f: change.witness.object.spec.f },
  });
});

test.each(Object.entries(PRUNING))("breaking, since a stored object loses %s", (_, sides) => {
  expect(unsafe(ofField(sides))).toMatchObject([{ severity: "breaking", stored: { name: "pruned" } }]);
});

test.each(Object.entries(UNDECIDED))("for review: %s", (_, sides) => {
  expect(unsafe(ofField(sides)).map(({ severity, witness }) => [severity, witness])).toEqual([
    ["review", undefined],
  ]);
});

test("a format refuses a value from the release that checks it", () => {
  const [{ severity, witness }] = ofField(UNDECIDED["a format that only a later release checks"], 36);
  expect([severity, witness.object.spec.f]).toEqual(["breaking", 2 ** 31]);
});

test("a bound is breaking even when no whole object can be built", () => {
  const unrunnable = text({ "x-kubernetes-validations": [{ rule: "self.unheardOf()" }] });
  const [change] = ofField(
    [9, 5].map((maxLength) => object({ a: unrunnable, b: text({ maxLength }) }, { required: ["a"] })),
  );
  expect([change.severity, change.witness]).toEqual(["breaking", undefined]);
});

test("a field may have the name of a keyword, or of a member of every object", () => {
  const fields = (more) =>
    object(
      JSON.parse(
        JSON.stringify({ description: text(more), constructor: text(more), PROTO: text(more) }).replace(
          "PROTO",
          "__proto__",
        ),
      ),
    );
  const changes = ofField([fields(), fields({ maxLength: 0 })]);
  expect(changes.map(({ witness }) => JSON.stringify(witness.object.spec.f))).toEqual([
    '{"description":"a"}',
    '{"constructor":"a"}',
    '{"__proto__":"a"}',
  ]);
});

test("the type and the metadata are kept whether or not the schema names them, and the name can be narrowed", () => {
  const named = (name) =>
    crdOf("Thing", object({ apiVersion: text(), kind: text(), metadata: object({ name }) }));
  expect(changesOf(named(text()), crdOf("Thing", object({})))).toEqual([]);
  const [{ witness }] = changesOf(crdOf("Thing", object({})), named(text({ pattern: "^[a-z]+$" })));
  expect(witness.object.metadata).toEqual({ name: "0" });
});

test("what the API server mishandles is breaking, although the schema allows no less", () => {
  const maximum = (value) => ({ type: "integer", maximum: value });
  const listOfObjects = (more) =>
    array(object({ a: text() }, { required: ["a"], "x-kubernetes-map-type": "atomic" }), more);
  const keyed = listOfObjects({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a"] });
  expect(ofField([maximum(100), maximum(2n ** 63n - 1n)])).toMatchObject([{ severity: "breaking" }]);
  expect(ofField([keyed, listOfObjects({ "x-kubernetes-list-type": "set" })])).toMatchObject([
    { severity: "breaking", stored: { name: "apply-fails" } },
  ]);
});

test("a keyword that means nothing by itself is no change, and a rule that is not CEL is for review", () => {
  expect(ofField([text(), text({ exclusiveMaximum: true, "x-kubernetes-list-map-keys": ["a"] })])).toEqual(
    [],
  );
  const ruled = array(text(), { "x-kubernetes-validations": [{ rule: "self.all()" }] });
  expect(ofField([array(text()), ruled])).toMatchObject([{ severity: "review" }]);
});

test("a root with no type is an object", () => {
  const open = { "x-kubernetes-preserve-unknown-fields": true };
  const changes = changesOf(
    crdOf("Thing", open),
    crdOf("Thing", { ...open, type: "object", required: ["spec"] }),
  );
  expect(changes).toMatchObject([{ what: "required", witness: { object: { kind: "Thing" } } }]);
});

describe("outside the schemas", () => {
  const version = (name, more) => ({
    name,
    served: true,
    storage: false,
    schema: { openAPIV3Schema: object({ [name]: text() }) },
    ...more,
  });
  const crd = (versions, spec, status) => {
    const plain = crdOf("Thing");
    return { ...plain, spec: { ...plain.spec, versions, ...spec }, status };
  };
  const [v1, v2] = [version("v1", { storage: true }), version("v2")];
  const names = (more) => ({ names: { kind: "Thing", plural: "things", ...more } });
  const scale = (field) => ({
    subresources: { scale: { specReplicasPath: field, statusReplicasPath: ".status.a" } },
  });

  test("versions that differ from each other, their order, and what a cluster fills in are no change", () => {
    const live = {
      ...names({ singular: "thing", listKind: "ThingList" }),
      conversion: { strategy: "None" },
      preserveUnknownFields: false,
    };
    expect(changesOf(crd([v1, v2], live, { storedVersions: ["v1"] }), crd([v2, v1]))).toEqual([]);
  });

  test.each([
    [
      { storedVersions: ["v1", "v2"] },
      /^breaking v2 .* is in status.storedVersions.*write every object again so that it is stored as v1/,
    ],
    [{ storedVersions: ["v1"] }, /^safe v2 the version was dropped/],
    [undefined, /^review v2 .*no status/],
    [{ storedVersions: [] }, /^review v2 .*no status/],
  ])("a version that was not served is dropped, with the status %j", (status, line) => {
    expect(lines(changesOf(crd([v1, { ...v2, served: false }], {}, status), crd([v1])))).toEqual([
      expect.stringMatching(line),
    ]);
  });

  test("a version that is no longer served has a witness", () => {
    expect(changesOf(crd([v1, v2]), crd([v1, { ...v2, served: false }]))).toMatchObject([
      { severity: "breaking", witness: { object: { apiVersion: "test.example/v2" } } },
    ]);
  });

  test("the storage version is among the stored ones, even with no status", () => {
    expect(lines(changesOf(crd([v1, v2]), crd([{ ...v2, storage: true }])))).toContainEqual(
      expect.stringMatching(
        /^breaking v1 .* is the storage version.*first release v2 as the storage version/,
      ),
    );
  });

  test("a new storage version that lacks a field loses it, unless a webhook converts", () => {
    const moved = [
      { ...v1, storage: false },
      { ...v2, storage: true },
    ];
    expect(changesOf(crd([v1, v2]), crd(moved))).toMatchObject([
      {
        severity: "review",
        message: expect.stringContaining("v2 cannot hold v1 of v1"),
        stored: { name: "pruned" },
      },
    ]);
    const webhook = { conversion: { strategy: "Webhook" } };
    expect(changesOf(crd([v1, v2], webhook), crd(moved, webhook))).toMatchObject([{ severity: "safe" }]);
  });

  test.each([
    [{}, { scope: "Cluster" }, "breaking"],
    [
      names({ listKind: "ThingList", singular: "thing" }),
      names({ kind: "Other", listKind: "ThingList", singular: "thing" }),
      "breaking",
    ],
    [{}, names({ listKind: "Things" }), "breaking"],
    [names({ shortNames: ["a", "b"] }), names({ shortNames: ["b"] }), "review"],
    [{}, names({ categories: ["all"] }), "safe"],
    [{}, { conversion: { strategy: "Webhook" } }, "review"],
    [{ preserveUnknownFields: true }, {}, "breaking"],
  ])("from %j to %j is %s", (old, now, severity) => {
    expect(changesOf(crd([v1], old), crd([v1], now))).toMatchObject([{ severity }]);
  });

  test.each([
    [{}, { subresources: { status: {} } }, "review"],
    [{ subresources: { status: {} } }, { subresources: {} }, "breaking"],
    [scale(".spec.a"), {}, "breaking"],
    [scale(".spec.a"), scale(".spec.b"), "review"],
    [{ selectableFields: [{ jsonPath: ".v1" }] }, {}, "breaking"],
    [{ deprecated: false }, { deprecated: true }, "safe"],
    [{ additionalPrinterColumns: [{ name: "A" }] }, {}, "safe"],
  ])("a version from %j to %j is %s", (old, now, severity) => {
    expect(changesOf(crd([{ ...v1, ...old }]), crd([{ ...v1, ...now }]))).toMatchObject([
      { severity, version: "v1" },
    ]);
  });

  test.each([
    [object({ v1: text(), more: text() }), undefined, "safe", "unaffected"],
    [object({}), undefined, "review", "pruned"],
    [object({}), "None", "breaking", "pruned"],
    [object({ v1: { type: "integer" } }), "None", "breaking", "apply-fails"],
    [object({}), "Webhook", "safe", "unaffected"],
  ])(
    "a new version must hold what is stored: %j, converted by %s",
    (openAPIV3Schema, strategy, severity, name) => {
      const spec = { conversion: strategy && { strategy } };
      const added = { ...v2, schema: { openAPIV3Schema } };
      expect(changesOf(crd([v1], spec), crd([v1, added], spec))).toMatchObject([
        { severity, stored: { name } },
      ]);
    },
  );

  test("a version that is not served refuses nothing", () => {
    const stricter = {
      ...v2,
      served: false,
      schema: { openAPIV3Schema: object({ v2: text({ maxLength: 1 }) }) },
    };
    expect(changesOf(crd([v1, { ...v2, served: false }]), crd([v1, stricter]))).toMatchObject([
      { severity: "safe" },
    ]);
  });
});

test("the search for a string agrees with RE2 on every short text", () => {
  const atoms = fc.constantFrom(
    "a",
    "b",
    ".",
    "[^a]",
    "\\b",
    "\\B",
    "^",
    "$",
    "(?m:$)",
    "\\n",
    "(?i:A)",
    "-",
  );
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 4 },
      atoms,
      fc
        .tuple(tie("pattern"), fc.constantFrom("", "", "|"), tie("pattern"))
        .map((parts) => `(${parts.join("")})`),
      fc
        .tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "{2}"))
        .map(([one, times]) => `(${one})${times}`),
    ),
  }));
  const longer = (texts) => texts.flatMap((one) => [..."abA0-.\n"].map((character) => one + character));
  const all = [[""], longer([""]), longer(longer([""])), longer(longer(longer([""])))].flat();
  const agrees = fc.property(pattern, pattern, (first, second) => {
    const [a, b] = [re2(first), re2(second)];
    const { texts, isComplete } = shortestTexts({
      required: [first],
      optional: [second],
      minLength: 0,
      maxLength: 3,
    });
    const ways = (some) => new Set(some.map((one) => `${a.test(one)} ${b.test(one)}`));
    expect([isComplete, ways(texts)]).toEqual([true, ways(all.filter((one) => a.test(one)))]);
  });
  fc.assert(agrees, { seed: SEED, numRuns: 300 });
});
