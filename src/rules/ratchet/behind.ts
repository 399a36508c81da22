// The values behind a violation: what an update must leave alone for the violation to be an old one.
import type { Expression, Loop, Selector } from "../expression/expression.js";
import { collectionType, eachLoop } from "../expression/loop.js";
import { isSelector, partsOf, propertyOf } from "../expression/selector.js";
import { ifSet, isSet, present } from "../operators/presence.js";
import { emptyIsUnset } from "../schema/classify.js";
import { isAny } from "../schema/shape.js";

/** `exact` tells whether anything changed. `loose` is for forgiving: lists may be in any order, and empty equals absent. */
export type Likeness = "exact" | "loose";

/** One value, as each likeness sees it. */
export interface ValueBehind {
  readonly exact: Expression;
  readonly loose: Expression | undefined;
}

/** Some values of every item of a list, or of every entry of a map. */
export interface ItemsBehind {
  readonly loop: Loop;
  readonly of: readonly Behind[];
  /** For a map: the entries that count. */
  readonly only?: Expression | undefined;
}

export type Behind = ValueBehind | ItemsBehind;

export function valueBehind(value: Expression): ValueBehind {
  return { exact: value, loose: value };
}

/** The loops whose current item it depends on. */
export function loopsOf(behind: Behind): readonly Loop[] {
  return "loop" in behind ? behind.loop.collection.loops : behind.exact.loops;
}

function isInside(loop: Loop, behind: Behind): boolean {
  return loopsOf(behind).some(({ slot }) => slot === loop.slot);
}

export function sourceOf(behind: Behind, likeness: Likeness = "exact"): string {
  if (!("loop" in behind)) return behind[likeness]?.source ?? "";
  const { collection, item } = behind.loop;
  return `${collection.source} as ${item.source} (${behind.of.map((one) => sourceOf(one, likeness))})`;
}

export function distinct(behind: readonly Behind[]): Behind[] {
  return [...new Map(behind.map((one) => [sourceOf(one), one])).values()];
}

/** Whether values that are loosely the same can still give another verdict. */
export function isLossy(behind: Behind): boolean {
  return "loop" in behind ? behind.of.some(isLossy) : behind.exact !== behind.loose;
}

/** The fields that pair the items of a keyed list. */
export function keysOf(loop: Loop): Expression[] {
  const type = collectionType(loop);
  return type.kind === "list" ? type.keys.map((name) => ifSet(propertyOf(loop.item, name))) : [];
}

/** A field, with all that the schema declares below it. Whatever is not set counts as absent. */
export function declared(field: Selector): Behind[] {
  const { type, slot } = field;
  if (type.kind === "scalar") return [valueBehind(ifSet(field))];
  if (isAny(type)) return [valueBehind(field)];
  const presence: Behind[] = [];
  if (type.emptyIsSet) presence.push(valueBehind(isSet(field)));
  else if (type.kind !== "list" && slot !== "item") presence.push({ exact: isSet(field), loose: undefined });
  if (type.kind === "object")
    return [...presence, ...[...type.fields.keys()].flatMap((name) => declared(propertyOf(field, name)))];
  const loop = eachLoop(field);
  const only = loop.key && emptyIsUnset(type.item, "key") ? isSet(loop.item) : undefined;
  return [...presence, { loop, of: declared(loop.item), only }];
}

function behindWalk(walk: Expression, loop: Loop): Behind[] {
  const { field } = loop.collection;
  const inBody = behindOf(walk.operands[1] as Expression);
  const outside = inBody.filter((one) => !isInside(loop, one));
  if (field === undefined) return [...behindOf(loop.collection), ...outside];
  if (field.holder === "user") return outside;
  const identity = loop.item.type.kind === "scalar" ? behindOf(loop.item) : keysOf(loop).map(valueBehind);
  return [
    { exact: present(field), loose: undefined },
    {
      loop: { ...loop, collection: field },
      of: distinct([...identity, ...inBody.filter((one) => isInside(loop, one))]),
    },
    ...outside,
  ];
}

/** A list that an operator made is compared itself, so that the parts of a text may be in any order too. */
function isComputedList(list: Expression): boolean {
  const { type, field, collection, readsOld, readsUser, loops } = list;
  if (
    type.kind !== "list" ||
    (collection?.field ?? field) !== undefined ||
    readsOld ||
    readsUser ||
    list.holdsOthers
  )
    return false;
  // CEL walks a map in no fixed order, so a list made of one may not equal itself.
  return loops.every(({ isEach }) => isEach) && ![...partsOf(list)].some(({ binds }) => binds?.key);
}

/** What an expression reads, wherever it reads it: `old(a)` has the same values behind it as `a`. */
export function behindOf(expression: Expression): Behind[] {
  if (expression.isOneValue) return [valueBehind(expression)];
  if (isSelector(expression))
    return expression.holder === "user"
      ? []
      : [
          {
            exact: expression,
            loose: emptyIsUnset(expression.type, expression.slot) ? ifSet(expression) : expression,
          },
        ];
  if (expression.fieldIfSet)
    return expression.fieldIfSet.holder === "user" ? [] : declared(expression.fieldIfSet);
  if (isComputedList(expression)) {
    const loop = eachLoop(expression);
    const presence: Behind[] = expression.collection
      ? []
      : [{ exact: present(expression), loose: undefined }];
    return [...presence, { loop, of: [valueBehind(loop.item)] }];
  }
  return distinct(
    expression.binds ? behindWalk(expression, expression.binds) : expression.operands.flatMap(behindOf),
  );
}

/** The same values, taken from every item of `loops` instead of from the current ones. */
export function acrossItems(behind: readonly Behind[], loops: readonly Loop[]): readonly Behind[] {
  return loops.reduceRight((inner: readonly Behind[], loop): Behind[] => {
    const of = distinct([...keysOf(loop).map(valueBehind), ...inner.filter((one) => isInside(loop, one))]);
    return [...inner.filter((one) => !isInside(loop, one)), { loop, of }];
  }, behind);
}
