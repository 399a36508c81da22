// The commonest nodes give JavaScript source in the place of a function, and a tree of them becomes one function:
// V8 is several times faster at calls that are written out. Of a rule, only the quoted names of fields go into the source.
import { generate } from "../schema/reader.js";
import type { Frame } from "./frame.js";

export type Evaluate = (frame: Frame) => unknown;

/** Helps to write one expression, in which `frame` is the frame. */
export interface Coder {
  /** Source for what another node evaluates to. */
  of(operand: { readonly evaluate: Evaluate }): string;
  /** Source that refers to a function or any other value. */
  refer(value: unknown): string;
  /** The name of a new variable. */
  variable(): string;
  /** The name of a variable that is set to `source` before all else, once however often it is asked for. */
  shared(source: string): string;
}

type Write = (coder: Coder) => string;

interface Coded extends Evaluate {
  write?: Write;
}

function compile(write: Write): Evaluate {
  const scope: Record<string, unknown> = {};
  const variables = ["unused"];
  const shared = new Map<string, string>();
  const coder: Coder = {
    of: ({ evaluate }) => `(${(evaluate as Coded).write?.(coder) ?? `${coder.refer(evaluate)}(frame)`})`,
    refer(value) {
      const name = `given${Object.keys(scope).length}`;
      scope[name] = value;
      return name;
    },
    variable: () => `value${variables.push(`value${variables.length}`) - 1}`,
    shared: (source) =>
      shared.get(source) ?? (shared.set(source, `shared${shared.size}`).get(source) as string),
  };
  const body = write(coder);
  const reads = [...shared].map(([source, name]) => `const ${name} = ${source};`).join("\n");
  return generate(scope, `(frame) => { let ${variables}; ${reads} return ${body}; }`);
}

/** A node's `evaluate`, from its source. It is compiled when it is first called, which for most nodes is never. */
export function coded(write: Write): Evaluate {
  let run: Evaluate | undefined;
  const evaluate: Coded = (frame) => {
    run ??= compile(write);
    return run(frame);
  };
  evaluate.write = write;
  return evaluate;
}
