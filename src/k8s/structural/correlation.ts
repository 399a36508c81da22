import { isObject, isSameJson, type JsonObject, own } from "../../base/json/values.js";
import { jsonPathOf, type Path } from "../field/path.js";
import { itemSchema, listMapKeys, memberSchema } from "./keywords.js";

type Step = string | number;

/** A value and its old counterpart, paired as the API server's validation ratcheting pairs them. */
export class Correlation {
  readonly #value: unknown;
  readonly #old: unknown;
  readonly #schema: JsonObject;
  // These three are memoised, since each error in a long list asks again about the whole list.
  readonly #children = new Map<Step, Correlation | undefined>();
  #oldItems: Map<string | undefined, unknown> | undefined;
  #isSame: boolean | undefined;

  constructor(value: unknown, old: unknown, schema: JsonObject) {
    this.#value = value;
    this.#old = old;
    this.#schema = schema;
  }

  /** Whether the value at `path`, or any value that contains it, is unchanged. */
  isUnchangedAt(path: Path): boolean {
    const steps = jsonPathOf(path);
    let pair: Correlation | undefined = this;
    for (let depth = 0; pair; depth++) {
      if (pair.#isUnchanged()) return true;
      const step = steps[depth];
      pair = step === undefined ? undefined : pair.#child(step);
    }
    return false;
  }

  #isUnchanged(): boolean {
    this.#isSame ??= this.#compare();
    return this.#isSame;
  }

  /**
   * In a list of the type map, the order of the items does not count.
   * A field without a schema always counts as changed.
   */
  #compare(): boolean {
    const [value, old] = [this.#value, this.#old];
    const isSameAt = (step: Step): boolean => {
      const child = this.#child(step);
      return child ? child.#isUnchanged() : false;
    };
    if (isObject(value) && isObject(old))
      return Object.keys(value).length === Object.keys(old).length && Object.keys(value).every(isSameAt);
    if (Array.isArray(value) && Array.isArray(old) && listMapKeys(this.#schema))
      return value.length === old.length && value.every((_, index) => isSameAt(index));
    return isSameJson(value, old);
  }

  #child(step: Step): Correlation | undefined {
    if (!this.#children.has(step))
      this.#children.set(step, typeof step === "number" ? this.#pairItem(step) : this.#pairMember(step));
    return this.#children.get(step);
  }

  #pairMember(name: string): Correlation | undefined {
    if (!isObject(this.#value) || !isObject(this.#old)) return undefined;
    return paired(own(this.#value, name), own(this.#old, name), memberSchema(this.#schema, name));
  }

  #pairItem(index: number): Correlation | undefined {
    const names = listMapKeys(this.#schema);
    if (!names || !Array.isArray(this.#value) || !Array.isArray(this.#old)) return undefined;
    // The list is reversed so that, of two items with the same key, the first wins.
    this.#oldItems ??= new Map(this.#old.toReversed().map((item) => [itemKeyOf(item, names), item]));
    const key = itemKeyOf(this.#value[index], names);
    if (key === undefined) return undefined;
    return paired(this.#value[index], this.#oldItems.get(key), itemSchema(this.#schema));
  }
}

function paired(value: unknown, old: unknown, schema: JsonObject | undefined): Correlation | undefined {
  return schema && value !== undefined && old !== undefined ? new Correlation(value, old, schema) : undefined;
}

export function itemKeyOf(item: unknown, names: readonly string[]): string | undefined {
  const parts = names.map((name) => (isObject(item) ? own(item, name) : undefined));
  return parts.every((part) => part !== undefined && typeof part !== "object")
    ? JSON.stringify(parts)
    : undefined;
}
