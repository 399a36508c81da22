// Changes to one field, `spec.f`, each with what `crd diff` must say of it.
import { array, crdOf, object, text } from "./crds.js";

const CEL = "x-kubernetes-validations";
const KEEP = { "x-kubernetes-preserve-unknown-fields": true };
const EITHER = { "x-kubernetes-int-or-string": true };
const int = (more) => ({ type: "integer", ...more });
const number = (more) => ({ type: "number", ...more });
const map = (values, more) => ({ type: "object", additionalProperties: values, ...more });
const ruled = (schema, ...rules) => ({
  ...schema,
  [CEL]: rules.map((rule) => (typeof rule === "string" ? { rule } : rule)),
});
const ab = (more, b = text()) => object({ a: text(), b }, more);
const needs = (...names) => names.map((name) => ({ required: [name] }));
const item = object({ a: text(), b: text() }, { required: ["a", "b"] });
const keyed = (keys, items = item) =>
  array(items, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys });
const SET = { "x-kubernetes-list-type": "set" };
const short = text({ maxLength: 20 });
const union = (...types) => ({
  type: text({ enum: types }),
  ...Object.fromEntries(types.map((name) => [name, object({})])),
});

export const withField = (f) => crdOf("Thing", object({ spec: object({ ...(f && { f }), other: text() }) }));

/** Neither CRD differs from the other in anything that counts. */
export const SAME = {
  "the order of an enum": [text({ enum: ["a", "b"] }), text({ enum: ["b", "a"] })],
  "the order of required": [ab({ required: ["a", "b"] }), ab({ required: ["b", "a"] })],
  "the order of oneOf": [ab({ oneOf: needs("a", "b") }), ab({ oneOf: needs("b", "a") })],
  "the order inside a branch": [
    ab({ not: { anyOf: [{ required: ["a", "b"] }, ...needs("a")] } }),
    ab({ not: { anyOf: [...needs("a"), { required: ["b", "a"] }] } }),
  ],
  "the order of rules": [ruled(int(), "self > 0", "self < 9"), ruled(int(), "self < 9", "self > 0")],
  "the order of a list's keys": [keyed(["a", "b"]), keyed(["b", "a"])],
  "the spaces, quotes and brackets of a rule": [
    ruled(text(), "self != 'a' && self != 'b'"),
    ruled(text(), '(self!="a")&&self != "b" // why'),
  ],
  "values that are implied": [
    array(text()),
    array(text({ nullable: false, minLength: 0, default: null }), {
      "x-kubernetes-list-type": "atomic",
      minItems: 0,
    }),
  ],
};

