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
import { CelContext, type Dialect } from "../../rules/cel/context.js";
import { alwaysPresent, celZero, type Term, valueOr } from "../../rules/cel/terms.js";
import { nameOf, placeOf } from "../../rules/passes/place.js";
import { OBJECT_SLOT, PARAMS_SLOT, REQUEST_SLOT, USER_SLOT } from "../../rules/tree/fields.js";
import { collectionType, isOverMap, itemOf } from "../../rules/tree/inspect.js";
import type { FieldNode, Loop } from "../../rules/tree/nodes.js";
import type { PolicyInput } from "./input.js";
import type { Variables } from "./variables.js";

/** The API server decodes `metadata` and the requester into Go types, which leaves no `null` in their lists and maps. */
function mayHoldNull(field: FieldNode): boolean {
  const [top] = placeOf(field).path.segments;
  return field.root.owner === "object" && !(top?.type === "property" && top.name === "metadata");
}

/** A stored list may hold `null`, which stands for the zero value. In a map it stands for no entry. */
function withoutNulls(collection: Cel, loop: Loop): Cel {
  const { type } = itemOf(loop);
  const [key, one] = [local("key"), local("one")];
  if (!mayHoldNull(itemOf(loop))) return collection;
  if (isOverMap(loop)) return loopNode(collection, "transformMap", [key, one], not(equal(one, NULL)), one);
  return type.kind === "object"
    ? collection
    : loopNode(collection, "map", [one], choose(equal(one, NULL), call("dyn", celZero(type)), one));
}

/** A field of the object itself becomes a variable. A field of an item is read in place. */
function policyDialect(share: Dialect["share"], isTyped: boolean): Dialect {
  function read(base: Cel, field: FieldNode): Term {
    const { steps } = field;
    if (steps.length === 0) return alwaysPresent(base);
    const along = (optional: "?" | ""): Cel =>
      steps.reduce((parent, { name }) => select(parent, name, optional), base);
    const optional = along("?");
    const or = (fallback: Cel): Cel => method(optional, "orValue", fallback);
    // A stored `null` passes `has()`, so presence is a comparison with `null`. Without `dyn`, CEL would give the whole expression the type of `null`.
    const orNull = share(nameOf(field).split("/").at(-1) ?? "", or(call("dyn", NULL)));
    if (orNull.form === "variable")
      return { isPresent: not(equal(orNull, NULL)), value: orNull, comparable: orNull, or: () => orNull };
    // A Go type gives `null` only for a required list that is empty, and for an empty time.
    if (isTyped && field.type.kind !== "list" && nameOf(field) !== "creationTimestamp")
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
      return { guard: TRUE, range: share(`${nameOf(loop.over).split("/").at(-1)} items`, range) };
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

export function policyContext(
  variables: Variables,
  { object, old, request, isTyped }: PolicyInput,
  params: Cel,
): CelContext {
  const dialect = policyDialect(sharing(variables), isTyped);
  const asked = {
    [USER_SLOT]: select(global("request"), "userInfo"),
    [REQUEST_SLOT]: request,
    [PARAMS_SLOT]: params,
  };
  return CelContext.of(
    dialect,
    { [OBJECT_SLOT]: object, ...asked },
    CelContext.of(dialect, { [OBJECT_SLOT]: old, ...asked }),
  );
}
