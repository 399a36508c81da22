import { isObject } from "../../base/json/values.js";
import type { Check } from "../checks/check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { pathAt } from "../js/walk.js";
import { expressionsOf, fieldOf, isExpression, listOf, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { changed } from "../operators/change.js";
import { not } from "../operators/logic.js";
import { changeOutside, exceptedAt, keepsAllBut, type Way } from "../operators/same-but.js";
import { placeOf } from "../passes/place.js";
import { toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import type { Expression, FieldNode } from "../tree/nodes.js";
import { changeCheck } from "./immutable.js";
import { mention } from "./wording.js";

export interface FrozenOptions {
  /** Fields inside the frozen ones that may change, such as `spec.replicas` or `each(spec.containers).image`. */
  readonly except?: readonly Selected[];
}

function wayTo(field: FieldNode): Way {
  return placeOf(field).path.segments.map((segment) => ("name" in segment ? segment.name : null));
}

/** `undefined` if `inner` is not inside `outer`. */
function wayInto(outer: Expression, inner: FieldNode): Way | undefined {
  if (outer.kind !== "field") return undefined;
  const [from, to] = [wayTo(outer), wayTo(inner)];
  return to.length > from.length && from.every((name, at) => name === to[at])
    ? to.slice(from.length)
    : undefined;
}

function frozenCheck(field: Expression, free: readonly FieldNode[]): Check {
  const ways = free.map((one) => wayInto(field, one)).filter((way) => way !== undefined);
  if (field.kind !== "field" || ways.length === 0)
    return changeCheck(field, not(changed(field)), toJs(field), { needsChange: true });
  const [valueAt, excepted] = [toJs(field), exceptedAt(ways)];
  const names = free.filter((one) => wayInto(field, one)).map((one) => placeOf(one).path);
  const detail = `cannot be changed, except in ${names.join(", ")}`;
  function describe(frame: Frame): string {
    const path = changeOutside(
      excepted,
      valueAt(frame),
      valueAt(frame.old as Frame),
      pathAt(placeOf(field as FieldNode), frame),
    );
    return `${detail}; put back ${path}`;
  }
  return changeCheck(field, keepsAllBut(field, ways), valueAt, { needsChange: true, detail, describe });
}

/** The fields stay exactly as they are stored, with all that is inside them, whether or not the schema declares it. */
export function frozen(...given: readonly Selected[] | readonly [...Selected[], FrozenOptions]): Rule {
  return deferErrors(() => {
    const last = given.at(-1);
    const options = !isExpression(last) && isObject(last) ? (last as FrozenOptions) : undefined;
    refuseUnknownOptions(options ?? {}, "frozen()", ["except"]);
    const all = expressionsOf(options ? given.slice(0, -1) : given, "frozen()");
    const free = listOf(options?.except ?? [], "the option except").map((one) =>
      fieldOf(one, "the option except"),
    );
    const stray = free.find((one) => !all.some((field) => wayInto(field, one)));
    if (stray) throw new Error(`${wordsOf(stray)} is in except, but not inside a frozen field`);
    return ruleOf(
      `${mention(all)} cannot be changed in any part${free.length > 0 ? ` but ${mention(free)}` : ""}.`,
      all.map((field) => frozenCheck(field, free)),
    );
  });
}
