import * as cel from "../../base/cel/logic.js";
import { alwaysPresent, celCondition, demand, expression } from "../expression/build.js";
import { coded } from "../expression/code.js";
import type { Expression } from "../expression/expression.js";
import { BOOLEAN } from "../schema/shape.js";

export function not(condition: Expression): Expression {
  demand(condition, BOOLEAN, "not()");
  return expression({
    type: BOOLEAN,
    source: `not(${condition.source})`,
    operands: [condition],
    reasons: { ifFalse: condition.reasons?.ifTrue, ifTrue: condition.reasons?.ifFalse },
    evaluate: coded(({ of }) => `${of(condition)} !== true`),
    cel: (scope) => alwaysPresent(cel.not(celCondition(condition, scope))),
  });
}

/** `decisive` is the value of one condition that settles the result. */
function junction(name: "and" | "or", decisive: boolean, conditions: readonly Expression[]): Expression {
  for (const condition of conditions) demand(condition, BOOLEAN, `${name}()`);
  if (conditions.length === 1) return conditions[0] as Expression;
  const agreed = (side: "ifFalse" | "ifTrue"): NonNullable<Expression["reasons"]>["ifFalse"] => {
    const reasons = new Set(conditions.map((condition) => condition.reasons?.[side]));
    return reasons.size === 1 ? [...reasons][0] : undefined;
  };
  return expression({
    type: BOOLEAN,
    source: `${name}(${conditions.map(({ source }) => source).join(", ")})`,
    operands: conditions,
    reasons: { ifFalse: agreed("ifFalse"), ifTrue: agreed("ifTrue") },
    ...(name === "and" && { conjuncts: conditions.flatMap((one) => one.conjuncts ?? [one]) }),
    evaluate: coded(({ of }) =>
      [...conditions.map((condition) => `${of(condition)} === true`), !decisive].join(
        decisive ? " || " : " && ",
      ),
    ),
    cel: (scope) =>
      alwaysPresent(
        (decisive ? cel.or : cel.and)(...conditions.map((condition) => celCondition(condition, scope))),
      ),
  });
}

export function and(...conditions: readonly Expression[]): Expression {
  return junction("and", false, conditions);
}

export function or(...conditions: readonly Expression[]): Expression {
  return junction("or", true, conditions);
}
