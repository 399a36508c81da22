import { layOut } from "../../base/cel/layout.js";
import { camelCase, isIdentifier } from "../../base/cel/syntax.js";
import { type Cel, node, nodesOf } from "../../base/cel/tree.js";

export interface Variable {
  readonly name: string;
  readonly expression: string;
}

/** Names the variables of one policy. */
export class Variables {
  readonly #byDefinition = new Map<string, Cel>();
  readonly #names = new Set<string>();

  /** Names an expression, once however often it is asked for. One that uses a loop's item stays as it is. */
  share(words: string, definition: Cel): Cel {
    if (definition.locals.size > 0 || definition.args.length === 0 || definition.form === "variable")
      return definition;
    const variable = this.#byDefinition.get(definition.text) ?? this.declare(camelCase(words), definition);
    this.#byDefinition.set(definition.text, variable);
    return variable;
  }

  declare(wanted: string, definition: Cel): Cel {
    const stem = isIdentifier(wanted) ? wanted : camelCase(`the ${wanted}`);
    let name = stem;
    for (let count = 2; this.#names.has(name); count++) name = stem + count;
    this.#names.add(name);
    return node("variable", name, [definition]);
  }
}

/** The variables that an expression needs, each after those that it uses, as Kubernetes requires. */
export function variablesOf(expression: Cel): Variable[] {
  return [...nodesOf(expression)]
    .filter(({ form }) => form === "variable")
    .map(({ name, args }) => ({ name, expression: layOut(args[0] as Cel) }));
}
