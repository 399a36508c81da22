// The values behind a violation: what an update must leave alone for the violation to count as an old one.

import { distinctBy } from "../../base/distinct.js";
import { memoized } from "../../base/memoized.js";
import { ifSet, isSet, present } from "../operators/presence.js";
import { factsOf } from "../passes/analyse.js";
import { idOf } from "../passes/identity.js";
import { readsParamsAlone } from "../passes/params.js";
import { emptyIsUnset } from "../schema/classify.js";
import { isAny } from "../schema/shape.js";
import { propertyOf } from "../tree/fields.js";
import {
  asCall,
  asField,
  asFieldIfSet,
  bareCollection,
  collectionType,
  hasNoOrder,
  isOfContext,
  isPicked,
  itemOf,
  positionOf,
} from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import { childrenOf, type Expression, type FieldNode, type Loop, type LoopNode } from "../tree/nodes.js";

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

/** The loops whose current item the values depend on. */
export function loopsOf(behind: Behind): readonly Loop[] {
  if (!("loop" in behind)) return factsOf(behind.exact).loops;
  const { loop, of } = behind;
  // The values at the items of a parameter are the object's, and may lie in one of its own lists.
  const inner = loop.owner === "params" ? of.flatMap(loopsOf).filter(({ slot }) => slot !== loop.slot) : [];
  return distinctBy([...factsOf(loop.over).loops, ...inner], ({ slot }) => slot);
}

function isInside(loop: Loop, behind: Behind): boolean {
  return loopsOf(behind).some(({ slot }) => slot === loop.slot);
}

export function behindId(behind: Behind, likeness: Likeness = "exact"): string {
  if (!("loop" in behind)) return behind[likeness] ? idOf(behind[likeness]) : "";
  const { loop, of } = behind;
  return `${idOf(loop.over)} as ${idOf(itemOf(loop))} (${of.map((one) => behindId(one, likeness))})`;
}

export function distinct(behind: readonly Behind[]): Behind[] {
  return distinctBy(behind, behindId);
}

/** Whether values that are loosely the same can still give another verdict. */
export function isLossy(behind: Behind): boolean {
  return "loop" in behind ? behind.of.some(isLossy) : behind.exact !== behind.loose;
}

/** The fields by which the items of a keyed list pair. */
export const keyFieldsOf: (loop: Loop) => readonly Expression[] = memoized((loop) => {
  const type = collectionType(loop);
  return type.kind === "list" ? type.keys.map((name) => ifSet(propertyOf(itemOf(loop), name))) : [];
});

/** A field, with all that the schema declares below it. Whatever is not set counts as absent. */
export function declared(field: FieldNode): Behind[] {
  const { type } = field;
  if (type.kind === "scalar") return [valueBehind(ifSet(field))];
  if (isAny(type)) return [valueBehind(field)];
  const presence: Behind[] = [];
  if (type.emptyIsSet) presence.push(valueBehind(isSet(field)));
  else if (type.kind !== "list" && positionOf(field) !== "item")
    presence.push({ exact: isSet(field), loose: undefined });
  if (type.kind === "object")
    return [...presence, ...[...type.fields.keys()].flatMap((name) => declared(propertyOf(field, name)))];
  const loop = eachLoop(field);
  const only = type.kind === "map" && emptyIsUnset(type.item, "key") ? isSet(itemOf(loop)) : undefined;
  return [...presence, { loop, of: declared(itemOf(loop)), only }];
}

function behindField(field: FieldNode): Behind[] {
  if (isOfContext(field.root)) return [];
  return [{ exact: field, loose: emptyIsUnset(field.type, positionOf(field)) ? ifSet(field) : field }];
}

function behindLoop({ loop, body }: LoopNode): Behind[] {
  const [field, item, inBody] = [asField(loop.over), itemOf(loop), behindOf(body)];
  const outside = inBody.filter((one) => !isInside(loop, one));
  if (field === undefined) return [...behindOf(loop.over), ...outside];
  const inside = inBody.filter((one) => isInside(loop, one));
  if (isOfContext(field.root))
    return field.root.owner === "params" && inside.length > 0 ? [{ loop, of: inside }, ...outside] : outside;
  const pairing = item.type.kind === "scalar" ? behindOf(item) : keyFieldsOf(loop).map(valueBehind);
  const of = distinct([...pairing, ...inside]);
  return [{ exact: present(field), loose: undefined }, { loop: { ...loop, over: field }, of }, ...outside];
}

function isOfObjectAlone(node: Expression): boolean {
  const { readsOld, readsContext } = factsOf(node);
  return !readsOld && !readsContext;
}

/** A list that an operator made is compared itself, so that the parts of a text may be in any order too. */
function isComputedList(list: Expression): boolean {
  if (list.type.kind !== "list" || list.kind === "lookup" || asField(bareCollection(list))) return false;
  return isOfObjectAlone(list) && factsOf(list).loops.every(({ isEach }) => isEach) && !hasNoOrder(list);
}

/** An entry whose key is a parameter. A rule that demands some labels must not count all the others as read. */
function isEntryOfParam(node: Expression): boolean {
  const [map, key] = asCall(node, "entry")?.operands ?? [];
  return (
    map !== undefined &&
    isOfObjectAlone(map) &&
    factsOf(map).lookups.length === 0 &&
    readsParamsAlone(key as Expression)
  );
}

/** What an expression reads, wherever it reads it: `old(a)` has the same values behind it as `a`. */
export function behindOf(node: Expression): Behind[] {
  if (asCall(node, "opaque")) return [valueBehind(node)];
  if (node.kind === "field") return behindField(node);
  if (isEntryOfParam(node)) return [valueBehind(node)];
  if (
    isPicked(node) &&
    node.type.kind === "scalar" &&
    isOfObjectAlone(node) &&
    factsOf(node).lookups.length === 0
  )
    return [valueBehind(node)];
  const wholeField = asFieldIfSet(node);
  if (wholeField) return isOfContext(wholeField.root) ? [] : declared(wholeField);
  if (isComputedList(node)) {
    const loop = eachLoop(node);
    const presence = bareCollection(node) === node ? [{ exact: present(node), loose: undefined }] : [];
    return [...presence, { loop, of: [valueBehind(itemOf(loop))] }];
  }
  return distinct(node.kind === "loop" ? behindLoop(node) : childrenOf(node).flatMap(behindOf));
}

/** The same values, taken from every item of `loops` instead of from the current ones. */
export function acrossItems(behind: readonly Behind[], loops: readonly Loop[]): readonly Behind[] {
  return loops.reduceRight((inner: readonly Behind[], loop): Behind[] => {
    const of = distinct([
      ...keyFieldsOf(loop).map(valueBehind),
      ...inner.filter((one) => isInside(loop, one)),
    ]);
    return [...inner.filter((one) => !isInside(loop, one)), { loop, of }];
  }, behind);
}
