import type { Reading } from "./need.js";
import type { Entry, ObjectName, Source } from "./source.js";

const idOf = (namespace: string, name: string): string => [namespace, name].join("/");

/** The objects of one source, by name and by key. Finding them takes constant time. */
export class Store {
  readonly source: Source;
  readonly #byName = new Map<string, Entry>();
  /** Most keys have one object, and a set for each would double the memory. */
  readonly #byKey = new Map<string, Entry | Set<Entry>>();

  constructor(source: Source) {
    this.source = source;
  }

  get size(): number {
    return this.#byName.size;
  }

  get({ namespace, name }: ObjectName): Entry | undefined {
    return this.#byName.get(idOf(namespace, name));
  }

  put(object: unknown, name: ObjectName): Entry {
    const entry = this.source.entryOf(object, name);
    this.remove(name);
    this.#byName.set(idOf(entry.namespace, entry.name), entry);
    for (const key of entry.keys) {
      const held = this.#byKey.get(key);
      this.#byKey.set(
        key,
        held === undefined ? entry : (held instanceof Set ? held : new Set([held])).add(entry),
      );
    }
    return entry;
  }

  remove(name: ObjectName): void {
    const entry = this.get(name);
    if (entry === undefined) return;
    this.#byName.delete(idOf(entry.namespace, entry.name));
    for (const key of entry.keys) {
      const held = this.#byKey.get(key);
      if (held instanceof Set && held.size > 1) held.delete(entry);
      else this.#byKey.delete(key);
    }
  }

  find(reading: Reading): Iterable<Entry> {
    const { namespace = "", name, key } = reading;
    const named = name === undefined ? undefined : this.get({ namespace, name });
    if (key === undefined) return named ? [named] : [];
    const held = this.#byKey.get(this.source.keyOf(reading));
    const all = held instanceof Set ? held : new Set(held && [held]);
    return name === undefined ? all : named && all.has(named) ? [named] : [];
  }
}
