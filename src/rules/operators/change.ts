import { not } from "../../base/cel/logic.js";
import { isSameJson } from "../../base/json/values.js";
import { alwaysPresent, expression } from "../expression/build.js";
import type { Expression } from "../expression/expression.js";
import { sameTerms } from "../expression/terms.js";
import { typeName } from "../expression/type.js";
import { BOOLEAN } from "../schema/shape.js";

/** The same expression, on the old object. An item of `each` becomes the old item with the same key. */
export function old(value: Expression): Expression {
  if (value.readsOld)
    throw new Error(`old() cannot take ${value.source}, which reads the old object already`);
  if (value.readsOthers)
    throw new Error(
      `old() and changed() cannot take ${value.source}: other objects are known only as they are now`,
    );
  const inner = value.loops.find(({ isEach }) => !isEach);
  if (inner !== undefined) {
    const list = inner.collection.source;
    throw new Error(
      `old() cannot pair the item of a callback on ${list}: use each(${list}), or old(${list})`,
    );
  }
  return expression({
    type: value.type,
    source: `old(${value.source})`,
    operands: [value],
    isOld: true,
    place: value.place,
    field: value.field,
    ...(value.collection && { collection: old(value.collection) }),
    evaluate: (frame) => frame.old && value.evaluate(frame.old),
    cel: (scope) => value.cel(scope.old),
  });
}

/** Compares values as they are stored, so an object's undeclared fields count too. */
export function changed(value: Expression): Expression {
  const { kind } = value.type;
  if (kind !== "scalar" && value.field === undefined)
    throw new Error(
      `changed() takes a field or a plain value, and ${value.source} is ${typeName(value.type)} made of one`,
    );
  const before = old(value);
  return expression({
    type: BOOLEAN,
    source: `changed(${value.source})`,
    operands: [value, before],
    evaluate:
      kind === "scalar"
        ? (frame) => value.evaluate(frame) !== before.evaluate(frame)
        : (frame) => !isSameJson(value.evaluate(frame), before.evaluate(frame)),
    cel: (scope) => alwaysPresent(not(sameTerms(value.cel(scope), before.cel(scope)))),
  });
}
