// A value that no other object of the kind has.

import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { FieldError } from "../../k8s/field/error.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Check, type Rule, ruleOf } from "../checks/rule.js";
import { demand, expression } from "../expression/build.js";
import type { Expression } from "../expression/expression.js";
import { type Frame, OBJECT_SLOT } from "../expression/frame.js";
import type { Lookup } from "../expression/others.js";
import { remember } from "../expression/remember.js";
import { fieldsIn, nameOf } from "../expression/selector.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { and, not, or } from "../operators/logic.js";
import { indexBy, keyAt, keyVisitor, noCelForm, someOther } from "../operators/others.js";
import { ifSet, present } from "../operators/presence.js";
import { ANY_SCALAR, BOOLEAN, type Scalar } from "../schema/shape.js";
import { mention } from "./wording.js";

interface Uniqueness {
  readonly usedBy: string;
  readonly values: readonly Expression[];
  readonly reach: "own" | "all";
  readonly detail: string;
}

function readsObjectAlone({ readsOld, readsUser, readsOthers }: Expression): boolean {
  return !(readsOld || readsUser || readsOthers);
}

function uniquenessCheck(uniqueness: Uniqueness, conditions: readonly Expression[]): Check {
  const { usedBy, values, reach, detail } = uniqueness;
  if (conditions.some(({ readsOld }) => readsOld))
    throw new Error(`${usedBy} cannot stand under a condition that reads old(): a create would pass it`);
  // An exception frees an object from the rule. It does not give the object's value to others.
  const parts = conditions.flatMap((one) => (one.isOneValue ? [] : (one.conjuncts ?? [one])));
  const index = indexBy([{ values, applies: and(...parts.filter(readsObjectAlone)) }]);
  const lookup: Lookup = { kind: undefined, reach, index, fields: [] };
  const unknowable = parts.find((one) => one.readsOthers && (reach === "all" || fieldsIn([one]).length > 1));
  const notice =
    unknowable &&
    `${usedBy} cannot test ${unknowable.source} on other objects, so they hold their values whether or not they meet it`;
  const isFree = expression({
    type: BOOLEAN,
    source: usedBy,
    operands: values,
    lookup,
    evaluate(frame) {
      const key = keyAt(values, frame);
      return key === undefined || !someOther(frame, { lookup, key }, () => true);
    },
    cel: noCelForm,
  });
  const reason = "FieldValueDuplicate";
  // An error shows the value of one field alone.
  const describe = (frame: Frame): string =>
    values.length === 1
      ? detail
      : `the combination of ${listed(
          values.map((one) => `${nameOf(one)} ${showValue(one.evaluate(frame) ?? "")}`),
          "and",
        )} ${detail}`;
  // It fails at every value, and so gives the error for a claim that is lost.
  const anyValue = expressionCheck({ holds: not(or(...values.map(present))), reason, detail, describe });
  const visitKeys = keyVisitor({ values, applies: and(...conditions) });
  const storedKeys = remember({ loops: [], readsOld: false }, ({ old, forgives }) => {
    const keys = new Set<string | undefined>();
    if (forgives) visitKeys(old as Frame, (key) => keys.add(key));
    return keys;
  });

  function newValues(frame: Frame): Map<string, FieldError> {
    const found = new Map<string, FieldError>();
    // Also where the rule did not apply to it: the caches have those values already.
    const held = new Set(frame.old && index.keysOf(frame.old.values[OBJECT_SLOT]));
    visitKeys(frame, (key) => {
      if (found.has(key) || held.has(key)) return;
      for (const error of anyValue.find(frame) ?? []) found.set(key, error);
    });
    return found;
  }

  return {
    ...expressionCheck({ holds: isFree, reason, detail, describe, notice }, conditions),
    ownTest: { js: (frame) => storedKeys(frame).has(keyAt(values, frame)), needsNoPartners: true },
    claim: { lookup, newValues },
    under: (condition) => uniquenessCheck(uniqueness, [condition, ...conditions]),
  };
}

function uniqueAcross(name: string, reach: Uniqueness["reach"], given: readonly unknown[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf(given, `${name}()`).map((one) => demand(one, ANY_SCALAR, `${name}()`));
    const foreign = fields.find((one) => !readsObjectAlone(one) || one.place === undefined);
    if (foreign)
      throw new Error(`${name}() takes values of the object that is written, not ${foreign.source}`);
    const demanded = `must be unique in the ${reach === "own" ? "namespace" : "cluster"}`;
    const uniqueness = {
      usedBy: `${name}(${fields.map(({ source }) => source).join(", ")})`,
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
