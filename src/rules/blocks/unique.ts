import { and, not, or } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import { memoized } from "../../base/memoized.js";
import { listed } from "../../base/text/words.js";
import type { CelContext } from "../cel/context.js";
import { alwaysPresent, valueOr } from "../cel/terms.js";
import type { OwnRatchet } from "../checks/check.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { walkerOf } from "../js/walk.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { ifSet } from "../operators/presence.js";
import { type Facts, factsOf } from "../passes/analyse.js";
import { nameOf } from "../passes/place.js";
import { toCel } from "../passes/to-cel.js";
import { behindOf, valueBehind } from "../ratchet/behind.js";
import { celSame } from "../ratchet/cel-same-values.js";
import { jointValue } from "../ratchet/partners.js";
import { ANY_SCALAR, BOOLEAN, type Scalar } from "../schema/shape.js";
import { apply, demand } from "../tree/build.js";
import { asFieldIfSet, isOverMap, itemOf } from "../tree/inspect.js";
import { loopsAround } from "../tree/loops.js";
import { type CallNode, type Expression, firstOf, type Loop } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { hasOnly } from "../tree/type.js";
import { mention } from "./wording.js";

interface Census {
  /** How many items have each value that is repeated. */
  readonly counts: ReadonlyMap<unknown, number>;
  /** For each item that repeats an earlier one, by its index: which use of the value it is. */
  readonly uses: ReadonlyMap<unknown, number>;
}

/** The list that the values are taken from. */
const loopOf = ({ operands }: CallNode): Loop => loopsAround(operands).at(-1) as Loop;

/** What the JavaScript of one `unique` needs. The census of a list is taken once for each write. */
const counterOf = memoized((node: CallNode) => {
  const [loop, valueAt] = [loopOf(node), jointValue(node.operands)];
  const censusAt = remember(factsOf(loop.over), (frame): Census => {
    const [values, counts, uses] = [
      new Set<unknown>(),
      new Map<unknown, number>(),
      new Map<unknown, number>(),
    ];
    walkerOf(loop).some(frame, () => {
      const value = valueAt(frame);
      if (value === undefined || values.size < values.add(value).size) return;
      const count = (counts.get(value) ?? 1) + 1;
      counts.set(value, count);
      uses.set(frame.keys[loop.slot], count);
    });
    return { counts, uses };
  });
  return {
    useAt: (frame: Frame): number => censusAt(frame).uses.get(frame.keys[loop.slot]) ?? 1,
    oldCountAt: (frame: Frame): number => censusAt(frame.old as Frame).counts.get(valueAt(frame)) ?? 0,
  };
});

/** How many items of `side`'s list have the values of the current item, and pass `isCounted`. */
function celCount(
  loop: Loop,
  values: readonly Expression[],
  now: CelContext,
  side: CelContext,
  isCounted: (index: Cel) => Cel,
): Cel {
  const { call: over, inner, key } = side.over(loop, "other");
  return call(
    "size",
    over("filter", and(isCounted(key), celSame(values.map(valueBehind), now, inner, "loose"))),
  );
}

function celIsFirst(node: CallNode, context: CelContext): Cel {
  const [loop, values, value] = [loopOf(node), node.operands, firstOf(node)];
  const others = context.over(loop, "other");
  const at = context.keyOf(loop);
  const isUnset = not(or(...values.map((one) => toCel(one, context).isPresent)));
  const textOf = (inner: CelContext): Cel => valueOr(toCel(value, inner), literal(""));
  // Searching a variable that holds the values costs a policy a tenth of what a loop does.
  if (
    values.length === 1 &&
    hasOnly(value.type, "string") &&
    (asFieldIfSet(value) || value === itemOf(loop))
  ) {
    const column = context.share(`${nameOf(value)} values`, others.call("map", textOf(others.inner)));
    if (column.form === "variable")
      return or(isUnset, binary(method(column, "indexOf", textOf(context)), "==", at));
  }
  const same = celSame(values.map(valueBehind), context, others.inner, "loose");
  return or(isUnset, not(others.call("exists", and(binary(others.key, "<", at), same))));
}

/** Whether no earlier item has the same values in all of the operands. */
const IS_FIRST_USE: CallOperator = {
  kind: "call",
  name: "unique",
  typeOf: () => BOOLEAN,
  js: (node, coder) => `${coder.call(counterOf(node).useAt)} === 1`,
  cel: (node, context) => alwaysPresent(celIsFirst(node, context)),
};

function withinOldCount(node: CallNode): OwnRatchet {
  const [loop, values, { useAt, oldCountAt }] = [loopOf(node), node.operands, counterOf(node)];
  return {
    js: (frame) => useAt(frame) <= oldCountAt(frame),
    cel(context) {
      const use = celCount(loop, values, context, context, (index) =>
        binary(index, "<=", context.keyOf(loop)),
      );
      const oldCount = celCount(loop, values, context, context.old, () => literal(true));
      return binary(use, "<=", oldCount);
    },
  };
}

function verifyItemFields(fields: readonly Expression[]): void {
  const loops = loopsAround(fields);
  const loop = loops.at(-1);
  const isOfItem = ({ loops: own, readsOld, readsContext }: Facts): boolean =>
    own.length === loops.length && !readsOld && !readsContext;
  if (loop === undefined || isOverMap(loop) || !fields.map(factsOf).every(isOfItem))
    throw new Error(
      `unique() takes the items of a list, or fields of them, such as each(spec.ports).name, not ${mention(fields)}`,
    );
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
    verifyItemFields(fields);
    const values = fields.map(ifSet);
    const holds = apply(IS_FIRST_USE, ...values);
    const check = expressionCheck({
      holds,
      reason: "FieldValueDuplicate",
      detail: `each ${fields.length > 1 ? "combination of " : ""}${listed(fields.map(nameOf), "and")} may be used only once`,
      behind: [...values.flatMap(behindOf), { loop: loopOf(holds), of: values.map(valueBehind) }],
      ownRatchet: withinOldCount(holds),
    });
    return ruleOf(`${mention(fields)} must be unique${fields.length > 1 ? " together" : ""}.`, [check]);
  });
}
