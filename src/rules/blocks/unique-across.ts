// A value that no other object of the kind has.

import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { FieldError } from "../../k8s/field/error.js";
import type { Check } from "../checks/check.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { indexBy, keysIn, keyVisitor } from "../js/index-keys.js";
import type { Query } from "../js/lookups.js";
import { remember } from "../js/remember.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { and, not, or } from "../operators/logic.js";
import { lookupNode, someOther } from "../operators/other-objects.js";
import { ifSet, present } from "../operators/presence.js";
import { factsOf, factsOfAll, fieldsIn } from "../passes/analyse.js";
import { nameOf, placeOf } from "../passes/place.js";
import { keyMaker, toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { ANY_SCALAR, BOOLEAN, type Scalar } from "../schema/shape.js";
import { apply, demand } from "../tree/build.js";
import { OBJECT_SLOT } from "../tree/fields.js";
import { asCall, conjunctsOf } from "../tree/inspect.js";
import type { Lookup } from "../tree/lookup.js";
import { type Declaration, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { mention } from "./wording.js";

interface Uniqueness {
  readonly usedBy: string;
  readonly values: readonly Expression[];
  readonly reach: "own" | "all";
  readonly detail: string;
}

function readsObjectAlone(expression: Expression): boolean {
  const { readsOld, readsRequest, lookups } = factsOf(expression);
  return !readsOld && !readsRequest && lookups.length === 0;
}

const findsNone = (frame: Frame, query: Query | undefined): boolean =>
  query === undefined || !someOther(frame, query, () => true);

/** Its operand is a lookup node. */
const IS_FREE: CallOperator = {
  kind: "call",
  name: "isFree",
  typeOf: () => BOOLEAN,
  js: (node, coder) => `${coder.refer(findsNone)}(${coder.frame}, ${coder.of(firstOf(node))})`,
};

/** A condition on other objects can be tested for the written object alone, which its author may not expect. */
function noticesOn({ usedBy, reach }: Uniqueness, conditions: readonly Expression[]): string[] {
  return conditions
    .filter((one) => factsOf(one).lookups.length > 0 && (reach === "all" || fieldsIn([one]).length > 1))
    .map(
      (untestable) =>
        `${usedBy} cannot test ${wordsOf(untestable)} on other objects, so they hold their values whether or not they meet it`,
    );
}

/** An error shows the value of one field alone, so several values go into the detail. */
function detailAt({ values, detail }: Uniqueness, frame: Frame): string {
  if (values.length === 1) return detail;
  const shown = values.map((one) => `${nameOf(one)} ${showValue(toJs(one)(frame) ?? "")}`);
  return `the combination of ${listed(shown, "and")} ${detail}`;
}

function uniquenessCheck(uniqueness: Uniqueness, conditions: readonly Expression[]): Check {
  const { usedBy, values, reach, detail } = uniqueness;
  if (factsOfAll(conditions).readsOld)
    throw new Error(`${usedBy} cannot stand under a condition that reads old(): a create would pass it`);
  // An exception frees an object from the rule. It does not give the object's value to others.
  const authored = conditions.filter((one) => !asCall(one, "opaque")).flatMap(conjunctsOf);
  const index = indexBy([{ values, applies: and(...authored.filter(readsObjectAlone)) }]);
  const lookup: Lookup = { kind: undefined, reach, index, fields: [] };
  const declaration = factsOfAll(values).declaration as Declaration;
  const holds = apply(IS_FREE, lookupNode({ lookup, by: values, namespace: undefined, declaration }));
  const describe = (frame: Frame): string => detailAt(uniqueness, frame);
  const error = { reason: "FieldValueDuplicate", detail, describe } as const;
  // This check fails at every value, and so gives the error for a claim that is lost.
  const anyValue = expressionCheck({ ...error, holds: not(or(...values.map(present))) });
  const [keyAt, visitKeys] = [keyMaker(values), keyVisitor({ values, applies: and(...conditions) })];
  const storedKeys = remember({}, ({ old, forgives }) => {
    const keys = new Set<string | undefined>();
    if (forgives) visitKeys(old as Frame, (key) => keys.add(key));
    return keys;
  });

  function newKeys(frame: Frame): Map<string, FieldError> {
    const found = new Map<string, FieldError>();
    // The caches have the old object's keys already, even if the rule did not apply to it.
    const held = frame.old && keysIn(index, frame.old.values[OBJECT_SLOT]);
    visitKeys(frame, (key) => {
      if (found.has(key) || held?.has(key)) return;
      for (const lost of anyValue.find(frame) ?? []) found.set(key, lost);
    });
    return found;
  }

  return {
    ...expressionCheck({ ...error, holds, notices: noticesOn(uniqueness, authored) }, conditions),
    ownRatchet: { js: (frame) => storedKeys(frame).has(keyAt(frame)), needsNoPartners: true },
    claim: { lookup, newKeys },
    under: (condition) => uniquenessCheck(uniqueness, [condition, ...conditions]),
  };
}

function uniqueAcross(name: string, reach: Uniqueness["reach"], given: readonly unknown[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf(given, `${name}()`).map((one) => demand(one, ANY_SCALAR, `${name}()`));
    const foreign = fields.find((one) => !readsObjectAlone(one) || placeOf(one) === undefined);
    if (foreign)
      throw new Error(`${name}() takes values of the object that is written, not ${wordsOf(foreign)}`);
    const demanded = `must be unique in the ${reach === "own" ? "namespace" : "cluster"}`;
    const uniqueness = {
      usedBy: `${name}(${fields.map(wordsOf).join(", ")})`,
      values: fields.map(ifSet),
      reach,
      detail: demanded,
    };
    return ruleOf(`${mention(fields)}${fields.length > 1 ? " together" : ""} ${demanded}.`, [
      uniquenessCheck(uniqueness, []),
    ]);
  });
}

/** No other object of the kind has the same value in `field`, or the same values in all of several fields. */
export function uniqueInCluster(field: Selected<Scalar>, ...moreFields: readonly Selected<Scalar>[]): Rule {
  return uniqueAcross("uniqueInCluster", "all", [field, ...moreFields]);
}

/** Like `uniqueInCluster`, among the objects of one namespace. */
export function uniqueInNamespace(field: Selected<Scalar>, ...moreFields: readonly Selected<Scalar>[]): Rule {
  return uniqueAcross("uniqueInNamespace", "own", [field, ...moreFields]);
}
