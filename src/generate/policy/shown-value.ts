// The CEL form of rules/checks/shown-values.ts.
import { and, choose, concat, equal, NULL, not, TRUE } from "../../base/cel/logic.js";
import {
  binary,
  bind,
  type Cel,
  call,
  doubleLiteral,
  literal,
  local,
  loop,
  method,
} from "../../base/cel/tree.js";
import type { CelContext } from "../../rules/cel/context.js";
import { NO_VALUE } from "../../rules/checks/shown-values.js";
import { factsOf } from "../../rules/passes/analyse.js";
import { toCel } from "../../rules/passes/to-cel.js";
import type { Expression } from "../../rules/tree/nodes.js";
import { hasOnly, type Type } from "../../rules/tree/type.js";
import { OLD_OBJECT } from "./input.js";

const UNPRINTABLE = literal(String.raw`[\pC\p{Zl}\p{Zp}]`);
const LARGEST_WHOLE = 1e15;

/** A line break makes the API server discard the whole message, and any other control character makes it drop a warning. */
export function celPrintable(text: Cel, room: number): Cel {
  const cut = bind("whole", text, (whole) =>
    choose(
      binary(call("size", whole), ">", literal(room)),
      concat([method(whole, "substring", literal(0), literal(room - 3)), literal("...")]),
      whole,
    ),
  );
  const one = local("character");
  const escaped = choose(equal(one, literal("\n")), literal("\\n"), literal("\ufffd"));
  return bind("cut", cut, (short) => {
    const characters = method(short, "split", literal(""));
    const replaced = loop(
      characters,
      "map",
      [one],
      choose(method(one, "matches", UNPRINTABLE), escaped, one),
    );
    return choose(method(short, "matches", UNPRINTABLE), method(replaced, "join"), short);
  });
}

function celText(value: Cel, type: Type): Cel {
  if (!hasOnly(type, "number")) return hasOnly(type, "string") ? value : call("string", value);
  // CEL would write a million as 1e+06.
  return bind("number", call("double", value), (number) => {
    const isWhole = and(
      binary(number, ">", doubleLiteral(-LARGEST_WHOLE)),
      binary(number, "<", doubleLiteral(LARGEST_WHOLE)),
      equal(call("double", call("int", number)), number),
    );
    return choose(isWhole, call("string", call("int", number)), call("string", number));
  });
}

export function celShown(node: Expression, context: CelContext, room: number): Cel {
  const [{ type }, { isPresent, value }] = [node, toCel(node, context)];
  const isKnown = and(factsOf(node).readsOld ? not(equal(OLD_OBJECT, NULL)) : TRUE, isPresent);
  if (type.kind !== "list") {
    const text = celText(value, type);
    const isShort = type.kind === "scalar" && !type.types.includes("string");
    return choose(isKnown, isShort ? text : celPrintable(text, room), literal(NO_VALUE));
  }
  const [at, item] = [local("place"), local("shown")];
  const itemText = choose(equal(call("dyn", item), NULL), literal(""), celText(item, type.item));
  const items = loop(value, "transformList", [at, item], binary(at, "<", literal(room)), itemText);
  return choose(
    and(isKnown, binary(call("size", value), ">", literal(0))),
    celPrintable(method(items, "join", literal(", ")), room),
    literal(NO_VALUE),
  );
}
