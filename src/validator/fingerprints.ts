import { classify, MISTYPED, membersOf, readShallow } from "./read.js";
import { itemOf, keyOf, rootSelector, type Selector } from "./selector.js";
import type { ListShape, Shape } from "./shape.js";

/** `loose` is for ratcheting: lists may be in any order, and an object with no known field set is not set. */
export type Likeness = "exact" | "loose";

const UNSET = -1;

type Member = readonly [name: string | number, id: number];

/** Gives equal values equal numbers, so that comparing many values takes n log n time. */
export class Fingerprints {
  readonly #ids = new Map<string, number>();
  readonly #likeness: Likeness;

  constructor(likeness: Likeness) {
    this.#likeness = likeness;
  }

  /** Of what `readShallow` gives. Only the fields that the schema knows count. */
  read(base: unknown, selector: Selector): number {
    const value = readShallow(base, selector);
    return this.#known(value, selector.shape);
  }

  /** Tells which old item an item pairs with: by key or else, if `byValue`, by value. */
  pairing(shape: ListShape, byValue: boolean): (item: unknown) => string {
    const list = { ...rootSelector(shape), shape };
    const key = keyOf(list);
    const whole = itemOf(list);
    return (item) => {
      const name = key && readShallow(item, key);
      if (name !== undefined && name !== MISTYPED) return `key ${this.json(name)}`;
      return byValue ? `value ${this.read(item, whole)}` : "";
    };
  }

  /** Of any JSON value. No recursion: a mistyped value may nest thousands deep. */
  json(root: unknown): number {
    const containers: object[] = [];
    const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;
    if (!isContainer(root)) return this.#intern(JSON.stringify(root));
    containers.push(root);
    for (const container of containers) {
      for (const member of Object.values(container)) if (isContainer(member)) containers.push(member);
    }
    const done = new Map<unknown, number>();
    for (const container of containers.reverse()) {
      const members = Object.entries(container).map(
        ([name, member]): Member => [name, done.get(member) ?? this.json(member)],
      );
      done.set(container, this.#container(members, Array.isArray(container)));
    }
    return done.get(root) as number;
  }

  #known(value: unknown, shape: Shape): number {
    if (value === MISTYPED) return this.#intern("mistyped");
    if (value === undefined) return UNSET;
    if (shape.kind === "scalar") return this.json(value);
    const members: Member[] = [];
    for (const [name, raw, memberShape, slot] of membersOf(value, shape)) {
      const member = classify(raw, memberShape, slot);
      const id = member === MISTYPED ? this.json(raw) : this.#known(member, memberShape);
      if (id !== UNSET || slot === "item") members.push([name, id]);
    }
    if (members.length === 0 && this.#likeness === "loose") return UNSET;
    return this.#container(members, shape.kind === "list");
  }

  #container(members: readonly Member[], isList: boolean): number {
    if (!isList) return this.#intern(`{${members.map(([name, id]) => `${this.json(name)}:${id}`).sort()}`);
    const ids = members.map(([, id]) => id);
    return this.#intern(`[${this.#likeness === "exact" ? ids : ids.sort((a, b) => a - b)}`);
  }

  #intern(text: string): number {
    const id = this.#ids.get(text) ?? this.#ids.size;
    this.#ids.set(text, id);
    return id;
  }
}
