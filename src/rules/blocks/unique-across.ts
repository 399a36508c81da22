// A value that no other object of the kind has, or none of another namespace.

import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { FieldError } from "../../k8s/field/error.js";
import type { Check, Claiming } from "../checks/check.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { indexBy, keysIn, keyVisitor } from "../js/index-keys.js";
import type { OtherObject, Query } from "../js/lookups.js";
import { remember } from "../js/remember.js";
import { expressionsOf, refuseMore, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { and, not, or } from "../operators/logic.js";
import { lookupNode, someOther } from "../operators/other-objects.js";
import { ifSet, present } from "../operators/presence.js";
import { LOWER_CASE } from "../operators/text.js";
import { factsOf, factsOfAll, fieldsIn } from "../passes/analyse.js";
import { nameOf, placeOf } from "../passes/place.js";
import { keyMaker, toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { ANY_SCALAR, BOOLEAN, type Scalar, TEXT } from "../schema/shape.js";
import { apply, demand } from "../tree/build.js";
import { OBJECT_SLOT } from "../tree/fields.js";
import { asCall, conjunctsOf } from "../tree/inspect.js";
import type { Index, Lookup } from "../tree/lookup.js";
import { type Declaration, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { overlapOf, wildcardOf } from "./wildcards.js";
import { mention } from "./wording.js";

interface Uniqueness {
  readonly usedBy: string;
  readonly values: readonly Expression[];
  readonly reach: "own" | "all";
  /** The objects of one namespace may share the value. */
  readonly isShared?: boolean;
  /** The only value is a host, and wildcards count. */
  readonly hasWildcards?: boolean;
  readonly detail: string;
}

function readsObjectAlone(expression: Expression): boolean {
  const { readsOld, readsContext, lookups } = factsOf(expression);
  return !readsOld && !readsContext && lookups.length === 0;
}

/** Its operand is a lookup node. */
function freedom(name: string, isRival: (other: OtherObject, frame: Frame) => boolean): CallOperator {
  const findsNone = (frame: Frame, query: Query | undefined): boolean =>
    query === undefined || !someOther(frame, query, (other) => isRival(other, frame));
  return {
    kind: "call",
    name,
    typeOf: () => BOOLEAN,
    js: (node, coder) => `${coder.refer(findsNone)}(${coder.frame}, ${coder.of(firstOf(node))})`,
  };
}

const IS_FREE = freedom("isFree", () => true);
const IS_OURS = freedom("isOurs", ({ namespace }, { budget, lookups }) => {
  budget.step();
  return namespace !== lookups.namespace;
});

/** The test that no rival has the values, of the objects for which `applies` is true. */
function freedomOf(
  { values, reach, isShared, hasWildcards }: Uniqueness,
  applies: Expression,
): { readonly holds: Expression } & Omit<Claiming, "newKeys"> {
  const declaration = factsOfAll(values).declaration as Declaration;
  const lookupBy = (keys: readonly Expression[]): Lookup => ({
    kind: undefined,
    reach,
    index: indexBy([{ values: keys, applies }]),
    fields: [],
  });
  const isFree = (lookup: Lookup, by: readonly Expression[]): Expression =>
    apply(isShared ? IS_OURS : IS_FREE, lookupNode({ lookup, by, namespace: undefined, declaration }));
  const lookup = lookupBy(values);
  if (!hasWildcards) return { lookup, isShared, holds: isFree(lookup, values) };
  const wildcards = values.map(wildcardOf);
  const byWildcard = lookupBy(wildcards);
  return {
    lookup,
    isShared,
    holds: and(isFree(lookup, values), isFree(lookup, wildcards), isFree(byWildcard, values)),
    overlapOf: (key) => overlapOf(key, lookup, byWildcard),
  };
}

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
  const { usedBy, values, detail } = uniqueness;
  if (factsOfAll(conditions).readsOld)
    throw new Error(`${usedBy} cannot stand under a condition that reads old(): a create would pass it`);
  // An exception frees an object from the rule. It does not give the object's value to others.
  const authored = conditions.filter((one) => !asCall(one, "opaque")).flatMap(conjunctsOf);
  const { holds, ...claim } = freedomOf(uniqueness, and(...authored.filter(readsObjectAlone)));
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
    const held = frame.old && keysIn(claim.lookup.index as Index, frame.old.values[OBJECT_SLOT]);
    visitKeys(frame, (key) => {
      if (found.has(key) || held?.has(key)) return;
      for (const lost of anyValue.find(frame) ?? []) found.set(key, lost);
    });
    return found;
  }

  return {
    ...expressionCheck({ ...error, holds, notices: noticesOn(uniqueness, authored) }, conditions),
    ownRatchet: { js: (frame) => storedKeys(frame).has(keyAt(frame)), needsNoPartners: true },
    claim: { ...claim, newKeys },
    under: (condition) => uniquenessCheck(uniqueness, [condition, ...conditions]),
  };
}

function uniqueAcross(
  name: string,
  given: readonly unknown[],
  sort: Omit<Uniqueness, "usedBy" | "values">,
): Rule {
  const type = sort.hasWildcards ? TEXT : ANY_SCALAR;
  const fields = expressionsOf(given, `${name}()`).map((one) => demand(one, type, `${name}()`));
  const foreign = fields.find((one) => !readsObjectAlone(one) || placeOf(one) === undefined);
  if (foreign)
    throw new Error(`${name}() takes values of the object that is written, not ${wordsOf(foreign)}`);
  const values = fields.map((field) => (sort.hasWildcards ? apply(LOWER_CASE, ifSet(field)) : ifSet(field)));
  const usedBy = `${name}(${fields.map(wordsOf).join(", ")})`;
  return ruleOf(`${mention(fields)}${fields.length > 1 ? " together" : ""} ${sort.detail}.`, [
    uniquenessCheck({ ...sort, usedBy, values }, []),
  ]);
}

/** No other object of the kind has the same value in `field`, or the same values in all of several fields. */
export function uniqueInCluster(field: Selected<Scalar>, ...moreFields: readonly Selected<Scalar>[]): Rule {
  const detail = "must be unique in the cluster";
  return deferErrors(() => uniqueAcross("uniqueInCluster", [field, ...moreFields], { reach: "all", detail }));
}

/** Like `uniqueInCluster`, among the objects of one namespace. */
export function uniqueInNamespace(field: Selected<Scalar>, ...moreFields: readonly Selected<Scalar>[]): Rule {
  const detail = "must be unique in the namespace";
  return deferErrors(() =>
    uniqueAcross("uniqueInNamespace", [field, ...moreFields], { reach: "own", detail }),
  );
}

/** The value belongs to one namespace, whose objects may share it. With `wildcards`, `*.example.com` overlaps `shop.example.com`. */
export function uniqueToNamespace(
  field: Selected<Scalar>,
  options: { readonly wildcards?: boolean } = {},
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    refuseUnknownOptions(options, "uniqueToNamespace()", ["wildcards"]);
    refuseMore(surplus, "uniqueToNamespace()");
    const hasWildcards = options.wildcards === true;
    const detail = `must not ${hasWildcards ? "overlap a host of" : "be used in"} another namespace`;
    return uniqueAcross("uniqueToNamespace", [field], { reach: "all", isShared: true, hasWildcards, detail });
  });
}
