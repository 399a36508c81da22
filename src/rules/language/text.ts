// A message with values in it.
import { factsOf } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import type { Expression } from "../tree/nodes.js";
import { isPlainList, isScalar, typeName } from "../tree/type.js";
import { expressionOf, isExpression, textOf } from "./arguments.js";
import { deferErrors, throwIfMistake } from "./mistake.js";
import type { Selected } from "./types.js";

// Registered, so that a second copy of the package reads the same messages.
const TEXT: unique symbol = Symbol.for("fieldgate.text");

/** Words, and the values that stand between them. */
export type Message = readonly (string | Expression)[];

export interface Text {
  readonly [TEXT]: Message;
}

type Plain = string | number | boolean;

function pieceOf(given: unknown): string | Expression {
  if (["string", "number", "boolean"].includes(typeof given)) return `${given}`;
  const value = expressionOf(given, "text");
  if (factsOf(value).lookups.length > 0)
    throw new Error(`text cannot show ${wordsOf(value)}, which reads other objects`);
  if (isScalar(value.type) || isPlainList(value.type)) return value;
  throw new Error(
    `text shows strings, numbers, booleans and lists of them, and ${wordsOf(value)} is ${typeName(value.type)}`,
  );
}

/** A message for `must` that shows values: ``text`${spec.name} is too long` ``. */
export function text(
  words: TemplateStringsArray,
  ...values: readonly (Plain | Selected<Plain | readonly Plain[]>)[]
): Text {
  return deferErrors(() => {
    if (!Array.isArray(words))
      throw new Error("text goes in front of a template, with no brackets: text`...`");
    const pieces = words.flatMap((word, at) => (at < values.length ? [word, pieceOf(values[at])] : word));
    const refuse = (): never => {
      throw new Error(
        "a text has no values at load, so it cannot be joined to a string: write it as one text`...`",
      );
    };
    return { [TEXT]: pieces.filter((piece) => piece !== ""), [Symbol.toPrimitive]: refuse };
  });
}

export function messageFrom(given: unknown, usedBy: string): Message {
  throwIfMistake(given);
  const pieces = isExpression(given) ? undefined : (given as Text | undefined)?.[TEXT];
  return pieces?.length ? pieces : [textOf(given, usedBy, "a message as its second argument")];
}

/** The message for where no object is at hand, with `<spec.name>` for a value. */
export function withPlaceholders(message: Message): string {
  return message.map((piece) => (typeof piece === "string" ? piece : `<${wordsOf(piece)}>`)).join("");
}
