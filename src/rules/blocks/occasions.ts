// Rules for some requests alone: creates, deletes and connections.

import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { FieldError } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { ALL_CONNECTIONS } from "../../k8s/scope/kubernetes-kinds.js";
import { type Check, fieldsOf } from "../checks/check.js";
import { type Occasion, type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { listOf, refuseMore, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import { wordsOf } from "../passes/to-words.js";
import { isNameOrNamespace } from "../tree/fields.js";
import type { Expression } from "../tree/nodes.js";
import { verifiedRule } from "./combine.js";

export type Connection = (typeof ALL_CONNECTIONS)[number];

const NAME = Path.root.child("metadata").child("name");

/** In a delete or a connection no value is wrong, so every error is "Forbidden". A rule that reads no field names `metadata.name`. */
function forbidding(check: Check): Check {
  const { cel } = check;
  const pathOf = (path: Path): Path => (path.segments.length === 0 ? NAME : path);
  function* errorsAt(frame: Frame): Generator<FieldError> {
    for (const { path, value: _, ...error } of check.find(frame) ?? [])
      yield { ...error, reason: "FieldValueForbidden", path: pathOf(path) };
  }
  return {
    ...check,
    ifUnchanged: "reported",
    allowed: undefined,
    find: errorsAt,
    cel: cel && {
      ...cel,
      reason: "FieldValueForbidden",
      mustBePresent: undefined,
      place: { ...cel.place, path: pathOf(cel.place.path) },
    },
    under: (condition: Expression) => forbidding(check.under(condition)),
  };
}

function on(occasion: Occasion, given: unknown, usedBy: string): Rule {
  const rule = verifiedRule(given, `${usedBy} was given something that is not a rule`);
  if (rule.occasion || rule.legacyField || rule.checks.some(({ needsCreate }) => needsCreate))
    throw new Error(`${usedBy} takes a rule about an object or the requester`);
  if (rule.checks.some(({ claim }) => claim))
    throw new Error(`${usedBy} cannot hold a rule of uniqueness: such a request takes no value`);
  if (rule.checks.some(({ needsOld }) => needsOld))
    throw new Error(`${usedBy} cannot read old(): nothing changes in such a request`);
  const unseen = fieldsOf(rule.checks).find((field) => !isNameOrNamespace(field));
  if (unseen && occasion.subresources.length > 0)
    throw new Error(
      `a request for ${occasion.subresources[0]} holds only the object's name and namespace, so the rule cannot read ${wordsOf(unseen)}`,
    );
  return {
    ...rule,
    sort: occasion.operation === "DELETE" ? "delete" : "connect",
    checks: rule.checks.map(forbidding),
    occasion,
  };
}

function creating(check: Check): Check {
  return {
    ...check,
    needsCreate: true,
    needsRequest: true,
    allowed: undefined,
    under: (condition: Expression) => creating(check.under(condition)),
  };
}

/** The rule judges creates, and no update. A workload's template is judged on every write, since Pods are created of it. */
export function onCreate(rule: Rule, ...surplus: never[]): Rule {
  return deferErrors(() => {
    refuseMore(surplus, "onCreate()");
    const { description, checks, severity, occasion, legacyField } = verifiedRule(
      rule,
      "onCreate() was given something that is not a rule",
    );
    if (occasion || legacyField) throw new Error("onCreate() takes a rule about an object or the requester");
    if (checks.some(({ claim }) => claim))
      throw new Error("onCreate() cannot hold a rule of uniqueness: an update could take the value");
    if (checks.some(({ needsOld }) => needsOld))
      throw new Error("onCreate() cannot read old(): a create has no old object");
    return { ...ruleOf(`On a create: ${description}`, checks.map(creating)), severity };
  });
}

/** The rule judges deletes, and nothing else. Its fields are those of the stored object. */
export function onDelete(rule: Rule, options: { readonly eviction?: boolean } = {}): Rule {
  return deferErrors(() => {
    refuseUnknownOptions(options, "onDelete()", ["eviction"]);
    return on(
      { operation: "DELETE", subresources: options.eviction ? ["eviction"] : [] },
      rule,
      "onDelete()",
    );
  });
}

/** The rule judges connections, such as `kubectl exec`. It can read the object's name and namespace, and the requester. */
export function onConnect(connections: Connection | readonly Connection[], rule: Rule): Rule {
  return deferErrors(() => {
    const names = typeof connections === "string" ? [connections] : listOf(connections, "onConnect()");
    const unknown = names.find((name) => !ALL_CONNECTIONS.includes(name as Connection));
    if (names.length === 0 || unknown !== undefined)
      throw new Error(
        `onConnect() takes ${listed(ALL_CONNECTIONS, "or")}, not ${showValue(unknown ?? names)}`,
      );
    return on({ operation: "CONNECT", subresources: [...new Set(names as string[])] }, rule, "onConnect()");
  });
}
