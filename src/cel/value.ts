import { zeroValue } from "../validator/classify.js";
import type { Likeness } from "../validator/fingerprints.js";
import { itemOf, propertyOf, type Selector } from "../validator/selector.js";
import { and } from "./logic.js";

/** How one target, a policy or a CRD, spells the reading of a field from the expression `base`. */
export interface CelDialect {
  value(base: string, selector: Selector): string;
  isSet(base: string, selector: Selector): string;
}

/** A field in a CEL template. As text it is the value, or the type's zero value if it is not set. */
export interface CelField {
  /** A condition: whether the field is set. */
  readonly isSet: string;
  toString(): string;
}

export function celZero({ shape }: Selector): string {
  const isDouble = shape.kind === "scalar" && shape.types.every((type) => type === "number");
  return isDouble ? "0.0" : JSON.stringify(zeroValue(shape));
}

/** Whether the zero value is a value of its own, as `0`, `false` and an annotation of `""` are. */
export function zeroIsSet({ shape, slot }: Selector): boolean {
  return shape.kind === "scalar" && (slot === "key" || shape.types.some((type) => type !== "string"));
}

export class CelValue implements CelField {
  readonly #dialect: CelDialect;
  readonly #base: string;
  readonly #selector: Selector;

  constructor(dialect: CelDialect, base: string, selector: Selector) {
    this.#dialect = dialect;
    this.#base = base;
    this.#selector = selector;
  }

  /** In brackets, so that a template may put `!` before it. */
  get isSet(): string {
    return this.#selector.slot === "item" ? "true" : `(${this.#dialect.isSet(this.#base, this.#selector)})`;
  }

  toString(): string {
    return this.#dialect.value(this.#base, this.#selector);
  }

  /** The CEL form of equal `Fingerprints`: only the fields that the schema knows count. */
  equals(other: CelValue, likeness: Likeness): string {
    const { shape, slot } = this.#selector;
    if (shape.kind === "list")
      return and(`size(${this}) == size(${other})`, this.#sameItems(other, likeness));
    const needsPresence = shape.kind === "object" ? likeness === "exact" : zeroIsSet(this.#selector);
    const presence = needsPresence && slot !== "item" ? [`${this.isSet} == ${other.isSet}`] : [];
    if (shape.kind !== "object") return and(...presence, `${this} == ${other}`);
    const fields = [...shape.fields.keys()].map((name) =>
      this.#field(name).equals(other.#field(name), likeness),
    );
    return and(...presence, ...fields);
  }

  #sameItems(other: CelValue, likeness: Likeness): string {
    const depth = this.#selector.lists.length === 0 ? "" : this.#selector.lists.length + 1;
    const [a, b] = [`a${depth}`, `b${depth}`];
    if (likeness === "exact") {
      return `${this}.all(i${depth}, ${a}, ${this.#item(a).equals(other.#item(`${other}[i${depth}]`), likeness)})`;
    }
    const copies = `size(side.filter(${b}, ${this.#item(a).equals(other.#item(b), likeness)}))`;
    const counts = `[dyn(${this}), dyn(${other})].map(side, ${copies})`;
    return `${this}.all(${a}, [${counts}].all(count, count[0] == count[1]))`;
  }

  #field(name: string): CelValue {
    return new CelValue(this.#dialect, this.#base, propertyOf(this.#selector, name));
  }

  #item(base: string): CelValue {
    return new CelValue(this.#dialect, base, itemOf(this.#selector));
  }
}
