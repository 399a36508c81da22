// Draws values that a schema accepts. The plainest come first, and then random ones that follow the hints.
import { isObject, type JsonObject, listAt, without } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { settingOf } from "../structural/keyword-table.js";
import {
  CEL_RULES,
  hasDefault,
  isEmbeddedResource,
  listMapKeys,
  propertySchema,
} from "../structural/keywords.js";
import {
  itemsNode,
  nameOf,
  othersNode,
  propertyNames,
  propertyNode,
  type SchemaNode,
} from "../structural/nodes.js";
import { type DemandJudge, demandsOf } from "./demands.js";
import { cluesFor, combined, type Hints, hintsOf, NO_HINTS, ownName } from "./hints.js";
import { Random } from "./random.js";
import { scalarsFor, serialScalars, sizesNear } from "./scalars.js";

/** How many random values are tried when the plainest is refused, and how many changes to an object that is refused. */
const TRIES = 100;
const REPAIRS = 16;
/** This many comparisons of two items count as one step. */
const PAIRS_A_STEP = 50;
/** One more than the highest `maxItems` that is common. */
const MAX_ITEMS = 10_001;
/** In a longer list or map, every item is plain. */
const FEW = 4;

const KEY: JsonObject = { type: "string" };
const TYPE_FIELDS: JsonObject = { apiVersion: "v1", kind: "Pod" };

/** A value that must be inside the one that is drawn. */
export interface Goal {
  /** The schemas that lead down to it. */
  readonly route: readonly SchemaNode[];
  readonly value: unknown;
}

const isContainer = ({ schema }: SchemaNode): boolean =>
  (schema.type === "object" || schema.type === "array") && !settingOf(schema, "enum");

// Hints and schemas are remembered by identity, since the same few are met thousands of times.
const withOwn = memoized((given: Hints) =>
  memoized((schema: JsonObject) => combined(given, hintsOf(schema))),
);
const scalarsByName = memoized((_: Hints) => memoized((_: JsonObject) => new Map<string, unknown[]>()));

function scalarsOf(node: SchemaNode, given: Hints): unknown[] {
  const [{ schema }, name] = [node, ownName(node)];
  const known = scalarsByName(given)(schema);
  if (!known.has(name)) {
    const values = scalarsFor(schema, cluesFor(node, withOwn(given)(schema)));
    known.set(name, schema.nullable === true ? [...values, null] : values);
  }
  return known.get(name) as unknown[];
}

/** `undefined` stands for no value throughout. */
export class Drawer {
  readonly #random = new Random();
  readonly #judge: DemandJudge;
  readonly #isUpdated: boolean;
  readonly #plain = new Map<JsonObject, unknown>();
  #steps = 0;

  /** With `isUpdated`, a value must also pass as an update of itself, since a rule about a change may need other fields. */
  constructor(judge: DemandJudge, isUpdated = false) {
    this.#judge = judge;
    this.#isUpdated = isUpdated;
  }

  /** Sets how much more work may be done. Judging a value, or running a rule on it, is one step. */
  allowing(steps: number): this {
    this.#steps = steps;
    return this;
  }