/** The last is what the new CRD does to the stored witness. */
export const REFUSING = {
  "a lower maximum": [int({ maximum: 9 }), int({ maximum: 5 }), "forgiven"],
  "an exclusive minimum": [
    number({ minimum: 0.5 }),
    number({ minimum: 0.5, exclusiveMinimum: true }),
    "forgiven",
  ],
  "a fraction below a bound": [
    number({ minimum: 1, maximum: 2, exclusiveMaximum: true }),
    number({ minimum: 1, maximum: 1.9, exclusiveMaximum: false }),
    "forgiven",
  ],
  "an exclusive bound whose fraction the API server drops": [
    number({ maximum: 2 }),
    number({ maximum: 2.5, exclusiveMaximum: true }),
    "forgiven",
  ],
  multipleOf: [int({ multipleOf: 10, minimum: 15 }), int({ multipleOf: 20, minimum: 15 }), "forgiven"],
  "maxLength under a pattern": [
    text({ pattern: "^v[0-9]+(-[a-z]{3})*$" }),
    text({ pattern: "^v[0-9]+(-[a-z]{3})*$", maxLength: 5000 }),
    "forgiven",
  ],
  minLength: [text(), text({ minLength: 1 }), "forgiven"],
  "maxLength of bytes": [text({ format: "byte" }), text({ format: "byte", maxLength: 10 }), "forgiven"],
  "a pattern that refuses only a trailing line end": [
    text({ pattern: "^[a-z]+" }),
    text({ pattern: "^[a-z]+.*$" }),
    "forgiven",
  ],
  "a pattern that lost one letter": [
    text({ pattern: "^\\pL{2}-\\d$" }),
    text({ pattern: "^[^Ж]\\pL-\\d$" }),
    "forgiven",
  ],
  "an enum in place of a pattern": [
    text({ pattern: "^(a|b|c)$" }),
    text({ pattern: "^(a|b|c)$", enum: ["a", "b"] }),
    "forgiven",
  ],
  "a value out of an enum": [int({ enum: [1, 2] }), int({ enum: [1] }), "forgiven"],
  "a format": [text(), text({ format: "hostname" }), "forgiven"],
  "maxItems of a list that is a map": [keyed(["a"]), { ...keyed(["a"]), maxItems: 300 }, "forgiven"],
  "maxItems of a set of addresses": [
    array(text({ format: "ipv4" }), SET),
    array(text({ format: "ipv4" }), { ...SET, maxItems: 20 }),
    "forgiven",
  ],
  minItems: [array(text()), array(text(), { minItems: 1 }), "forgiven"],
  "maxProperties of a map": [map(int()), map(int(), { maxProperties: 40 }), "forgiven"],
  "maxProperties of an object": [ab(), ab({ maxProperties: 1 }), "forgiven"],
  minProperties: [ab(), ab({ minProperties: 1 }), "forgiven"],
  "a bound on a map's values": [map(text()), map(text({ maxLength: 3 })), "forgiven"],
  "a required field": [ab(), ab({ required: ["b"] }), "forgiven"],
  "a branch added to oneOf": [ab({ oneOf: needs("a") }), ab({ oneOf: needs("a", "b") }), "forgiven"],
  "a branch out of anyOf": [ab({ anyOf: needs("a", "b") }), ab({ anyOf: needs("a") }), "forgiven"],
  "a bound in allOf": [ab(), ab({ allOf: [{ properties: { a: { maxLength: 2 } } }] }), "forgiven"],
  not: [text(), text({ not: { enum: ["root"] } }), "forgiven"],
  "a new rule": [short, ruled(short, "!self.startsWith('kube-')"), "forgiven"],
  "a rewritten rule": [ruled(int(), "self <= 10"), ruled(int(), "self < 10"), "forgiven"],
  "a rewritten pattern in a rule": [
    ruled(short, "self.matches('^[a-z]+[0-9]*$')"),
    ruled(short, "self.matches('^[a-z]+[0-9]?$')"),
    "forgiven",
  ],
  "a rule about the keys of a map": [
    map(text(), { maxProperties: 9 }),
    ruled(map(text(), { maxProperties: 9 }), "!('x' in self)"),
    "forgiven",
  ],
  "a rule that is an error where a field is absent": [
    ab(),
    ruled(ab(), "self.a != 'x' || self.a == 'x'"),
    "stuck",
  ],
  "a field that a rule around it needs another for": [
    ruled(ab(), "has(self.a) == has(self.b)"),
    ruled(ab({}, text({ maxLength: 1 })), "has(self.a) == has(self.b)"),
    "forgiven",
  ],
  "the default of a required field, removed": [
    ab({ required: ["b"] }, text({ default: "x" })),
    ab({ required: ["b"] }),
    "unaffected",
  ],
  "a default that a rule refuses": [
    ruled(ab(), "!has(self.a) || !has(self.b)"),
    ruled(ab({}, text({ default: "x" })), "!has(self.a) || !has(self.b)"),
    "forgiven",
  ],
  "a new field whose default is one too many": [
    object({ a: text() }, { maxProperties: 1 }),
    ab({ maxProperties: 1 }, text({ default: "x" })),
    "forgiven",
  ],
  "nullable beside an enum, which a null never passes": [
    text({ enum: ["a"] }),
    text({ enum: ["a"], nullable: true }),
    "unaffected",
  ],
  "items that are no longer nullable": [array(text({ nullable: true })), array(text()), "forgiven"],
  "a number that must be an integer": [number(), int(), "forgiven"],
  "another type": [text(), int(), "apply-fails"],
  "an int-or-string that must be a string": [EITHER, text(), "apply-fails"],
  "an optional field where unknown ones were kept": [
    { type: "object", ...KEEP },
    object({ a: text() }, KEEP),
    "apply-fails",
  ],
  "a list that becomes a set": [array(text()), array(text(), SET), "apply-fails"],
  "a list with fewer keys": [keyed(["a", "b"]), keyed(["a"]), "apply-fails"],
  "an embedded resource": [
    { type: "object", ...KEEP },
    { type: "object", ...KEEP, "x-kubernetes-embedded-resource": true },
    "stuck",
  ],
  "a field that becomes immutable": [short, ruled(short, "self == oldSelf"), "unaffected"],
  "an object that becomes immutable": [item, ruled(item, "self == oldSelf"), "unaffected"],
  "an object inside another that becomes immutable": [
    object({ c: object({ d: ab() }) }, { required: ["c"] }),
    ruled(object({ c: object({ d: ab() }) }, { required: ["c"] }), "self.c == oldSelf.c"),
    "unaffected",
  ],
  "items that become immutable": [keyed(["a"]), keyed(["a"], ruled(item, "self == oldSelf")), "unaffected"],
  "a field that becomes immutable beside a rule that an update needs another field for": [
    ruled(ab({}, short), "self.a == oldSelf.a"),
    ruled(ab({}, ruled(short, "self == oldSelf")), "self.a == oldSelf.a"),
    "unaffected",
  ],
  "a list that becomes nullable under a rule that counts on its default": [
    ruled(object({ l: array(text(), { default: [] }) }), "size(self.l) < 9"),
    ruled(object({ l: array(text(), { default: [], nullable: true }) }), "size(self.l) < 9"),
    "unaffected",
  ],
  "a number that must rise with every update": [int(), ruled(int(), "self > oldSelf"), "stuck"],
  "a rule that does its own ratcheting": [
    short,
    ruled(short, { rule: "oldSelf.orValue('') == self || size(self) <= 5", optionalOldSelf: true }),
    "forgiven",
  ],
  "a rule about a new field that has a default": [
    object({ a: text() }),
    ruled(ab({}, text({ default: "x" })), "!has(self.b) || has(self.a)"),
    "forgiven",
  ],
  "a field that cannot be unset": [ab(), ruled(ab(), "!has(oldSelf.a) || has(self.a)"), "unaffected"],
};

