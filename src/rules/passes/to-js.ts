// Turns a tree into one generated function, since V8 is several times faster at reads and calls that are written out.
// Of a rule, only the quoted names of its fields go into the code. Nothing of a request ever does.

import { memoized } from "../../base/memoized.js";
import { Frame } from "../js/frame.js";
import type { Query } from "../js/lookups.js";
import { remember } from "../js/remember.js";
import {
  compileRead,
  generate,
  memberCode,
  objectTestCode,
  type Read,
  typeTestCode,
} from "../schema/reader.js";
import { namesOf } from "../tree/fields.js";
import { positionOf } from "../tree/inspect.js";
import type { CallNode, Expression, FieldNode, LookupNode, Loop, LoopNode } from "../tree/nodes.js";
import { meaningOf } from "../tree/operator.js";
import { hasOnly } from "../tree/type.js";
import { factsOf, isConstant } from "./analyse.js";

/** Gives `undefined` for a value that is absent, mistyped or does not parse. */
export type Compiled = (frame: Frame) => unknown;

/** What one generated function declares before its one expression. */
class Declarations {
  readonly given = new Map<string, unknown>();
  readonly variables: string[] = ["unused"];
  readonly constants = new Map<string, string>();
  /** The loop whose body the function is. */
  loop: Loop | undefined;
}

/** A text that takes several calls to make, and is the same at every item of the loop. */
function isWorthKeeping(node: CallNode, loop: Loop | undefined): boolean {
  const isInvariant =
    loop && !isConstant(node) && factsOf(node).loops.every(({ slot }) => slot !== loop.slot);
  return (
    isInvariant === true && hasOnly(node.type, "string") && node.operands.some(({ kind }) => kind === "call")
  );
}

const rememberedJs = memoized((node: Expression): Compiled => remember(factsOf(node), toJs(node)));

/** Helps an operator to write its piece of a generated function. */
export class Coder {
  /** Code for the frame in which the piece is evaluated. */
  readonly frame: string;
  readonly #declarations: Declarations;

  constructor(frame: string, declarations: Declarations) {
    this.frame = frame;
    this.#declarations = declarations;
  }

  /** Code for the value of a node. */
  of(node: Expression): string {
    switch (node.kind) {
      case "constant":
        return this.refer(node.value);
      case "field":
        return this.#field(node);
      case "key":
        return `${this.frame}.keys[${node.loop.slot}]`;
      case "old":
        return `(frame.old === undefined ? undefined : ${new Coder("frame.old", this.#declarations).of(node.operand)})`;
      case "lookup":
        return this.call(queryMaker(node));
      default:
        if (node.kind === "call" && isWorthKeeping(node, this.#declarations.loop))
          return this.call(rememberedJs(node));
        return `(${meaningOf(node).js(node, this)})`;
    }
  }

  /** Code that refers to a function or any other value. */
  refer(value: unknown): string {
    const { given } = this.#declarations;
    const name = `given${given.size}`;
    given.set(name, value);
    return name;
  }

  /** Code that calls an ordinary function with the frame. */
  call(evaluate: Compiled): string {
    return `${this.refer(evaluate)}(${this.frame})`;
  }

  /** The name of a new variable. */
  variable(): string {
    const { variables } = this.#declarations;
    return `value${variables.push(`value${variables.length}`) - 1}`;
  }

  /** Each step to a field is read once, at the top of the function, however many rules take it. */
  #field(field: FieldNode): string {
    const raw = namesOf(field).reduce(
      (parent, name) => this.#constant(`${objectTestCode(parent)} ? ${memberCode(parent, name)} : undefined`),
      this.#constant(`${this.frame}?.values[${field.root.slot}]`),
    );
    return this.#constant(`${typeTestCode(raw, field.type)} ? ${raw} : undefined`);
  }

  #constant(code: string): string {
    const { constants } = this.#declarations;
    return constants.get(code) ?? (constants.set(code, `read${constants.size}`).get(code) as string);
  }
}

function compileNow(write: (coder: Coder) => string, loop: Loop | undefined): Compiled {
  const declarations = Object.assign(new Declarations(), { loop });
  const body = write(new Coder("frame", declarations));
  const { given, variables, constants } = declarations;
  const reads = [...constants].map(([code, name]) => `const ${name} = ${code};`).join("\n");
  return generate(Object.fromEntries(given), `(frame) => { let ${variables}; ${reads} return ${body}; }`);
}

/** A function from the code that `write` gives. It is compiled when it is first called, which for most is never. */
export function compile(write: (coder: Coder) => string, loop?: Loop): Compiled {
  let run: Compiled | undefined;
  return (frame) => {
    run ??= compileNow(write, loop);
    return run(frame);
  };
}

export const toJs: (node: Expression) => Compiled = memoized((node) => compile((coder) => coder.of(node)));

export const bodyToJs = ({ body, loop }: LoopNode): Compiled => compile((coder) => coder.of(body), loop);

export function constantValue(node: Expression): unknown {
  return node.kind === "constant" ? node.value : toJs(node)(new Frame(undefined));
}

/** Follows a field's steps from its root's value. Unlike `toJs`, it gives `MISTYPED` for a value of the wrong type. */
export const readerOf: (field: FieldNode) => Read = memoized((field) => {
  let read: Read | undefined;
  return (root) => {
    read ??= compileRead(namesOf(field), field.type, positionOf(field));
    return read(root);
  };
});

/** The key that some values make together in a cache's index. There is none if all of them are absent. */
export function keyMaker(values: readonly Expression[]): (frame: Frame) => string | undefined {
  const parts = values.map(toJs);
  return (frame) => {
    const found = parts.map((part) => part(frame));
    return found.length > 0 && found.every((one) => one === undefined) ? undefined : JSON.stringify(found);
  };
}

/** A lookup node's value is its query, or `undefined` where the name or key to look for is absent. */
function queryMaker({ lookup, by, namespace }: LookupNode): (frame: Frame) => Query | undefined {
  if (lookup.isOwnNamespace) return () => ({ lookup });
  const soughtAt = lookup.index ? keyMaker(by) : toJs(by[0] as Expression);
  const namespaceAt = lookup.reach === "given" ? toJs(namespace as Expression) : undefined;
  return (frame) => {
    const sought = soughtAt(frame) as string | undefined;
    if (sought === undefined) return undefined;
    const given = (namespaceAt?.(frame) as string | undefined) || undefined;
    return lookup.index
      ? { lookup, namespace: given, key: sought }
      : { lookup, namespace: given, name: sought };
  };
}
