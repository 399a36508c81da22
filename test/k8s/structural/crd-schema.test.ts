import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/base/text/input-error.js";
import { errorBody } from "../../../src/k8s/field/error.js";
import { jsonPathOf } from "../../../src/k8s/field/path.js";
import { CRD_RULES, CrdSchema } from "../../../src/k8s/structural/crd-schema.js";
import { array, object, text } from "../../support/crds.js";

const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const BY_NAME = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
const SET = { "x-kubernetes-list-type": "set" };

/** The objects here have no name, so that error is left out. */
function schemaOf(spec, hasStatusSubresource = false) {
  const schema = new CrdSchema(object({ spec, status: object({ phase: text({ default: "New" }) }) }), {
    hasStatusSubresource,
  });
  return {
    prepare(...objects) {
      const { errors, ...rest } = schema.prepare(...objects);
      return {
        ...rest,
        errors: errors.filter(({ error }) => !error.detail.startsWith("name or generateName")),
      };
    },
  };
}
const linesOf = ({ errors }) =>
  errors.map(
    ({ rule, error, isForgiven }) =>
      `${isForgiven ? "forgiven " : ""}${rule} ${error.path}: ${errorBody(error)}`,
  );

describe("preparing", () => {
  test("prunes, drops nulls and applies defaults, also inside a default", () => {
    const schema = schemaOf(
      object({
        gone: text(),
        kept: text({ nullable: true, default: "x" }),
        filled: object({ inner: text({ default: "y" }) }, { default: {} }),
        open: OPEN,
      }),
    );
    const prepared = schema.prepare({
      metadata: { name: "a", lables: {} },
      spec: { gone: null, kept: null, filled: null, open: { any: null }, extra: 1 },
    });
    expect(prepared.object).toEqual({
      metadata: { name: "a" },
      spec: { kept: null, filled: { inner: "y" }, open: { any: null } },
    });
    expect(linesOf(prepared)).toEqual([
      'crd-unknown-field metadata.lables: Forbidden: unknown field "metadata.lables"',
      'crd-unknown-field spec.extra: Forbidden: unknown field "spec.extra"',
    ]);
  });

  test("treats a shared value by the schema of each place, and changes no argument", () => {
    const shared = { a: "1", b: "2" };
    const given = { spec: { first: shared, second: shared } };
    const schema = schemaOf(
      object({ first: object({ a: text() }), second: object({ b: text(), c: text({ default: "3" }) }) }),
    );
    const { object: prepared, old } = schema.prepare(given, given);
    expect([prepared, old]).toEqual(
      Array(2).fill({ spec: { first: { a: "1" }, second: { b: "2", c: "3" } } }),
    );
    expect(shared).toEqual({ a: "1", b: "2" });
  });

  test("takes __proto__ for a key like any other", () => {
    const schema = schemaOf({ type: "object", additionalProperties: text(), required: ["constructor"] });
    const prepared = schema.prepare(JSON.parse('{"spec": {"__proto__": 1}}'));
    expect(JSON.stringify(prepared.object)).toBe('{"spec":{"__proto__":1}}');
    expect(prepared.errors.map(({ error }) => `${error.path}`)).toEqual([
      "spec.constructor",
      "spec.__proto__",
    ]);
  });

  test("leaves status to its subresource, if there is one", () => {
    const given = { status: { phase: "Mine" } };
    expect(schemaOf(OPEN).prepare(given).object).toEqual(given);
    expect(schemaOf(OPEN, true).prepare(given).object).toEqual({});
    expect(schemaOf(OPEN, true).prepare(given, {}).object).toEqual({});
    expect(schemaOf(OPEN, true).prepare(given, { status: {} }).object).toEqual({ status: { phase: "New" } });
  });
});

