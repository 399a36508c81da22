// Turns someone else's CEL into a function.
import { OPTIONAL_ITEM, parseCel } from "../../base/cel/parse.js";
import { unescapeProperty } from "../../base/cel/syntax.js";
import type { Cel } from "../../base/cel/tree.js";
import { messageOf } from "../../base/text/printing.js";
import { functionCalled, isFunction } from "./functions.js";
import { constantOf } from "./library.js";
import { type Body, decide, dictOf, macroCalled, truthOf } from "./loops.js";
import { resetSteps, step } from "./steps.js";
import {
  CannotRun,
  Dict,
  fail,
  isOptional,
  isPresent,
  type Key,
  List,
  type Member,
  optional,
  read,
  type Value,
} from "./values.js";

/** The values of the variables, in the order in which they were declared. */
type Slots = Member[];
type Run = (slots: Slots) => Value;

export interface Program {
  readonly readsOld: boolean;
  /** Throws a `Failure` or a `CannotRun`. */
  run(self: Member, oldSelf: Member): Value;
}

/** `undefined` if the container lacks it. */
function memberOf(container: Value, key: Value): Member | undefined {
  if (container instanceof List)
    return container.items[typeof key === "bigint" ? Number(key) : fail("no such overload")];
  if (!(container instanceof Dict)) return undefined;
  if (!container.isObject || typeof key !== "string") return container.entries.get(key as Key);
  return container.entries.get(unescapeProperty(key)) ?? undefined;
}

/** Once a step is optional, so is each one after it. */
function select(container: Value, key: Value, isOptionalStep: boolean): Value {
  if (isOptional(container))
    return container.content === undefined ? container : select(container.content, key, true);
  const member = memberOf(container, key);
  if (member !== undefined) return isOptionalStep ? optional(read(member)) : read(member);
  if (isOptionalStep) return optional(undefined);
  return fail(container instanceof List ? `index out of bounds: ${key}` : `no such key: ${key}`);
}

function has(container: Value | undefined, key: string): boolean {
  return (
    container !== undefined &&
    (isOptional(container) ? has(container.content, key) : isPresent(memberOf(container, key)))
  );
}

const isOptionalItem = ({ form, name }: Cel): boolean => form === "operator" && name === OPTIONAL_ITEM;

class Compiler {
  readsOld = false;
  readonly #names = ["self", "oldSelf"];

  compile(tree: Cel): Run {
    const { form, name, args } = tree;
    switch (form) {
      case "global":
      case "literal":
        return this.#named(name);
      case "select":
      case "index": {
        const [container, index] = this.#all(args) as [Run, Run?];
        const [field, isOptionalStep] = [name.replace(/^\.\??/, ""), name.includes("?")];
        return (slots) => select(container(slots), index ? index(slots) : field, isOptionalStep);
      }
      case "list":
      case "map":
        return this.#collection(args, form === "map" ? 2 : 1);
      case "loop":
        return this.#loop(tree);
      case "operator":
        return this.#operator(name, args);
      default:
        return form === "method" ? this.#method(name, args) : this.#call(name, args);
    }
  }

  #all(trees: readonly Cel[]): Run[] {
    return trees.map((tree) => this.compile(tree));
  }

  #named(name: string): Run {
    const at = this.#names.lastIndexOf(name);
    this.readsOld ||= at === 1;
    if (at >= 0) return (slots) => read(slots[at] as Member);
    const value = constantOf(name);
    return () => value;
  }

  /** `width` is 2 for the keys and values of a map. */
  #collection(trees: readonly Cel[], width: number): Run {
    const runs = this.#all(trees.map((tree) => (isOptionalItem(tree) ? (tree.args[0] as Cel) : tree)));
    const starts = [...trees.keys()].filter((at) => at % width === 0);
    return (slots) => {
      const values = runs.map((run) => run(slots));
      const entries = starts.flatMap((at): [Value, Value][] => {
        const given = values[at + width - 1] as Value;
        const value = isOptionalItem(trees[at] as Cel) && isOptional(given) ? given.content : given;
        return value === undefined ? [] : [[values[at] as Value, value]];
      });
      return width === 2 ? dictOf(entries) : new List(entries.map(([, value]) => value));
    };
  }

  #loop({ name, args: [over, ...rest], declares }: Cel): Run {
    const [macro, range, first] = [
      macroCalled(name, declares.length),
      this.compile(over as Cel),
      this.#names.length,
    ];
    this.#names.push(...declares);
    const bodies = this.#all(rest);
    this.#names.length = first;
    return (slots) => {
      const bound =
        (body: Run): Body =>
        (...values) => {
          step();
          slots.splice(first, values.length, ...values);
          return body(slots);
        };
      return macro(range(slots), bodies.map(bound) as [Body]);
    };
  }

  #operator(symbol: string, trees: readonly Cel[]): Run {
    // The lowest integer has no positive form to negate.
    if (symbol === "-" && trees.length === 1 && trees[0]?.form === "literal")
      return this.#named(`-${trees[0].name}`);
    const runs = this.#all(trees);
    const [first, second, third] = runs as [Run, Run, Run];
    if (symbol === "&&" || symbol === "||")
      return (slots) => decide(symbol === "||", runs, (run) => run(slots));
    if (symbol === "?") return (slots) => (truthOf(first(slots)) ? second : third)(slots);
    if (symbol === "!") return (slots) => !truthOf(first(slots));
    const call = functionCalled(runs.length === 1 ? `${symbol}_` : `_${symbol}_`);
    if (runs.length === 1) return (slots) => call([first(slots)]);
    return (slots) => runs.map((run) => run(slots)).reduce((left, right) => call([left, right]));
  }

  #method(name: string, trees: readonly Cel[]): Run {
    const [target, ...rest] = trees as [Cel, ...Cel[]];
    const qualified = `${target.name}.${name}`;
    if (target.form === "global" && isFunction(qualified)) return this.#call(qualified, rest);
    if (name !== "or" && name !== "orValue") return this.#call(`.${name}`, trees);
    const [first, second] = this.#all(trees) as [Run, Run];
    return (slots) => {
      const given = first(slots);
      if (!isOptional(given)) fail("no such overload");
      return given.content === undefined ? second(slots) : name === "or" ? given : given.content;
    };
  }

  #call(name: string, trees: readonly Cel[]): Run {
    const [field] = trees;
    if (name === "has" && field?.form === "select") {
      const container = this.compile(field.args[0] as Cel);
      return (slots) => has(container(slots), field.name.slice(1));
    }
    const [call, runs] = [functionCalled(name), this.#all(trees)];
    return (slots) => call(runs.map((run) => run(slots)));
  }
}

/** Throws a `CannotRun` for CEL that it cannot read, or that uses what it does not know. */
export function programOf(text: string): Program {
  const compiler = new Compiler();
  let run: Run;
  try {
    run = compiler.compile(parseCel(text));
  } catch (error) {
    throw new CannotRun(messageOf(error));
  }
  return {
    readsOld: compiler.readsOld,
    run(self, oldSelf) {
      resetSteps();
      return run([self, oldSelf]);
    },
  };
}
