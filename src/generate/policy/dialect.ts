import { choose, equal, NULL, not, TRUE } from "../../base/cel/logic.js";
import {
  type Cel,
  call,
  global,
  local,
  loop as loopNode,
  method,
  nodesOf,
  select,
} from "../../base/cel/tree.js";
import { alwaysPresent } from "../../rules/expression/build.js";
import { celScope, type Dialect } from "../../rules/expression/cel-scope.js";
import type { CelScope, Loop, Selector, Term } from "../../rules/expression/expression.js";
import { OBJECT_SLOT, USER_SLOT } from "../../rules/expression/frame.js";
import { collectionType } from "../../rules/expression/loop.js";
import { nameOf } from "../../rules/expression/selector.js";
import { celZero, valueOr } from "../../rules/expression/terms.js";
import type { PolicyInput } from "./input.js";
import type { Variables } from "./variables.js";

/** The API server decodes `metadata` and the requester into Go types, which leaves no `null` in their lists and maps. */
function mayHoldNull({ holder, place }: Selector): boolean {
  const [top] = place.path.segments;
  return holder === "object" && !(top?.type === "property" && top.name === "metadata");
}

/** A stored list may hold `null`, which stands for the zero value. In a map it stands for no entry. */
function withoutNulls(collection: Cel, loop: Loop): Cel {
  const { type } = loop.item;
  const [key, one] = [local("key"), local("one")];
  if (!mayHoldNull(loop.item)) return collection;
  if (loop.key) return loopNode(collection, "transformMap", [key, one], not(equal(one, NULL)), one);
  return type.kind === "object"
    ? collection
    : loopNode(collection, "map", [one], choose(equal(one, NULL), call("dyn", celZero(type)), one));
}

/** A field of the object itself becomes a variable. A field of an item is read in place. */
function policyDialect(share: Dialect["share"], isTyped: boolean): Dialect {
  function read(base: Cel, selector: Selector): Term {
    const { steps } = selector;
    if (steps.length === 0) return alwaysPresent(base);
    const along = (optional: "?" | ""): Cel =>
      steps.reduce((parent, { name }) => select(parent, name, optional), base);
    const optional = along("?");
    const or = (fallback: Cel): Cel => method(optional, "orValue", fallback);
    // A stored `null` passes `has()`, so presence is a comparison with `null`. Without `dyn`, that would be its type.
    const orNull = share(nameOf(selector).split("/").at(-1) ?? "", or(call("dyn", NULL)));
    if (orNull.form === "variable")
      return { isPresent: not(equal(orNull, NULL)), value: orNull, comparable: orNull, or: () => orNull };
    // Go writes `null` only for a list that it has to write, and for an empty time.
    if (isTyped && selector.type.kind !== "list" && nameOf(selector) !== "creationTimestamp")
      return {
        isPresent: method(optional, "hasValue"),
        value: along(""),
        comparable: optional,
        or,
        isNeverNull: true,
      };
    return { isPresent: not(equal(orNull, NULL)), value: along(""), comparable: orNull, or };
  }

  return {
    read,
    share,
    meetsNull: () => false,
    items({ isPresent, value }, loop) {
      const range = valueOr(
        { isPresent, value: isTyped ? value : withoutNulls(value, loop) },
        celZero(collectionType(loop)),
      );
      return { guard: TRUE, range: share(`${nameOf(loop.collection).split("/").at(-1)} items`, range) };
    },
  };
}

/** Makes a variable, whose name says so if it is about the old object. */
export function sharing(variables: Variables): Dialect["share"] {
  return (name, expression) => {
    const globals = [...nodesOf(expression)].filter(({ form }) => form === "global").map((one) => one.name);
    return variables.share(
      globals.includes("oldObject") && !globals.includes("object") ? `old ${name}` : name,
      expression,
    );
  };
}

export function policyScope(variables: Variables, { object, old, isTyped }: PolicyInput): CelScope {
  const dialect = policyDialect(sharing(variables), isTyped);
  const user = { [USER_SLOT]: select(global("request"), "userInfo") };
  return celScope(
    dialect,
    { [OBJECT_SLOT]: object, ...user },
    celScope(dialect, { [OBJECT_SLOT]: old, ...user }),
  );
}
