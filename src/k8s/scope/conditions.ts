// The parts of a scope that no selector can say, as CEL for a matchCondition. engine/write.ts makes the same tests.

import { and, choose, concat, equal, NULL, not, or, TRUE } from "../../base/cel/logic.js";
import { celAt } from "../../base/cel/objects.js";
import {
  binary,
  type Cel,
  call,
  global,
  list,
  literal,
  local,
  loop,
  method,
  select,
} from "../../base/cel/tree.js";
import { CONTROL_PLANE, LEFT_OUT, OWN_RIGHTS } from "./every-kind.js";
import type { LabelRequirement } from "./label-selector.js";
import { patternOf } from "./namespace-glob.js";
import type { Scope } from "./scope.js";

const NONE = literal("");
const REQUEST = global("request");
const GROUP = select(select(REQUEST, "kind"), "group");
const BARE_KIND = select(select(REQUEST, "kind"), "kind");
const KIND = concat([GROUP, literal("/"), BARE_KIND]);
const OBJECT = choose(equal(global("object"), NULL), global("oldObject"), global("object"));
export const NAME: Cel = celAt(OBJECT, ["metadata", "name"], NONE);
export const IS_NAMESPACE: Cel = equal(KIND, literal("/Namespace"));
// `namespace` is a reserved word, so it is read as a key, which needs `dyn`.
export const OWN_NAMESPACE_NAME: Cel = celAt(call("dyn", REQUEST), ["namespace"], NONE);
const NAMESPACE = choose(IS_NAMESPACE, NAME, OWN_NAMESPACE_NAME);

export const isAmong = (value: Cel, texts: readonly string[]): Cel =>
  binary(value, "in", list(...texts.map(literal)));

/** Whether the request's kind is among some names, each `Kind` or `Kind.group` in any letter case. */
export function isKindAmong(names: readonly string[]): Cel {
  const [kind, lowered] = [method(BARE_KIND, "lowerAscii"), names.map((name) => name.toLowerCase())];
  return or(isAmong(kind, lowered), isAmong(concat([kind, literal("."), GROUP]), lowered));
}

/** The CEL form of `meets`, for the labels of an object. */
export function celMeets(requirements: readonly LabelRequirement[], object: Cel): Cel {
  const tests = requirements.map(({ key, operator, values = [] }) => {
    const label = celAt(object, ["metadata", "labels", key], call("dyn", NULL));
    const isMet = operator.endsWith("In") ? isAmong(label, values) : not(equal(label, NULL));
    return operator === "In" || operator === "Exists" ? isMet : not(isMet);
  });
  return and(...tests);
}

export function globsCondition({ globs }: Scope): string | false {
  if (globs === undefined) return false;
  const name = local("name");
  const matches = (some: readonly string[]): Cel => method(name, "matches", literal(patternOf(some)));
  const isIncluded = and(
    globs.only ? matches(globs.only) : TRUE,
    globs.exempt.length > 0 ? not(matches(globs.exempt)) : TRUE,
  );
  return loop(list(NAMESPACE), "all", [name], or(equal(name, NONE), isIncluded)).text;
}

export function everyKindCondition({ everyKind }: Scope): string | false {
  if (everyKind === undefined) return false;
  const [user, group] = [select(REQUEST, "userInfo"), local("group")];
  const isByControlPlane = or(
    isAmong(celAt(user, ["username"], NONE), CONTROL_PLANE.users),
    loop(celAt(user, ["groups"], list()), "exists", [group], isAmong(group, CONTROL_PLANE.groups)),
  );
  const isOwnRight = and(
    equal(GROUP, literal(OWN_RIGHTS.group)),
    equal(celAt(OBJECT, ["metadata", "labels", OWN_RIGHTS.label], NONE), literal(OWN_RIGHTS.value)),
  );
  const isLeftOut = or(
    isAmong(GROUP, LEFT_OUT.groups),
    isAmong(KIND, LEFT_OUT.kinds),
    choose(
      equal(NAMESPACE, NONE),
      everyKind === "namespaced" ? TRUE : or(isByControlPlane, isOwnRight),
      and(isAmong(concat([KIND, literal("/"), NAME]), LEFT_OUT.objects), isByControlPlane),
    ),
  );
  return not(isLeftOut).text;
}
