// Whether an update keeps all of a field but some excepted parts. Items are compared by their position.
import { and, choose, equal, NULL, not, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, index, list, literal, local, loop } from "../../base/cel/tree.js";
import { isObject, isSameJson, type JsonObject, own } from "../../base/json/values.js";
import { Path } from "../../k8s/field/path.js";
import { type CelContext, celSize } from "../cel/context.js";
import { alwaysPresent, type Term } from "../cel/terms.js";
import { constantValue } from "../passes/to-js.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, constant, old } from "../tree/build.js";
import { entryOf, propertyOf } from "../tree/fields.js";
import { isOverMap, itemOf } from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import { type CallNode, type Expression, type FieldNode, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";

const EVERY = null;

/** The names on the way to a part, with `null` for every item or entry. */
export type Way = readonly (string | typeof EVERY)[];

/** What may change in one value: all of it, or something in some of its members. */
export type Excepted = "all" | ReadonlyMap<Way[number], Excepted>;

export function exceptedAt(ways: readonly Way[]): Excepted {
  if (ways.some((way) => way.length === 0)) return "all";
  const firsts = new Set(ways.map(([first]) => first as Way[number]));
  if (firsts.has(EVERY) && firsts.size > 1)
    throw new Error("the option except cannot name both one entry of a map and every entry of it");
  return new Map(
    Array.from(firsts, (name) => [
      name,
      exceptedAt(ways.flatMap(([first, ...rest]) => (first === name ? [rest] : []))),
    ]),
  );
}

function membersOf(value: unknown): JsonObject | undefined {
  return isObject(value) ? value : value === undefined || value === null ? {} : undefined;
}

function changeInItems(excepted: Excepted, now: unknown, before: unknown, path: Path): Path | undefined {
  const [items, stored] = [now ?? [], before ?? []];
  if (!Array.isArray(items) || !Array.isArray(stored) || items.length !== stored.length) return path;
  for (const [at, item] of items.entries()) {
    const found = changeOutside(excepted, item, stored[at], path.index(at));
    if (found) return found;
  }
  return undefined;
}

function changeInMembers(
  excepted: Exclude<Excepted, "all">,
  now: JsonObject,
  before: JsonObject,
  path: Path,
): Path | undefined {
  const ofEvery = excepted.get(EVERY);
  for (const name of new Set([...Object.keys(now), ...Object.keys(before)])) {
    const [value, was] = [own(now, name) ?? undefined, own(before, name) ?? undefined];
    const inner = ofEvery ? path.key(name) : path.child(name);
    if (ofEvery && (value === undefined) !== (was === undefined)) return inner;
    const found = changeOutside(ofEvery ?? excepted.get(name), value, was, inner);
    if (found) return found;
  }
  return undefined;
}

/** The first place where two values differ, outside what is excepted. What leads to an excepted part may come and go. */
export function changeOutside(
  excepted: Excepted | undefined,
  now: unknown,
  before: unknown,
  path: Path,
): Path | undefined {
  if (excepted === "all" || isSameJson(now, before)) return undefined;
  if (excepted === undefined) return path;
  const ofEvery = excepted.get(EVERY);
  if (ofEvery && [now, before].some(Array.isArray)) return changeInItems(ofEvery, now, before, path);
  const [members, stored] = [membersOf(now), membersOf(before)];
  return members && stored ? changeInMembers(excepted, members, stored, path) : path;
}

function celSameItems(excepted: Excepted, field: FieldNode, now: CelContext, before: CelContext): Cel {
  const items = eachLoop(field);
  const [current, stored] = [now.over(items), before.over(items)];
  const { key } = current;
  const inner = celSameBut(
    excepted,
    itemOf(items),
    current.inner,
    before.withItem(items, index(stored.range, key), key),
  );
  const isKept = isOverMap(items) ? and(binary(key, "in", stored.range), inner) : inner;
  const size = celSize(current);
  return and(equal(size, celSize(stored)), or(equal(size, literal(0)), current.call("all", isKept)));
}

const isNull = (value: Cel): Cel => equal(call("dyn", value), NULL);

/** For what CEL can walk as a map: the entries whose keys are not among `names` are the same. */
function celSameEntries(
  field: FieldNode,
  names: readonly string[],
  now: CelContext,
  before: CelContext,
): Cel {
  const [a, b] = [now, before].map((context): Term => {
    const term = context.read(field);
    return field.steps.length > 0 ? term : { ...term, isPresent: not(isNull(term.value)) };
  }) as [Term, Term];
  const name = local("member");
  const has = ({ isPresent, value }: Term): Cel => and(isPresent, binary(name, "in", value));
  const atAll = ({ isPresent, value }: Term, test: Cel): Cel =>
    or(not(isPresent), loop(value, "all", [name], or(binary(name, "in", list(...names.map(literal))), test)));
  const [ofA, ofB] = [index(a.value, name), index(b.value, name)];
  return and(atAll(a, choose(has(b), equal(ofA, ofB), isNull(ofA))), atAll(b, or(has(a), isNull(ofB))));
}

function celSameBut(excepted: Excepted, field: FieldNode, now: CelContext, before: CelContext): Cel {
  if (excepted === "all") return TRUE;
  const ofEvery = excepted.get(EVERY);
  if (ofEvery) return celSameItems(ofEvery, field, now, before);
  const names = [...excepted.keys()] as string[];
  const step = field.type.kind === "map" ? entryOf : propertyOf;
  return and(
    now.sameProperties(field, names, before) ?? celSameEntries(field, names, now, before),
    ...names.map((name) => celSameBut(excepted.get(name) as Excepted, step(field, name), now, before)),
  );
}

const exceptedIn = ({ operands }: CallNode): Excepted =>
  exceptedAt(JSON.parse(constantValue(operands[2] as Expression) as string));

/** Its operands are a field, the old one, and the ways to the excepted parts as JSON. */
const KEEPS_ALL_BUT: CallOperator = {
  kind: "call",
  name: "keepsAllBut",
  typeOf: () => BOOLEAN,
  js(node, coder) {
    const excepted = exceptedIn(node);
    const isKept = (now: unknown, before: unknown): boolean =>
      !changeOutside(excepted, now, before, Path.root);
    return `${coder.refer(isKept)}(${node.operands.slice(0, 2).map((one) => coder.of(one))})`;
  },
  cel: (node, context) =>
    alwaysPresent(celSameBut(exceptedIn(node), firstOf(node) as FieldNode, context, context.old)),
};

export function keepsAllBut(field: FieldNode, ways: readonly Way[]): Expression {
  return apply(KEEPS_ALL_BUT, field, old(field), constant(JSON.stringify(ways)));
}
