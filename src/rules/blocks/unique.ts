import { and, not, or } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import { listed } from "../../base/text/words.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { alwaysPresent, demand, expression } from "../expression/build.js";
import type { CelScope, Expression, Loop } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { loopsAround, someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { nameOf } from "../expression/selector.js";
import { valueOr } from "../expression/terms.js";
import { hasOnly } from "../expression/type.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { ifSet } from "../operators/presence.js";
import { behindOf, valueBehind } from "../ratchet/behind.js";
import { celSame } from "../ratchet/likeness.js";
import { jointValue } from "../ratchet/pairing.js";
import type { OwnTest } from "../ratchet/ratchet.js";
import { ANY_SCALAR, BOOLEAN, type Scalar } from "../schema/shape.js";
import { mention } from "./wording.js";

interface Census {
  /** How many items have each value. */
  readonly counts: ReadonlyMap<unknown, number>;
  /** For each item that repeats an earlier one, by its index: which use of the value it is. */
  readonly uses: ReadonlyMap<unknown, number>;
}

function censusOf(loop: Loop, valueAt: (frame: Frame) => unknown, frame: Frame): Census {
  const [counts, uses] = [new Map<unknown, number>(), new Map<unknown, number>()];
  someItem(loop, frame, () => {
    const value = valueAt(frame);
    if (value === undefined) return;
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > 1) uses.set(frame.keys[loop.slot], count);
  });
  return { counts, uses };
}

/** How many items of `side`'s list have the values of the current item, and pass `isCounted`. */
function celCount(
  loop: Loop,
  values: readonly Expression[],
  now: CelScope,
  side: CelScope,
  isCounted: (index: Cel) => Cel,
): Cel {
  const { call: over, inner, key } = side.over(loop, "other");
  return call(
    "size",
    over("filter", and(isCounted(key), celSame(values.map(valueBehind), now, inner, "loose"))),
  );
}

function celIsFirst(loop: Loop, values: readonly Expression[], scope: CelScope): Cel {
  const [value] = values as [Expression];
  const others = scope.over(loop, "other");
  const at = scope.keyOf(loop);
  const isUnset = not(or(...values.map((one) => one.cel(scope).isPresent)));
  const textOf = (inner: CelScope): Cel => valueOr(value.cel(inner), literal(""));
  // Searching a variable that holds the values costs a policy a tenth of what a loop does.
  if (values.length === 1 && hasOnly(value.type, "string") && (value.fieldIfSet || value === loop.item)) {
    const column = scope.share(`${nameOf(value)} values`, others.call("map", textOf(others.inner)));
    if (column.form === "variable")
      return or(isUnset, binary(method(column, "indexOf", textOf(scope)), "==", at));
  }
  const same = celSame(values.map(valueBehind), scope, others.inner, "loose");
  return or(isUnset, not(others.call("exists", and(binary(others.key, "<", at), same))));
}

/**
 * No two items of a list have the same value in `field`, or the same values in all of several fields.
 * A stored duplicate is forgiven up to its old count.
 */
export function unique(field: Selected<Scalar>, ...moreFields: readonly Selected<Scalar>[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf([field, ...moreFields], "unique()").map((one) =>
      demand(one, ANY_SCALAR, "unique()"),
    );
    const loops = loopsAround(fields);
    const loop = loops.at(-1);
    if (
      loop === undefined ||
      loop.key ||
      fields.some((one) => one.loops.length < loops.length || one.readsOld || one.readsUser)
    )
      throw new Error(
        `unique() takes the items of a list, or fields of them, such as each(spec.ports).name, not ${mention(fields)}`,
      );
    const values = fields.map(ifSet);
    const valueAt = jointValue(values);
    const census = remember(loop.collection, (frame) => censusOf(loop, valueAt, frame));
    const useAt = (frame: Frame): number => census(frame).uses.get(frame.keys[loop.slot]) ?? 1;

    const isFirst = expression({
      type: BOOLEAN,
      source: `unique(${fields.map(({ source }) => source).join(", ")})`,
      operands: values,
      evaluate: (frame) => useAt(frame) === 1,
      cel: (scope) => alwaysPresent(celIsFirst(loop, values, scope)),
    });
    const withinOldCount: OwnTest = {
      js: (frame) => useAt(frame) <= (census(frame.old as Frame).counts.get(valueAt(frame)) ?? 0),
      cel(scope) {
        const use = celCount(loop, values, scope, scope, (index) => binary(index, "<=", scope.keyOf(loop)));
        return binary(
          use,
          "<=",
          celCount(loop, values, scope, scope.old, () => literal(true)),
        );
      },
    };
    const check = expressionCheck({
      holds: isFirst,
      reason: "FieldValueDuplicate",
      detail: `each ${fields.length > 1 ? "combination of " : ""}${listed(fields.map(nameOf), "and")} may be used only once`,
      behind: [...values.flatMap(behindOf), { loop, of: values.map(valueBehind) }],
      ownTest: withinOldCount,
    });
    return ruleOf(`${mention(fields)} must be unique${fields.length > 1 ? " together" : ""}.`, [check]);
  });
}
