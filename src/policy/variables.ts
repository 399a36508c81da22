import { formatCel } from "../cel/format.js";
import { isIdentifier } from "../cel/syntax.js";

export interface Variable {
  readonly name: string;
  readonly expression: string;
}

function camelCase(words: string): string {
  const parts = words.split(/[^A-Za-z0-9_]+/).filter((part) => part !== "");
  return parts.map((part, at) => (at === 0 ? part : part.charAt(0).toUpperCase() + part.slice(1))).join("");
}

/** The variables of one policy. Each is declared after those that it uses, as Kubernetes requires. */
export class Variables {
  readonly #declared: Variable[] = [];

  /** Names an expression that is read from the object, once however often it is asked for. */
  share(words: string, expression: string): string {
    const existing = this.#declared.find((variable) => variable.expression === expression);
    return existing ? `variables.${existing.name}` : this.declare(camelCase(words), expression);
  }

  declare(wanted: string, expression: string): string {
    const stem = isIdentifier(wanted) ? wanted : camelCase(`the ${wanted}`);
    let name = stem;
    for (let count = 2; this.#declared.some((variable) => variable.name === name); count++)
      name = stem + count;
    this.#declared.push({ name, expression });
    return `variables.${name}`;
  }

  /** Those that `expressions` need, laid out for reading. */
  usedBy(expressions: readonly string[]): Variable[] {
    const users = [...expressions];
    const used = this.#declared.toReversed().filter(({ name, expression }) => {
      const reference = new RegExp(`variables\\.${name}\\b`);
      const isUsed = users.some((user) => reference.test(user));
      if (isUsed) users.push(expression);
      return isUsed;
    });
    return used.reverse().map(({ name, expression }) => ({ name, expression: formatCel(expression) }));
  }
}
