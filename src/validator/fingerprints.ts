import { isObject, type JsonObject, own } from "../formats/json.js";
import { classify, MISTYPED, type Slot } from "./classify.js";
import type { Selector } from "./selector.js";
import type { ListShape, ObjectShape, Shape } from "./shape.js";

/** `loose` is for ratcheting: lists may be in any order, and an object with no known field set is not set. */
export type Likeness = "exact" | "loose";

const UNSET = -1;

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Gives equal values equal numbers, so that comparing many values takes n log n time. */
export class Fingerprints {
  readonly #ids = new Map<string, number>();
  readonly #likeness: Likeness;

  constructor(likeness: Likeness) {
    this.#likeness = likeness;
  }

  /** Of what `Selector.read` gives. Only the fields that the schema knows count. */
  read(base: unknown, selector: Selector): number {
    const value = selector.read(base);
    return this.#known(value, selector.shape);
  }

  /** Tells which old item an item pairs with: by key or else, if `byValue`, by value. */
  pairing(item: unknown, { item: shape, key }: ListShape, byValue: boolean): string {
    const keyShape = key !== undefined && shape.kind === "object" ? shape.fields.get(key) : undefined;
    const name = keyShape && isObject(item) ? classify(own(item, `${key}`), keyShape, "property") : undefined;
    if (name !== undefined && name !== MISTYPED) return `key ${this.json(name)}`;
    return byValue ? `value ${this.#member(item, shape, "item")}` : "";
  }

  /** Of any JSON value. No recursion: a mistyped value may nest thousands deep. */
  json(root: unknown): number {
    if (!isContainer(root)) return this.#intern(typeof root === "string" ? `"${root}` : String(root));
    // Breadth first, so that going backwards meets the containers inside each one just before it needs them.
    const containers = [root];
    for (const container of containers) {
      for (const member of Object.values(container)) if (isContainer(member)) containers.push(member);
    }
    const ids = new Int32Array(containers.length);
    let next = containers.length;
    for (let at = containers.length - 1; at >= 0; at--) {
      const container = containers[at] as object;
      const members = Object.values(container)
        .reverse()
        .map((member) => (isContainer(member) ? (ids[--next] as number) : this.json(member)))
        .reverse();
      ids[at] = Array.isArray(container) ? this.#list(members) : this.#map(Object.keys(container), members);
    }
    return ids[0] as number;
  }

  #known(value: unknown, shape: Shape): number {
    if (value === undefined) return UNSET;
    if (value === MISTYPED) return this.#intern("mistyped");
    switch (shape.kind) {
      case "scalar":
        return this.json(value);
      case "list":
        return this.#list((value as unknown[]).map((item) => this.#member(item, shape.item, "item")));
      case "map":
        return this.#map(
          Object.keys(value as object),
          Object.values(value as object).map((one) => this.#member(one, shape.value, "key")),
        );
      case "object":
        return this.#object(value as JsonObject, shape);
    }
  }

  #member(raw: unknown, shape: Shape, slot: Slot): number {
    const member = classify(raw, shape, slot);
    return member === MISTYPED ? this.json(raw) : this.#known(member, shape);
  }

  #object(object: JsonObject, { fields }: ObjectShape): number {
    let text = "";
    for (const [name, shape] of fields) {
      const id = this.#member(own(object, name), shape, "property");
      if (id !== UNSET) text += `${name}:${id},`;
    }
    return text === "" && this.#likeness === "loose" ? UNSET : this.#intern(`(${text}`);
  }

  #map(keys: readonly string[], ids: readonly number[]): number {
    return this.#intern(
      `{${keys.flatMap((key, at) => (ids[at] === UNSET ? [] : `${this.json(key)}:${ids[at]}`)).sort()}`,
    );
  }

  #list(ids: number[]): number {
    return this.#intern(`[${this.#likeness === "exact" ? ids : ids.sort((a, b) => a - b)}`);
  }

  #intern(text: string): number {
    return this.#ids.get(text) ?? this.#ids.set(text, this.#ids.size).size - 1;
  }
}
