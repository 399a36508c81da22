import { describe, expect, test } from "vitest";
import { array, object, specOf, text } from "../../support/crds.js";
import {
  CEL,
  DEAD_RULES,
  entriesOf,
  LIVE_RULES,
  MISFITS,
  mergeOf,
  revisionWith,
  thingCrd,
} from "../../support/merges.js";

const mergeSpecs = (existing, generated, base) =>
  mergeOf({
    existing: thingCrd(existing),
    generated: thingCrd(generated),
    ...(base && { base: thingCrd(base) }),
  });

/** The plain CRD, after a change. */
function changed(change) {
  const crd = thingCrd(text());
  change(crd, crd.spec.versions[0]);
  return crd;
}
const plain = thingCrd(text());
const keyedBy = (...keys) => array(object({ a: text(), b: text() }), { "x-kubernetes-list-map-keys": keys });

describe("a loss is reported, with or without a base", () => {
  test.each([
    [{ maxLength: 1 }, { maxLength: 2 }, "maxLength: 1 by 2, which is looser"],
    [{ minItems: 2 }, { minItems: 1 }, "minItems: 2 by 1, which is looser"],
    [{ maximum: 2n ** 62n }, { maximum: 2n ** 62n + 1n }, "which is looser"],
    [{ enum: ["a"] }, { enum: ["a", "b"] }, "which is looser"],
    [{ exclusiveMaximum: true }, { exclusiveMaximum: false }, "true by false"],
    [{ pattern: "a" }, { pattern: "b" }, 'pattern: "a" by "b"'],
    [{ required: ["a"] }, {}, "required: a"],
    [{ default: "a" }, {}, 'default: "a"'],
    [{ default: "a" }, { default: "b" }, 'default: "a" by "b"'],
    [{ nullable: true }, {}, "nullable: true"],
    [{}, { nullable: true }, "nullable: nothing by true"],
    [{ "x-kubernetes-preserve-unknown-fields": true }, {}, "preserve-unknown-fields: true"],
    [{ "x-kubernetes-list-type": "set" }, { "x-kubernetes-list-type": "atomic" }, '"set" by "atomic"'],
    [keyedBy("a"), keyedBy("a", "b"), "map-keys"],
    [{ "x-kubernetes-map-type": "atomic" }, {}, "map-type"],
    [{ description: "words" }, {}, 'description: "words"'],
    [{ properties: { a: text() } }, {}, "spec.a: the field is gone"],
    [
      { properties: { a: array(text({ default: "x", minLength: 1 })) } },
      {},
      'spec.a[*]: default: "x", minLength: 1: the field is gone',
    ],
  ])("in a schema: %#", async (existing, generated, line) => {
    for (const base of [undefined, existing])
      expect(await mergeSpecs(existing, generated, base)).toMatchObject({
        harm: "loss",
        report: expect.arrayContaining([expect.stringContaining(line)]),
      });
  });

  test.each([
    [
      (crd) => Object.assign(crd.spec, { conversion: { strategy: "Webhook" } }),
      'spec.conversion: {"strategy": "Webhook"}',
    ],
    [(crd) => Object.assign(crd.metadata, { annotations: { a: "b" } }), 'metadata.annotations: {"a": "b"}'],
    [(crd) => Object.assign(crd.metadata, { labels: { a: "b" } }), "metadata.labels"],
    [(crd) => Object.assign(crd.spec, { scope: "Cluster" }), "spec.scope"],
    [(crd) => Object.assign(crd.spec.names, { shortNames: ["t"] }), "spec.names.shortNames"],
    [(_, version) => Object.assign(version, { subresources: { status: {} } }), "v1: subresources"],
    [
      (_, version) => Object.assign(version, { additionalPrinterColumns: [{ name: "A" }] }),
      "additionalPrinterColumns",
    ],
    [(_, version) => Object.assign(version, { deprecated: true }), "deprecated: true"],
    [(_, version) => Object.assign(version, { name: "v0" }), "v0: {"],
    [
      (_, version) =>
        Object.assign(version, {
          name: "v0",
          schema: { openAPIV3Schema: object({ a: text({ maxLength: 3 }) }) },
        }),
      "v0 a: maxLength: 3: the version is gone",
    ],
  ])("outside the schemas: %#", async (change, line) => {
    const existing = changed(change);
    for (const more of [{}, { base: existing }]) {
      const result = await mergeOf({ existing, generated: plain, ...more });
      expect(result).toMatchObject({
        crd: plain,
        harm: "loss",
        report: expect.arrayContaining([expect.stringContaining(line)]),
      });
    }
  });
});

