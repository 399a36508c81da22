// Conditions that load, and then allow what their author most likely meant to refuse.
import { factsOf, fieldsIn } from "../passes/analyse.js";
import { idOf } from "../passes/identity.js";
import { wordsOf } from "../passes/to-words.js";
import { asCall, bareCollection, conjunctsOf } from "../tree/inspect.js";
import { bothOf, childrenOf, type Expression, firstOf } from "../tree/nodes.js";
import { demandsOf } from "./must-parts.js";

const UPDATES_ALONE = "a condition that reads the old object never runs on a create";

const isAboutState = (node: Expression): boolean => !factsOf(node).readsOld && fieldsIn([node]).length > 0;

function nodesIn(node: Expression): Expression[] {
  return [node, ...childrenOf(node).flatMap(nodesIn)];
}

/** The conditions that are joined by `and` and `or` alone, so that none of them is negated. */
function branchesOf(condition: Expression): Expression[] {
  const operands = (asCall(condition, "and") ?? asCall(condition, "or"))?.operands ?? [];
  return [condition, ...operands.flatMap(branchesOf)];
}

function stateBesideOld(condition: Expression): string | undefined {
  const state = factsOf(condition).readsOld ? demandsOf(condition).find(isAboutState) : undefined;
  return state && `${UPDATES_ALONE}, and so neither does ${wordsOf(state)}. Give that a must() of its own`;
}

function defaultForOld(condition: Expression): string | undefined {
  for (const node of nodesIn(condition)) {
    const filled = asCall(node, "orElse");
    if (filled === undefined) continue;
    const [value, fallback] = bothOf(filled);
    if (value.kind !== "old" || factsOf(fallback).reads.length > 0) continue;
    const spelling = `old(${wordsOf(value.operand)}.orElse(${wordsOf(fallback)}))`;
    return `${UPDATES_ALONE}, even with ${wordsOf(node)}. Judge creates with onCreate(), and write ${spelling} for a value that is not stored`;
  }
  return undefined;
}

/** `or(valid, not(changed(field)))` is how an operator's webhook spares stored objects. */
function ratchetByHand(condition: Expression): string | undefined {
  const choices = asCall(condition, "or")?.operands ?? [];
  const tested = new Set(fieldsIn(choices.filter(isAboutState)).map(idOf));
  const unchanged = choices.find((choice) => {
    const negated = asCall(choice, "not");
    const change = negated && asCall(firstOf(negated), "changed");
    return change && tested.has(idOf(firstOf(change)));
  });
  return (
    unchanged &&
    `${UPDATES_ALONE}. Leave out ${wordsOf(unchanged)}: a violation that is stored already is forgiven anyway`
  );
}

function emptyListInBranch(part: Expression): string | undefined {
  const lists = new Set(factsOf(part).loops.map(({ over }) => idOf(over)));
  const isOfList = (test: Expression): boolean => {
    const presence = asCall(test, "present");
    return presence !== undefined && lists.has(idOf(bareCollection(firstOf(presence))));
  };
  const test = branchesOf(part)
    .flatMap((branch) => (asCall(branch, "and") ? conjunctsOf(branch) : []))
    .find(isOfList);
  return (
    test &&
    `the rule runs once for each item, so ${wordsOf(test)} cannot refuse a list that has none. Use every() in the place of each()`
  );
}

export function noticesOn(condition: Expression, parts: readonly Expression[]): string[] {
  return [
    stateBesideOld(condition),
    defaultForOld(condition),
    ratchetByHand(condition),
    ...parts.map(emptyListInBranch),
  ].filter((notice) => notice !== undefined);
}