export const PRUNING = {
  "a field": [ab(), object({ a: text() })],
  "unknown fields": [ab(KEEP), ab()],
  "the entries of a map": [map(text()), ab()],
  "a null": [text({ nullable: true }), text()],
};

export const SAFE = {
  "a description": [text({ description: "a" }), text({ description: "b" })],
  "a rule's message": [
    ruled(int(), { rule: "self > 0", message: "a" }),
    ruled(int(), { rule: "self > 0", message: "b" }),
  ],
  "a removed rule": [ruled(int(), "self > 0"), int()],
  "an optional field deep inside": [
    array(map(object({ a: text() }))),
    array(map(ab({}, text({ minLength: 9 })))),
  ],
  "a required field with a new optional parent": [undefined, ab({ required: ["a"] })],
  "a new required field with a default": [
    object({ a: text() }),
    ab({ required: ["b"] }, text({ default: "x" })),
  ],
  "an old field that becomes required and gets a default": [
    ab(),
    ab({ required: ["b"] }, text({ default: "x" })),
  ],
  "looser bounds": [
    text({ minLength: 2, maxLength: 3, pattern: "a", format: "email" }),
    text({ minLength: 1, maxLength: 4 }),
  ],
  "the same bound of an integer, in other words": [
    int({ minimum: 0, exclusiveMinimum: true }),
    int({ minimum: 1 }),
  ],
  "a wider enum": [text({ enum: ["a"] }), text({ enum: ["a", "b"] })],
  "keywords that every value of the enum passes": [
    text({ enum: ["a"] }),
    ruled(text({ enum: ["a"], maxLength: 1, pattern: "a" }), "self != ''"),
  ],
  "lengths that the pattern implies": [
    text({ pattern: "^[a-z]{1,63}$" }),
    text({ pattern: "^[a-z]{1,63}$", minLength: 1, maxLength: 63 }),
  ],
  "a bound that moved into allOf": [text({ maxLength: 3 }), text({ allOf: [{ maxLength: 3 }] })],
  "a branch added to anyOf": [ab({ anyOf: needs("a") }), ab({ anyOf: needs("a", "b") })],
  "a oneOf that asks for less": [
    ab({ oneOf: [{ required: ["a", "b"] }, { not: { required: ["a"] } }] }),
    ab({ oneOf: [...needs("a"), { not: { required: ["a"] } }] }),
  ],
  "a oneOf that is gone": [ab({ oneOf: needs("a", "b") }), ab()],
  "the anyOf that generators write for an int-or-string": [
    EITHER,
    { ...EITHER, anyOf: [{ type: "integer" }, { type: "string" }] },
  ],
  "a wider type": [object({ a: int(), b: text() }), object({ a: number(), b: EITHER })],
  "a format that nothing checks": [int(), int({ format: "int64" })],
  "unknown fields that are kept": [ab(), ab(KEEP)],
  "fields that become a map": [ab(), map(text())],
  nullable: [text(), text({ nullable: true })],
  "a new member of a union, with its rules": [
    object(union("x"), { required: ["type"] }),
    ruled(
      object(union("x", "y"), { required: ["type"] }),
      "!(has(self.y) && self.type != 'y')",
      "self.type == 'y' ? has(self.y) : true",
    ),
  ],
  "a rule about a new field of a list's items": [
    object({ l: array(object({ a: text() }), { maxItems: 3 }) }),
    ruled(
      object({ l: array(ab(), { maxItems: 3 }) }),
      "!has(self.l) || self.l.all(x, !has(x.b) || has(x.a))",
    ),
  ],
};