test.each([
  [
    { maxLength: 2, minimum: 1, multipleOf: 2 },
    { maxLength: 1, minimum: 2, multipleOf: 4 },
  ],
  [{ enum: ["a", "b", "c"] }, { enum: ["b", "a"] }],
  [
    { nullable: false, "x-kubernetes-list-type": "atomic" },
    { required: ["a"], default: "a" },
  ],
  [{ description: "old" }, { description: "new" }],
  [{ pattern: "^\\pL+$" }, { default: "é" }],
])("what is no looser is no loss: %#", async (existing, generated) => {
  expect((await mergeSpecs(text(existing), text(generated))).harm).toBeUndefined();
});

test("a list loses only its missing items, and a generator's version stamp is no loss", async () => {
  const stamped = (stamp, ...categories) =>
    changed((crd) => {
      crd.metadata.annotations = { "controller-gen.kubebuilder.io/version": stamp };
      crd.spec.names.categories = categories;
    });
  const existing = stamped("v1", "a", "b");
  expect((await mergeOf({ existing, generated: stamped("v2", "c", "b", "a") })).harm).toBeUndefined();
  expect((await mergeOf({ existing, generated: stamped("v1", "a") })).report).toEqual([
    'dropped: spec.names.categories: ["b"]: the generated list lacks it',
  ]);
});

test("what a cluster wrote is neither carried over nor missed", async () => {
  const live = (annotations) =>
    changed((crd) => {
      Object.assign(crd.metadata, {
        annotations: { "kubectl.kubernetes.io/last-applied-configuration": "{}", ...annotations },
        creationTimestamp: "2024-01-01T00:00:00Z",
        deletionGracePeriodSeconds: 0,
        deletionTimestamp: "2024-01-02T00:00:00Z",
        generation: 2,
        managedFields: [{ manager: "kubectl" }],
        ownerReferences: [{ uid: "2" }],
        resourceVersion: "7",
        selfLink: "/apis",
        uid: "1",
      });
      Object.assign(crd.spec.names, { singular: "thing", listKind: "ThingList" });
      crd.spec.conversion = { strategy: "None" };
      crd.status = { storedVersions: ["v1"] };
    });
  for (const more of [{}, { base: plain }]) {
    const { crd, report } = await mergeOf({ existing: live(), generated: plain, ...more });
    expect([crd, report]).toEqual([plain, []]);
  }
  const { crd } = await mergeOf({ existing: live({ by: "hand" }), generated: plain, base: plain });
  expect(crd).toEqual(changed(({ metadata }) => Object.assign(metadata, { annotations: { by: "hand" } })));
});

describe("a CEL rule", () => {
  test("goes if it reads what is gone, and only then", async () => {
    const unreadable = ["self.gone +", "self.stays +"];
    const dynamic = ["has(dyn(self).gone)", "dyn(self)['gone'] != ''", "has(dyn(self).unknown)"];
    const entries = [...DEAD_RULES, ...LIVE_RULES, ...unreadable, ...dynamic].map((rule) => ({ rule }));
    const { crd, harm } = await mergeOf(revisionWith(...entries));
    expect(entriesOf(crd).map(({ rule }) => rule)).toEqual([...LIVE_RULES, unreadable[1], dynamic[2]]);
    expect(harm).toBe("loss");
  });

  test("stays if the field that it reads was written by hand", async () => {
    const existing = object({ own: text() }, { [CEL]: [{ rule: "has(self.own)" }] });
    expect(specOf((await mergeSpecs(existing, object({}), object({}))).crd)).toEqual(existing);
  });

  test("that is kept twice is up for review, since server-side apply refuses that", async () => {
    const twice = text({ [CEL]: ["one", "other"].map((message) => ({ rule: "self != ''", message })) });
    expect((await mergeSpecs(twice, text())).report.at(-1)).toMatch(/^review.*is there twice/);
  });

  test("is reported whole", async () => {
    const entry = { rule: `self != '${"a".repeat(300)}'`, message: "m" };
    const ruled = (...entries) => object({ a: text({ [CEL]: entries }) });
    for (const generated of [ruled(), ruled({ ...entry, rule: "true" }), object({})])
      expect((await mergeSpecs(ruled(entry), generated)).report.join()).toContain(
        `rule "${entry.rule}", message "m"`,
      );
  });
});

