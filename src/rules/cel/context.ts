import { and, choose } from "../../base/cel/logic.js";
import { type Cel, call, loop as celLoop, literal, local } from "../../base/cel/tree.js";
import { toCel } from "../passes/to-cel.js";
import { isOverMap, itemOf } from "../tree/inspect.js";
import type { FieldNode, Loop } from "../tree/nodes.js";
import { alwaysPresent, sameTerms, type Term } from "./terms.js";

/** How one target, a policy or a CRD, spells the reading of an object. */
export interface Dialect {
  /** Follows the field's steps from `root`. */
  read(root: Cel, field: FieldNode): Term;
  items(collection: Term, loop: Loop): Pick<Iteration, "guard" | "range">;
  meetsNull(item: FieldNode): boolean;
  /** Where an object cannot be walked as a map: all of its properties but `names`, each as it reads from the field's root. */
  otherProperties?(field: FieldNode, names: readonly string[]): ((root: Cel) => Term)[];
  /** In a policy, makes a variable of an expression that uses no loop's item. */
  share(name: string, expression: Cel): Cel;
}

/** A loop in CEL. */
export interface Iteration {
  /** `range` may be an error unless this is true. An absent collection has no items. */
  readonly guard: Cel;
  readonly range: Cel;
  readonly item: Cel;
  /** A list's index, or a map's key. */
  readonly key: Cel;
  /** The context in which the loop's item can be read. */
  readonly inner: CelContext;
  /** `range.macro(item, ...body)`, with the key too where that is needed. */
  call(macro: "all" | "exists" | "filter" | "map", ...body: readonly Cel[]): Cel;
}

export function celSize({ guard, range }: Iteration): Cel {
  return choose(guard, call("size", range), literal(0));
}

interface Binding {
  readonly value: Cel;
  readonly key?: Cel;
}

const INDEX_NAMES: Readonly<Record<string, string>> = { item: "i", item2: "j", item3: "k" };

/** What fields mean at one point of a CEL expression. It is to CEL what a frame is to JavaScript. */
export class CelContext {
  readonly #dialect: Dialect;
  /** By slot. */
  readonly #bindings: ReadonlyMap<number, Binding>;
  /** The context of the old object. */
  readonly old: CelContext;

  /** `roots` gives an expression such as `object` for each slot. */
  static of(dialect: Dialect, roots: Readonly<Record<number, Cel>>, old?: CelContext): CelContext {
    const bindings = new Map(Object.entries(roots).map(([slot, value]) => [Number(slot), { value }]));
    return new CelContext(dialect, bindings, old);
  }

  private constructor(dialect: Dialect, bindings: ReadonlyMap<number, Binding>, old: CelContext | undefined) {
    this.#dialect = dialect;
    this.#bindings = bindings;
    this.old = old ?? this;
  }

  read(field: FieldNode): Term {
    const { value } = this.#bindings.get(field.root.slot) as Binding;
    return field.root.owner === "computed" ? alwaysPresent(value) : this.#dialect.read(value, field);
  }

  /** Whether an object has the same properties in both contexts, apart from `names`. It is `undefined` if CEL can walk the object. */
  sameProperties(field: FieldNode, names: readonly string[], other: CelContext): Cel | undefined {
    const readers = field.type.kind === "object" ? this.#dialect.otherProperties?.(field, names) : undefined;
    const [a, b] = [this, other].map(
      (context) => (context.#bindings.get(field.root.slot) as Binding).value,
    ) as [Cel, Cel];
    return readers && and(...readers.map((read) => sameTerms(read(a), read(b))));
  }

  /** Whether `over` can meet a `null` in the place of an item of the loop. */
  meetsNull(loop: Loop): boolean {
    return loop.owner === "object" && this.#dialect.meetsNull(itemOf(loop));
  }

  over(loop: Loop, name: string = loop.name): Iteration {
    const { guard, range } = this.#dialect.items(toCel(loop.over, this), loop);
    const item = local(name);
    const key = local(isOverMap(loop) ? `${name}Key` : (INDEX_NAMES[name] ?? `${name}Index`));
    const callMacro: Iteration["call"] = (macro, ...body) => {
      const uses = (variable: Cel): boolean => body.some(({ locals }) => locals.has(variable.name));
      if (!isOverMap(loop) && !uses(key)) return celLoop(range, macro, [item], ...body);
      // With two variables, the API server's cost estimate can take a map's key to be as long as its value.
      const variables = isOverMap(loop) && !uses(item) ? [key] : [key, item];
      if (macro === "all" || macro === "exists") return celLoop(range, macro, variables, ...body);
      return celLoop(range, "transformList", [key, item], ...body, ...(macro === "filter" ? [item] : []));
    };
    return { guard, range, item, key, inner: this.withItem(loop, item, key), call: callMacro };
  }

  keyOf({ slot }: Loop): Cel {
    return this.#bindings.get(slot)?.key as Cel;
  }

  withItem({ slot }: Loop, value: Cel, key: Cel): CelContext {
    return new CelContext(this.#dialect, new Map(this.#bindings).set(slot, { value, key }), this.old);
  }

  withOld(old: CelContext): CelContext {
    return new CelContext(this.#dialect, this.#bindings, old);
  }

  share(name: string, expression: Cel): Cel {
    return this.#dialect.share(name, expression);
  }
}