export const UNDECIDED = {
  "a wider pattern": [text({ pattern: "^[a-z]+$" }), text({ pattern: "^[a-z0-9]+$" })],
  "a rule in other words": [ruled(int(), "self > 0"), ruled(int(), "self >= 1")],
  "a rule that became a keyword": [ruled(ab(), "has(self.b)"), ab({ required: ["b"] })],
  "a bound that a rule around it had": [
    ruled(ab(), "!has(self.b) || size(self.b) < 3"),
    ab({}, text({ maxLength: 2 })),
  ],
  "a branch added to oneOf that never matches with another": [
    text({ oneOf: [{ enum: ["a"] }] }),
    text({ oneOf: [{ enum: ["a"] }, { enum: ["b"] }] }),
  ],
  "a branch added to oneOf for a new field": [
    object({ a: text() }, { oneOf: needs("a") }),
    ab({ oneOf: needs("a", "b") }),
  ],
  "a narrower type that the enum had already": [{ ...EITHER, enum: ["a"] }, text({ enum: ["a"] })],
  "another default": [text({ default: "a" }), text({ default: "b" })],
  "a list that is no longer a map": [keyed(["a"]), array(item)],
  "an atomic map": [map(text()), map(text(), { "x-kubernetes-map-type": "atomic" })],
  "a format that only a later release checks": [int(), int({ format: "int32" })],
};
