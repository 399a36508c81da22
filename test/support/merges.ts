import { join } from "node:path";
import { parse } from "yaml";
import { mergeFiles } from "../../src/generate/crd/merge/files.js";
import { array, crdOf, object, specOf, text } from "./crds.js";
import { folderWith } from "./files.js";

export const CEL = "x-kubernetes-validations";
export const thingCrd = (spec) => crdOf("Thing", object({ spec }));

/** Takes whole CRDs. `report` has a line for each note, with no CRD's name. */
export async function mergeOf(crds) {
  const folder = folderWith(crds);
  const { merged, notes } = await mergeFiles(
    Object.fromEntries(Object.keys(crds).map((name) => [name, join(folder, name)])),
  );
  const report = notes.map(
    ({ outcome, subject, text }) => `${outcome}${subject.replace(/^\S+/, "")}: ${text}`,
  );
  const harms = new Set(notes.map(({ harm }) => harm));
  return {
    text: merged[0].text,
    crd: parse(merged[0].text),
    report,
    harm: ["refusal", "loss"].find((one) => harms.has(one)),
  };
}

const INTEGER = { type: "integer" };
const SMALL = { maxItems: 4 };
const name = text({ maxLength: 9 });
const mapOf = (values) => ({ type: "object", additionalProperties: values, maxProperties: 4 });

function fields(isOld) {
  const item = object({ name, ...(isOld && { gone: name }) });
  return {
    stays: name,
    item,
    list: array(item, SMALL),
    map: mapOf(item),
    retyped: isOld ? name : INTEGER,
    values: array(isOld ? name : INTEGER, SMALL),
    time: isOld ? text() : text({ format: "date-time" }),
    closed: isOld ? mapOf(name) : object({ name }),
    untyped: isOld ? name : { "x-kubernetes-preserve-unknown-fields": true },
    ...(isOld && { gone: name, "with-dash": name, namespace: name }),
  };
}

/** A CRD with a rule on `spec`, and its successor, in which fields are gone or have other types. */
export const revisionWith = (...entries) => ({
  existing: thingCrd(object(fields(true), { [CEL]: entries })),
  generated: thingCrd(object(fields(false))),
});

export const entriesOf = (crd) => specOf(crd)[CEL] ?? [];

export const DEAD_RULES = [
  "!has(self.gone)",
  "self.stays != oldSelf.gone",
  "self.?item.?gone.orValue('') != 'a'",
  "has(self.with__dash__dash)",
  "has(self.__namespace__)",
  "self.list.all(x, has(x.gone))",
  "self.list[0].gone != ''",
  "self.list.all(i, x, has(x.gone))",
  "self.list.filter(x, has(x.name)).exists(y, has(y.gone))",
  "self.list.map(x, x).exists(y, has(y.gone))",
  "(self.list + oldSelf.list).all(x, has(x.gone))",
  "[self.item].all(x, has(x.gone))",
  "{'a': self.item}.a.gone != ''",
  "(has(self.stays) ? self.item : oldSelf.item).gone != ''",
  "self.?item.optMap(x, has(x.gone)).orValue(true)",
  "self.map.all(k, has(self.map[k].gone))",
  "self.map.all(k, v, has(v.gone))",
  "has(self.map.key.gone)",
  "self.retyped.startsWith('a')",
  "'a' in self.values",
  "self.values.all(x, x != '')",
  "self.time != ''",
  "self.closed.all(k, k != '')",
  "has(self.untyped)",
];

export const LIVE_RULES = [
  "self.stays != 'self.gone' // self.gone",
  "self.list.all(gone, has(gone.name))",
  "self.list.all(self, has(self.name))",
  "self.map.all(k, k != 'gone' && has(self.map[k].name))",
  "has(self.map.gone)",
  "has(self.retyped)",
  "self.retyped == oldSelf.retyped",
  "self.values.size() < 3",
  "self.item == oldSelf.item",
  "self == oldSelf",
];

const keyed = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
const withRule = (rule) => ({ [CEL]: [{ rule }] });
const UNIQUE = withRule("self.all(a, self.exists_one(b, a == b))");

const costly = (mark) =>
  array(INTEGER, {
    maxItems: 1000,
    [CEL]: [...Array(10).keys()].map((at) => ({
      rule: `self.all(${mark}, self.all(x, x + ${at} != ${mark}))`,
    })),
  });

/** Each part is valid, and what stands in `existing` cannot stand in `generated`. */
export const MISFITS = [
  {
    title: "a transition rule in a list that lost its keys",
    existing: array(object({ name }, { required: ["name"], ...withRule("self == oldSelf") }), keyed),
    generated: array(object({ name }, { required: ["name"] })),
    harm: "loss",
    line: "it reads oldSelf, which needs spec to be a list of the type map",
  },
  {
    title: "a messageExpression that reads a vanished field",
    ...specs(revisionWith({ rule: "has(self.stays)", messageExpression: "'not ' + self.gone" })),
    harm: "loss",
    line: 'kept v1 spec: x-kubernetes-validations rule "has(self.stays)"',
  },
  {
    title: "a fieldPath that names a vanished field",
    ...specs(revisionWith({ rule: "has(self.stays)", fieldPath: ".item['gone']" })),
    harm: "loss",
    line: "dropped v1 spec: the fieldPath of rule",
  },
  {
    title: "a generated rule that reads a field that a hand removed",
    base: object({ a: name, b: name }),
    existing: object({ a: name }),
    generated: object({ a: name, b: name }, withRule("has(self.b)")),
    harm: "refusal",
    line: "its rule reads what is gone or changed type: spec.b",
  },
  {
    title: "a dead rule that the generator emits too",
    existing: object({ a: name, b: name }, withRule("has(self.b)")),
    generated: object({ a: name }, withRule("has(self.b)")),
    harm: "refusal",
    line: "its rule reads what is gone or changed type: spec.b",
  },
  {
    title: "a kept format that changes what a generated rule sees",
    existing: text({ format: "date-time" }),
    generated: text(withRule("self != ''")),
    harm: "refusal",
    line: "changed type: spec",
  },
  {
    title: "a rule that a looser bound makes too costly",
    existing: array(name, { ...SMALL, ...UNIQUE }),
    generated: array(name, { maxItems: 100_000 }),
    harm: "refusal",
    line: "it costs too much",
  },
  {
    title: "kept and generated rules that together cost too much",
    existing: costly("a"),
    generated: costly("b"),
    harm: "refusal",
    line: "together cost too much",
  },
  {
    title: "a default that a kept pattern refuses",
    existing: object({ a: text({ pattern: "^[[:digit:]]+$" }) }),
    generated: object({ a: text() }, { default: { a: "x" } }),
    harm: "refusal",
    line: 'the default {"a": "x"} breaks',
  },
  {
    title: "a default on a kept exclusive bound",
    existing: { ...INTEGER, minimum: 0, exclusiveMinimum: true },
    generated: { ...INTEGER, default: 0 },
    harm: "refusal",
    line: "the default 0 breaks",
  },
  {
    title: "a list's key that is gone",
    base: array(object({ name })),
    existing: array(object({ name }, { required: ["name"] }), keyed),
    generated: array(object({ id: name })),
    harm: "refusal",
    line: 'key "name" is gone',
  },
].map(({ title, harm, line, ...sides }) => ({
  title,
  harm,
  line,
  crds: Object.fromEntries(Object.entries(sides).map(([side, spec]) => [side, thingCrd(spec)])),
}));

function specs({ existing, generated }) {
  return { existing: specOf(existing), generated: specOf(generated) };
}
