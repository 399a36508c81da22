import { isTrue } from "../../base/cel/logic.js";
import { type Cel, call, node } from "../../base/cel/tree.js";
import type { CelContext } from "../cel/context.js";
import { celZero, valueOr } from "../cel/terms.js";
import { isSet } from "../operators/presence.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { eachLoop } from "../tree/loops.js";
import type { FieldNode } from "../tree/nodes.js";

/** A field in a CEL template. As text it is the value, or the type's zero value if it is not set. */
export interface CelField {
  /** A condition: whether the field is set. */
  readonly isSet: string;
  toString(): string;
}

type CelFields = Readonly<Record<string, CelField>>;

export type CelTemplate = (now: CelFields, old: CelFields) => string;

function zeroDefaulted(field: FieldNode, context: CelContext): Cel {
  const { type } = field;
  if (type.kind === "list" || type.kind === "map") {
    const { guard, range } = context.over(eachLoop(field));
    return valueOr({ isPresent: guard, value: range }, celZero(type));
  }
  const { isPresent, value } = toCel(field, context);
  return valueOr(
    { isPresent, value: type.kind === "object" && !isTrue(isPresent) ? call("dyn", value) : value },
    celZero(type),
  );
}

/** The condition that an author wrote by hand, with the fields filled in. Its text is kept as it is. */
export function celFromTemplate(
  template: CelTemplate,
  reads: Readonly<Record<string, FieldNode>>,
  context: CelContext,
): Cel {
  const used: Cel[] = [];
  function print(tree: Cel): string {
    used.push(tree);
    // In brackets, so that a template may put `!` before it or a method after it.
    return tree.form === "operator" ? `(${tree.text})` : tree.text;
  }
  const fieldsIn = (side: CelContext): CelFields =>
    Object.fromEntries(
      Object.entries(reads).map(([name, field]) => [
        name,
        {
          get isSet(): string {
            return print(celCondition(isSet(field), side));
          },
          toString: (): string => print(zeroDefaulted(field, side)),
        },
      ]),
    );
  const text: unknown = template(fieldsIn(context), fieldsIn(context.old));
  if (typeof text !== "string") throw new Error("cel() must return a string");
  return node("verbatim", text.trim(), used);
}