  accepts(node: SchemaNode, value: unknown): boolean {
    // A rule may compare every item of a list with every other.
    const pairs = Array.isArray(value) && node.schema[CEL_RULES] ? value.length ** 2 : 0;
    this.#steps -= 1 + listAt(node.schema, [CEL_RULES]).length + Math.floor(pairs / PAIRS_A_STEP);
    const passes = (old?: unknown): boolean =>
      this.#judge.judge(demandsOf(node.schema), node, value, old) === "passes";
    return value !== undefined && passes() && (!this.#isUpdated || passes(value));
  }

  /** Valid values, the plainest first. There may be repeats. */
  *values(node: SchemaNode, hints: Hints, tries: number, goal?: Goal): Generator<unknown> {
    if (!isContainer(node)) {
      for (const value of scalarsOf(node, hints)) if (this.accepts(node, value)) yield value;
      return;
    }
    const plainest = this.#container(node, undefined, goal);
    // A member has no valid value, and nothing around it can change that.
    if (plainest === undefined) return;
    if (this.accepts(node, plainest)) yield plainest;
    yield* this.#randomContainers(node, hints, tries, goal);
  }

  /** The plainest valid value that holds the goal. With hints, a random one. */
  around(node: SchemaNode, goal: Goal, hints?: Hints): unknown {
    if (goal.route.length === 0) return goal.value;
    const random = hints && this.#randomContainer(node, hints, goal);
    const [value] = random === undefined ? this.values(node, NO_HINTS, TRIES, goal) : [random];
    return value;
  }

  #plainValue(node: SchemaNode): unknown {
    if (!this.#plain.has(node.schema)) {
      const [first] = this.values(node, NO_HINTS, TRIES);
      if (first !== undefined || this.#steps > 0) this.#plain.set(node.schema, first);
    }
    return this.#plain.get(node.schema);
  }

  /** A plain value that differs for each `serial`, if it can. */
  #serialValue(node: SchemaNode, serial: number): unknown {
    const plain = this.#plainValue(node);
    if (serial === 0 || plain === undefined || Array.isArray(plain)) return plain;
    const varied = ([name, value]: [string, unknown]): [string, unknown] => {
      const member = propertyNode(node, name);
      return [name, member ? this.#serialValue(member, serial) : value];
    };
    const options = isContainer(node)
      ? [Object.fromEntries(Object.entries(plain as JsonObject).map(varied))]
      : serialScalars(node.schema, plain, serial);
    return options.find((value) => this.accepts(node, value)) ?? plain;
  }

  /** A valid value: often one that the hints name, and sometimes the plainest. */
  #randomValue(node: SchemaNode, hints: Hints): unknown {
    const stated = cluesFor(node, hints).filter(
      ({ value, about }) => about.length > 0 && value !== undefined,
    );
    if (isContainer(node)) {
      const isNull =
        stated.some(({ value }) => value === null) && this.#random.chance(0.5) && this.accepts(node, null);
      return isNull ? null : (this.#randomContainer(node, hints, undefined) ?? this.#plainValue(node));
    }
    for (let left = 3; left > 0 && this.#random.chance(0.8); left--) {
      const isStated = stated.length > 0 && this.#random.chance(0.5);
      const value = isStated ? this.#random.pick(stated).value : this.#random.pick(scalarsOf(node, hints));
      if (this.accepts(node, value)) return value;
    }
    return this.#plainValue(node);
  }

  *#randomContainers(
    node: SchemaNode,
    hints: Hints,
    tries: number,
    goal: Goal | undefined,
  ): Generator<unknown> {
    // Where many tries in a row give nothing valid, the schema demands what cannot be drawn.
    for (let [left, misses] = [tries, 0]; left > 0 && misses < TRIES && this.#steps > 0; left--) {
      const value = this.#randomContainer(node, left % 2 === 0 ? hints : withOwn(hints)(node.schema), goal);
      misses = value === undefined ? misses + 1 : 0;
      if (value !== undefined) yield value;
    }
  }

