import { type Cel, local, loop as loopNode } from "../../base/cel/tree.js";
import { alwaysPresent } from "./build.js";
import type { CelScope, Iteration, Loop, Selector, Term } from "./expression.js";

/** How one target, a policy or a CRD, spells the reading of an object. */
export interface Dialect {
  /** Follows the selector's steps from `base`. */
  read(base: Cel, selector: Selector): Term;
  items(collection: Term, loop: Loop): Pick<Iteration, "guard" | "range">;
  meetsNull(item: Selector): boolean;
  share(name: string, expression: Cel): Cel;
}

interface Binding {
  readonly item: Cel;
  readonly key?: Cel;
}

const INDEX_NAMES: Readonly<Record<string, string>> = { item: "i", item2: "j", item3: "k" };

class Scope implements CelScope {
  readonly #dialect: Dialect;
  /** By slot, as in a frame. */
  readonly #bindings: ReadonlyMap<number, Binding>;
  readonly old: CelScope;

  constructor(dialect: Dialect, bindings: ReadonlyMap<number, Binding>, old: CelScope | undefined) {
    this.#dialect = dialect;
    this.#bindings = bindings;
    this.old = old ?? this;
  }

  read(selector: Selector): Term {
    const { item } = this.#bindings.get(selector.base) as Binding;
    return selector.holder === "computed" ? alwaysPresent(item) : this.#dialect.read(item, selector);
  }

  meetsNull(item: Selector): boolean {
    return item.holder === "object" && this.#dialect.meetsNull(item);
  }

  over(loop: Loop, name: string = loop.name): Iteration {
    const { guard, range } = this.#dialect.items(loop.collection.cel(this), loop);
    const item = local(name);
    const key = local(loop.key ? `${name}Key` : (INDEX_NAMES[name] ?? `${name}Index`));
    const call: Iteration["call"] = (macro, ...body) => {
      if (!loop.key && !body.some(({ locals }) => locals.has(key.name)))
        return loopNode(range, macro, [item], ...body);
      if (macro === "all" || macro === "exists") return loopNode(range, macro, [key, item], ...body);
      return loopNode(range, "transformList", [key, item], ...body, ...(macro === "filter" ? [item] : []));
    };
    return { guard, range, item, key, inner: this.withItem(loop, item, key), call };
  }

  keyOf({ slot }: Loop): Cel {
    return this.#bindings.get(slot)?.key as Cel;
  }

  withItem({ slot }: Loop, item: Cel, key: Cel): CelScope {
    return new Scope(this.#dialect, new Map(this.#bindings).set(slot, { item, key }), this.old);
  }

  withOld(old: CelScope): CelScope {
    return new Scope(this.#dialect, this.#bindings, old);
  }

  share(name: string, expression: Cel): Cel {
    return this.#dialect.share(name, expression);
  }
}

/** A scope in which each of `bases`, by its slot, is an expression such as `object`. */
export function celScope(dialect: Dialect, bases: Readonly<Record<number, Cel>>, old?: CelScope): CelScope {
  return new Scope(
    dialect,
    new Map(Object.entries(bases).map(([slot, item]) => [Number(slot), { item }])),
    old,
  );
}
