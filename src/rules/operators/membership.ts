// Whether a value is among some constants or in a list, and the value that a map has for a key.
import { and } from "../../base/cel/logic.js";
import { binary, list as celList, index } from "../../base/cel/tree.js";
import { type JsonObject, own } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { alwaysPresent, celAs } from "../cel/terms.js";
import { remember } from "../js/remember.js";
import { walkerOf } from "../js/walk.js";
import { expressionOf, isExpression, listOf, operandOf } from "../language/arguments.js";
import { factsOf, isConstant } from "../passes/analyse.js";
import { toCel } from "../passes/to-cel.js";
import { type Compiled, constantValue, toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { classify, MISTYPED } from "../schema/classify.js";
import { BOOLEAN, type Shape, TEXT, TEXT_LIST } from "../schema/shape.js";
import { apply, applyToAll, applyToItems, demand } from "../tree/build.js";
import { itemOf } from "../tree/inspect.js";
import { bothOf, type CallNode, type Expression, firstOf, type LoopNode } from "../tree/nodes.js";
import type { CallOperator, LoopOperator, Row } from "../tree/operator.js";
import { isPlainList, isScalar } from "../tree/type.js";
import { SHORT, SOME, scalarOf } from "./collections.js";
import { commonType, eq } from "./comparison.js";
import { present } from "./presence.js";

function search(operator: LoopOperator, list: Expression, wanted: Expression): Expression {
  const usedBy = `${wordsOf(list)}.includes()`;
  return applyToItems(operator, demand(list, TEXT_LIST, usedBy), (loop) =>
    eq(itemOf(loop), demand(wanted, scalarOf(itemOf(loop), usedBy), usedBy)),
  );
}

const wantedIn = ({ body }: LoopNode): Expression => bothOf(body as CallNode)[1];

/** The first search of a list walks it, and often ends early. Only a second one pays for a set of its items. */
const searcherOf = memoized((node: LoopNode): Compiled => {
  const [walker, isWanted, wantedAt] = [walkerOf(node.loop), toJs(node.body), toJs(wantedIn(node))];
  const listFacts = factsOf(node.collection);
  const tallyAt = remember(listFacts, () => ({ searches: 0 }));
  const itemsAt = remember(listFacts, (frame) => {
    const items = new Set<unknown>();
    walker.some(frame, () => void items.add(frame.values[node.loop.slot]));
    return items;
  });
  return (frame) =>
    tallyAt(frame).searches++ === 0 ? walker.some(frame, isWanted) : itemsAt(frame).has(wantedAt(frame));
});

/** The same as `some` with `eq`, but a long list is searched through a set. */
const INCLUDES: LoopOperator = {
  ...SOME,
  name: "includes",
  methodOf: isPlainList,
  build: (list, wanted, usedBy) => includes(list, operandOf(wanted, usedBy)),
  js: (node, coder) =>
    `${coder.of(node.collection)}?.length > ${SHORT} ? ${coder.call(searcherOf(node))} : ${SOME.js(node, coder)}`,
  cel(node, context) {
    if (context.meetsNull(node.loop)) return toCel({ ...node, operator: SOME }, context);
    const [{ guard, range }, wanted] = [context.over(node.loop), wantedIn(node)];
    const { isPresent, value } = toCel(wanted, context);
    const isIn = binary(celAs(value, wanted.type, itemOf(node.loop).type), "in", range);
    return alwaysPresent(and(isPresent, guard, isIn));
  },
  words: (node) => `${wordsOf(node.collection)}.includes(${wordsOf(wantedIn(node))})`,
};

/** `value.in(list)` is `list.includes(value)`, but its error is about the value. */
const IN_LIST: LoopOperator = {
  ...INCLUDES,
  name: "in",
  subject: wantedIn,
  reasons: () => ({ ifFalse: "FieldValueNotFound" }),
};

/** The first operand is the value, and the others are the constants. */
const IN: CallOperator = {
  kind: "call",
  name: "in",
  methodOf: isScalar,
  argumentCount: 1,
  build(value, given, usedBy) {
    if (isExpression(given)) return search(IN_LIST, expressionOf(given, usedBy), value);
    const choices = listOf(given, usedBy).map((choice) => operandOf(choice, usedBy));
    if (!choices.every(isConstant))
      throw new Error(`${usedBy} takes constants or one list field: compare with a field through eq()`);
    return isAmong(value, choices, usedBy);
  },
  typeOf: () => BOOLEAN,
  js: (node, coder) =>
    `${coder.refer(new Set(node.operands.slice(1).map(constantValue)))}.has(${coder.of(firstOf(node))})`,
  cel(node, context) {
    const [value, choices] = [firstOf(node), node.operands.slice(1)];
    const type = choices.find((one) => commonType(value, one, "in()") !== value.type)?.type ?? value.type;
    const term = toCel(value, context);
    const items = choices.map((choice) => celAs(toCel(choice, context).value, choice.type, type));
    return alwaysPresent(
      and(term.isPresent, binary(celAs(term.value, value.type, type), "in", celList(...items))),
    );
  },
  words: (node) => `${wordsOf(firstOf(node))}.in([${node.operands.slice(1).map(wordsOf).join(", ")}])`,
  reasons: () => ({ ifFalse: "FieldValueNotSupported" }),
};

const walkIn = (node: Pick<CallNode, "operands">): LoopNode => firstOf(node) as LoopNode;

function valueFor(entries: JsonObject | undefined, key: string | undefined, shape: Shape): unknown {
  const value = entries && key !== undefined ? classify(own(entries, key), shape, "key") : undefined;
  return value === MISTYPED ? undefined : value;
}

/** Its operands are a walk over the map, which never runs but says that every entry is read, and the key. */
const ENTRY: CallOperator = {
  kind: "call",
  name: "entry",
  typeOf: (node, usedBy) => scalarOf(itemOf(walkIn(node).loop), usedBy),
  js: (node, coder) =>
    `${coder.refer(valueFor)}(${coder.of(walkIn(node).collection)}, ${coder.of(bothOf(node)[1])}, ${coder.refer(node.type)})`,
  cel(node, context) {
    const [{ guard, range }, key] = [context.over(walkIn(node).loop), toCel(bothOf(node)[1], context)];
    return {
      isPresent: and(key.isPresent, guard, binary(key.value, "in", range)),
      value: index(range, key.value),
    };
  },
  words: (node) => `entry(${wordsOf(walkIn(node).collection)}, ${wordsOf(bothOf(node)[1])})`,
};

export const MEMBERSHIP: readonly Row[] = [INCLUDES, IN, ENTRY];

export function includes(list: Expression, wanted: Expression): Expression {
  return search(INCLUDES, list, wanted);
}

export function isAmong(value: Expression, constants: readonly Expression[], usedBy: string): Expression {
  for (const choice of constants) commonType(value, choice, usedBy);
  return applyToAll(IN, [value, ...constants]);
}

/** The value that a map has for a key which is not known at load. */
export function entryByKey(map: Expression, key: Expression): Expression {
  demand(map, { kind: "map", item: TEXT }, "entry()");
  demand(key, TEXT, `entry(${wordsOf(map)})`);
  return apply(
    ENTRY,
    applyToItems(SOME, map, (loop) => present(itemOf(loop))),
    key,
  );
}