  /** Where the schema's own rules refuse an object, one other field is often enough, such as the `type` of a union. */
  #randomContainer(node: SchemaNode, hints: Hints, goal: Goal | undefined): unknown {
    const value = this.#container(node, hints, goal);
    if (this.accepts(node, value)) return value;
    const own = withOwn(hints)(node.schema);
    const fixed = goal?.route[0] && nameOf(goal.route[0]);
    const names = propertyNames(node.schema).filter(
      (name) => name !== fixed && hintsOf(node.schema).names.has(name),
    );
    if (!isObject(value) || names.length === 0) return undefined;
    const present = names.filter((name) => Object.hasOwn(value, name));
    for (let left = REPAIRS; left > 0 && this.#steps > 0; left--) {
      const name = this.#random.pick(present.length > 0 && this.#random.chance(0.5) ? present : names);
      const member = this.#random.chance(0.8)
        ? this.#randomValue(propertyNode(node, name) as SchemaNode, own)
        : undefined;
      const repaired = member === undefined ? without(value, [name]) : { ...value, [name]: member };
      if (this.accepts(node, repaired)) return repaired;
    }
    return undefined;
  }

  /** A list or an object whose members are valid. With no hints, it is as plain as it can be. */
  #container(node: SchemaNode, hints: Hints | undefined, goal: Goal | undefined): unknown {
    const [next, ...route] = goal?.route ?? [];
    const wanted = goal && next && this.around(next, { ...goal, route }, hints);
    if (next && wanted === undefined) return undefined;
    const items = itemsNode(node);
    if (items) return this.#filled(items, next ? [wanted] : [], this.#size(node, "Items", hints), hints);
    const entries = new Map(this.#properties(node, hints));
    if (next) entries.set(nameOf(next) ?? this.#key(node, entries, hints), wanted);
    this.#addOthers(node, entries, hints);
    return [...entries.values()].includes(undefined) ? undefined : Object.fromEntries(entries);
  }

  #size(node: SchemaNode, noun: "Items" | "Properties", hints: Hints | undefined): number {
    const least = Number(settingOf(node.schema, `min${noun}`) ?? 0);
    if (hints === undefined) return least;
    const most = Math.min(MAX_ITEMS, Number(settingOf(node.schema, `max${noun}`) ?? MAX_ITEMS));
    const near = sizesNear(cluesFor(node, hints));
    const size = this.#random.pick(
      near.length > 0 && this.#random.chance(0.4) ? near : [0, 1, 1, 1, 2, 2, 3],
    );
    return Math.max(least, Math.min(most, size));
  }

  #filled(
    item: SchemaNode,
    given: readonly unknown[],
    size: number,
    hints: Hints | undefined,
  ): unknown[] | undefined {
    const values = [...given];
    while (values.length < size && this.#steps > 0) {
      if (hints === undefined || size > FEW) values.push(this.#serialValue(item, values.length));
      else if (values.length > 0 && this.#random.chance(0.35))
        values.push(this.#twin(item, this.#random.pick(values), hints));
      else values.push(this.#randomValue(item, hints));
    }
    return values.includes(undefined) ? undefined : values;
  }

  /** The same item, or one that differs in one field, for the rules that demand that items are unique. */
  #twin(item: SchemaNode, original: unknown, hints: Hints): unknown {
    if (!isObject(original) || this.#random.chance(0.3)) return original;
    const name = this.#random.pick(listMapKeys(item.parent?.schema ?? {}) ?? propertyNames(item.schema));
    const member = name === undefined ? undefined : propertyNode(item, name);
    const twin = member && { ...original, [name]: this.#randomValue(member, hints) ?? original[name] };
    return this.accepts(item, twin) ? twin : original;
  }

  /** Some of the fields that the hints name. If they name none, a rule may read the object whole, so any field will do. */
  #chosenNames(schema: JsonObject, hints: Hints): string[] {
    const all = propertyNames(schema);
    const hinted = all.filter((name) => hints.names.has(name));
    const density = this.#random.pick([0.2, 0.6, 0.95]);
    if (hinted.length > 0) return hinted.filter(() => this.#random.chance(density));
    return all.length > 0 && this.#random.chance(density) ? [this.#random.pick(all)] : [];
  }

  /** The required fields, and with hints some others. */
  #properties(node: SchemaNode, hints: Hints | undefined): [string, unknown][] {
    const { schema } = node;
    const required = (listAt(schema, ["required"]) as string[]).filter(
      (name) => !hasDefault(propertySchema(schema, name) ?? {}),
    );
    const chosen = hints ? this.#chosenNames(schema, hints) : [];
    const drawn = [...new Set([...required, ...chosen])].map((name): [string, unknown] => {
      const member = propertyNode(node, name) ?? othersNode(node, name);
      const isRandom = hints && (hints.names.has(name) || chosen.includes(name));
      return [name, member && (isRandom ? this.#randomValue(member, hints) : this.#plainValue(member))];
    });
    const typeFields = Object.entries(TYPE_FIELDS).filter(([name]) => !propertySchema(schema, name)?.enum);
    return isEmbeddedResource(schema) ? [...drawn, ...typeFields] : drawn;
  }

  /** Adds a map's entries, or as many optional fields as an object needs to have its size. */
  #addOthers(node: SchemaNode, entries: Map<string, unknown>, hints: Hints | undefined): void {
    const others = othersNode(node);
    const isCounted = hints && (others || sizesNear(cluesFor(node, hints)).length > 0);
    const size = this.#size(node, "Properties", isCounted ? hints : undefined);
    for (const name of propertyNames(node.schema).filter((one) => !entries.has(one))) {
      const value =
        entries.size < size ? this.#plainValue(propertyNode(node, name) as SchemaNode) : undefined;
      if (value !== undefined) entries.set(name, value);
    }
    const count = size - entries.size;
    for (const value of (others && this.#filled(others, [], count, hints)) ?? [])
      entries.set(this.#key(node, entries, count > FEW ? undefined : hints), value);
  }

  /** A key that the object does not have, and that its schema does not name. */
  #key(node: SchemaNode, entries: ReadonlyMap<string, unknown>, hints: Hints | undefined): string {
    const names = [...(hints?.names ?? [])];
    const isNamed = names.length > 0 && this.#random.chance(0.3);
    let key = `${isNamed ? this.#random.pick(names) : hints ? this.#randomValue({ ...node, schema: KEY }, hints) : "a"}`;
    for (let serial = entries.size; entries.has(key) || propertySchema(node.schema, key); serial++)
      key = `a${serial}`;
    return key;
  }
}