describe("errors", () => {
  test("each has a rule that is described, and a path into the object", () => {
    const schema = schemaOf(
      object({
        byKey: { type: "object", additionalProperties: array(text({ enum: ["a"] }), SET) },
        inner: { ...OPEN, "x-kubernetes-embedded-resource": true },
      }),
    );
    const { errors } = schema.prepare({
      x: 1,
      spec: { byKey: { "a/b.~0": ["a", "b", "a"] }, inner: { kind: "Pod" } },
    });
    expect(errors.map(({ rule, error }) => [rule, ...jsonPathOf(error.path)])).toEqual([
      ["crd-unknown-field", "x"],
      ["crd-schema", "spec", "byKey", "a/b.~0", 1],
      ["crd-metadata", "spec", "inner", "apiVersion"],
      ["crd-list-key", "spec", "byKey", "a/b.~0", 2],
    ]);
    expect([...errors.map(({ rule }) => rule), "crd-cel"].sort()).toEqual(Object.keys(CRD_RULES).sort());
  });

  test("a junctor's error is at its field, with those of the closest branch", () => {
    const branches = [{ required: ["b"] }, { properties: { a: { minLength: 2 } } }];
    expect(
      linesOf(schemaOf(object({ a: text(), b: text() }, { anyOf: branches })).prepare({ spec: { a: "😀" } })),
    ).toEqual([
      'crd-schema spec: Invalid value: "": "spec" must validate at least one schema (anyOf)',
      'crd-schema spec.a: Invalid value: "😀": spec.a in body should be at least 2 chars long',
    ]);
  });

  test("an unknown field's name cannot steer a terminal", () => {
    expect(linesOf(schemaOf(OPEN).prepare({ "\x1b[2J": 1 })).join()).toMatch(
      /^crd-unknown-field \\x1b\[2J[ -~]*$/,
    );
  });

  test("an unchanged item of a map is forgiven, but not one of a plain list that changed", () => {
    const item = object({ name: text({ maxLength: 1 }) });
    const schema = schemaOf(object({ map: array(item, BY_NAME), list: array(item) }));
    const holding = (...names) => {
      const items = names.map((name) => ({ name }));
      return { spec: { map: items, list: items } };
    };
    expect(linesOf(schema.prepare(holding("a", "old"), holding("old")))).toEqual([
      "forgiven crd-schema spec.map[1].name: Too long: may not be more than 1 byte",
      "crd-schema spec.list[1].name: Too long: may not be more than 1 byte",
    ]);
  });
});

describe("the schema", () => {
  test.each([
    [text({ pattern: "(?=a)" }), "(?="],
    [{ type: "strnig" }, "strnig"],
    [text({ maxLength: "3" }), "maxLength"],
    [array([text()]), "must be an object"],
  ])("is refused on first use if it is %j", (spec, cause) => {
    const schema = schemaOf(spec);
    expect(() => schema.prepare({})).toThrow(InputError);
    expect(() => schema.prepare({})).toThrow(cause);
  });
});

describe("large input", () => {
  test("a pattern that would backtrack for ever ends", () => {
    const { errors } = schemaOf(text({ pattern: "^(a+)+$" })).prepare({ spec: `${"a".repeat(200)}!` });
    expect(errors).toHaveLength(1);
  });

  test("values may nest 20,000 deep, wherever they are", () => {
    const deep = () => JSON.parse(`${"[".repeat(20_000)}${"]".repeat(20_000)}`);
    const schema = schemaOf(object({ open: OPEN, text: text({ enum: ["a"] }), set: array(OPEN, SET) }));
    const given = () => ({
      spec: { open: { a: deep() }, text: deep(), set: [{ a: deep() }, { a: deep() }] },
    });
    expect(
      schema.prepare(given(), given()).errors.map(({ error, isForgiven }) => [`${error.path}`, isForgiven]),
    ).toEqual([
      ["spec.text", true],
      ["spec.text", true],
      ["spec.set[1]", true],
    ]);
  });

  test("every item of a long list may be wrong, and is paired with its old one", () => {
    const items = Array.from({ length: 10_000 }, (_, at) => ({ name: `item-${at}` }));
    const schema = schemaOf(array(object({ name: text({ maxLength: 3 }) }), BY_NAME));
    const { errors } = schema.prepare({ spec: items }, { spec: items.slice(1).reverse() });
    expect(errors).toHaveLength(items.length);
    expect(errors.filter(({ isForgiven }) => !isForgiven).map(({ error }) => `${error.path}`)).toEqual([
      "spec[0].name",
    ]);
  });
});

describe("ratcheting compares sizes", () => {
  const named = (names) => ({ spec: [...names].map((name) => ({ name })) });

  test.each([
    ["loses an item", { minItems: 3 }, "ab", "a", false],
    ["gains a copy of an item", { maxItems: 1 }, "ab", "abb", false],
    ["is only reordered", { minItems: 3 }, "ab", "ba", true],
  ])("a list of the type map that %s", (_, bounds, before, after, isForgiven) => {
    const schema = schemaOf(array(object({ name: text() }), { ...BY_NAME, ...bounds }));
    const { errors } = schema.prepare(named(after), named(before));
    expect(errors.filter(({ rule }) => rule === "crd-schema")).toMatchObject([{ isForgiven }]);
  });

  test("an object that loses a field has changed", () => {
    const schema = schemaOf(object({ a: text(), b: text() }, { required: ["b"] }));
    expect(linesOf(schema.prepare({ spec: { a: "1" } }, { spec: { a: "1", b: "2" } }))).toEqual([
      "crd-schema spec.b: Required value",
    ]);
  });
});