test.each(MISFITS)("$title", async ({ crds, harm, line }) => {
  expect(await mergeOf(crds)).toMatchObject({
    harm,
    report: expect.arrayContaining([expect.stringContaining(line)]),
  });
});

test("a new default that a kept rule or format has never met is up for review", async () => {
  for (const kept of [{ format: "unheard-of" }, { [CEL]: [{ rule: "self != 'a'" }] }]) {
    expect((await mergeSpecs(text(kept), text({ default: "a" }))).report.at(-1)).toMatch(
      /^review.*default "a"/,
    );
    expect((await mergeSpecs(text({ ...kept, default: "a" }), text({ default: "a" }))).harm).toBeUndefined();
  }
});

test("a kept part of a version that does not fit is a refusal", async () => {
  const selecting = changed((_, version) =>
    Object.assign(version, { selectableFields: [{ jsonPath: ".spec.a" }] }),
  );
  expect((await mergeOf({ existing: selecting, generated: plain, base: plain })).harm).toBe("refusal");
  const storing = changed(({ spec }, version) => spec.versions.push({ ...version, name: "v2" }));
  expect((await mergeOf({ existing: storing, generated: plain, base: plain })).harm).toBe("refusal");
});

describe("a new default is judged as the API server judges it", () => {
  const eitherFamily = { oneOf: [{ format: "ipv4" }, { format: "ipv6" }] };

  test.each([
    [text(eitherFamily), text({ default: "10.0.0.1" }), undefined],
    [text(eitherFamily), text({ default: "a" }), "refusal"],
    [text({ not: { format: "ipv4" } }), text({ default: "a" }), undefined],
    [text({ format: "ipv4" }), text({ default: "10.0.0.1" }), undefined],
    [text({ format: "ipv4" }), text({ default: "a" }), "refusal"],
    [{ type: "number", minimum: 1.5 }, { type: "number", default: 1 }, undefined],
    [text({ nullable: true, enum: ["a"] }), text({ nullable: true, default: null }), undefined],
    [{ type: "integer", maximum: 2n ** 62n }, { type: "integer", default: 2n ** 63n - 1n }, "refusal"],
    [text({ pattern: "(" }), text({ default: "a" }), undefined],
  ])("%#", async (existing, generated, harm) => {
    expect((await mergeSpecs(existing, generated)).harm).toBe(harm);
  });
});

describe("old validation and a wider generated enum", () => {
  const [narrow, wide] = [{ enum: ["a"] }, { enum: ["a", "b"] }];

  test.each([
    [text({ allOf: [narrow, narrow] }), text(wide), text(wide)],
    [
      text({ allOf: [{ allOf: [narrow], minLength: 1 }] }),
      text(wide),
      text({ ...wide, allOf: [{ minLength: 1 }] }),
    ],
    [text({ allOf: [{ maxLength: 1 }] }), text({ maxLength: 2 }), text({ maxLength: 2 })],
    [text(narrow), text({ allOf: [wide] }), text({ allOf: [wide] })],
    [
      object({ a: text() }, { allOf: [{ properties: { a: narrow } }] }),
      object({ a: text(wide) }),
      object({ a: text(wide) }),
    ],
  ])("the generated value wins through an allOf: %#", async (existing, generated, merged) => {
    const { crd, report } = await mergeSpecs(existing, generated);
    expect([specOf(crd), report[0]]).toEqual([merged, expect.stringMatching(/^overridden.*looser/)]);
  });

  test("an allOf that narrows an unchanged enum stays", async () => {
    const existing = text({ ...wide, allOf: [narrow] });
    for (const base of [undefined, text(wide)]) {
      const { crd, harm } = await mergeSpecs(existing, text(wide), base);
      expect([specOf(crd), harm]).toEqual([existing, undefined]);
    }
  });

  test.each([
    [text({ anyOf: [narrow] }), text(wide)],
    [text({ ...narrow, pattern: "^a" }), text(wide)],
    [text({ allOf: [{ pattern: "a" }] }), text({ pattern: "b" })],
    [object({ a: text(narrow) }, { oneOf: [{ properties: { a: narrow } }] }), object({ a: text(wide) })],
  ])("anything else that is in the way is up for review: %#", async (existing, generated) => {
    expect((await mergeSpecs(existing, generated)).report).toContainEqual(
      expect.stringMatching(/^review.*"b"/),
    );
  });
});
