import { and, not, or } from "../../../base/cel/logic.js";
import { type Cel, global, method } from "../../../base/cel/tree.js";
import type { JsonObject } from "../../../base/json/values.js";
import { listed } from "../../../base/text/words.js";
import { readsOldSelf } from "../../../k8s/cel/old-self.js";
import { errorDetail, withRuleId } from "../../../k8s/field/error.js";
import { Path, type Segment } from "../../../k8s/field/path.js";
import { propertyNode, type SchemaNode, valuesNode } from "../../../k8s/structural/nodes.js";
import { CelContext } from "../../../rules/cel/context.js";
import type { CelForm, Check } from "../../../rules/checks/check.js";
import { celPartners } from "../../../rules/ratchet/cel-partners.js";
import { celUnchanged, celUntouched } from "../../../rules/ratchet/cel-ratchet.js";
import { OBJECT_SLOT, REQUEST_SLOT } from "../../../rules/tree/fields.js";
import { crdDialect } from "./dialect.js";
import { type Holder, holdersOf } from "./holder.js";

/** A CRD also takes `FieldValueDuplicate`, but then drops the message, and with it the rule id. */
const CRD_REASONS: readonly string[] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired"];

const SELF = global("self");
const OLD_SELF = global("oldSelf");

/** One item of `x-kubernetes-validations`, and where it goes. */
export interface PlacedEntry {
  readonly holder: SchemaNode;
  readonly rule: Cel;
  readonly entry: JsonObject;
}

/** The CEL form of a walk over the checks' items. Items that they pair must pass against some old item of their key. */
function holdsForItems(checks: readonly Check[], context: CelContext, depth: number): Cel {
  const { loops, pairedLoops, needsOld } = checks[0] as Check;
  const loop = loops[depth];
  if (loop === undefined) {
    const holds = (check: Check): Cel => not((check.cel as CelForm).fails(context));
    return and(
      ...checks.map((check) => (needsOld ? or(celUnchanged(check, context), holds(check)) : holds(check))),
    );
  }
  const { guard, call, inner } = context.over(loop);
  if (depth >= pairedLoops) return or(not(guard), call("all", holdsForItems(checks, inner, depth + 1)));
  const old = celPartners(loop, inner, inner.old);
  const isKept = and(old.hasKey, old.guard, old.call("exists", old.sameKey));
  const passes = old.call(
    "exists",
    and(old.sameKey, holdsForItems(checks, inner.withOld(old.inner), depth + 1)),
  );
  return or(not(guard), call("all", or(not(isKept), passes)));
}

/** A `fieldPath` cannot enter a list, or name what the schema lacks. */
function reachableSegments(holder: SchemaNode, segments: readonly Segment[]): Segment[] {
  const [first, ...rest] = segments;
  if (first === undefined || !("name" in first)) return [];
  const child = first.type === "key" ? valuesNode(holder) : propertyNode(holder, first.name);
  return child === undefined ? [] : [first, ...reachableSegments(child, rest)];
}

function fieldPathOf(segments: readonly Segment[]): string {
  const render = (name: string): string =>
    /^\w+$/.test(name) ? `.${name}` : `['${name.replace(/['\\]/g, "\\$&")}']`;
  return segments.map((segment) => ("name" in segment ? render(segment.name) : "")).join("");
}

function errorOf(id: string, checks: readonly Check[], holder: SchemaNode): JsonObject {
  const forms = checks.map(({ cel }) => cel as CelForm);
  const { place, reason } = forms[0] as CelForm;
  const depth = holder.field.segments.length;
  const isBelow = new Path(place.path.segments.slice(0, depth)).id === holder.field.id;
  const reachable = isBelow ? reachableSegments(holder, place.path.segments.slice(depth)) : [];
  const isExact = forms.length === 1 && isBelow && depth + reachable.length === place.path.segments.length;
  const messages = [...new Set(forms.map(({ detail }) => detail))].map((detail) => {
    const paths = forms.filter((form) => form.detail === detail).map((form) => `${form.place.path}`);
    return errorDetail({
      reason,
      path: place.path,
      detail: isExact ? detail : `${listed(paths, "and")}: ${detail}`,
    });
  });
  return {
    ...(reachable.length > 0 && { fieldPath: fieldPathOf(reachable) }),
    message: withRuleId(messages.join("; "), id),
    ...(CRD_REASONS.includes(reason) && { reason }),
  };
}

function entriesAt({ nodes, loop }: Holder, id: string, checks: readonly Check[]): (() => PlacedEntry)[] {
  const [first, root, holder] = [checks[0] as Check, nodes[0] as SchemaNode, nodes.at(-1) as SchemaNode];
  const contextWith = (old: Cel): CelContext => {
    const oldContext = CelContext.of(crdDialect(root, nodes.length - 1, old !== OLD_SELF), {
      [OBJECT_SLOT]: old,
      [REQUEST_SLOT]: SELF,
    });
    return CelContext.of(
      crdDialect(root, nodes.length - 1),
      { [REQUEST_SLOT]: SELF, [loop?.slot ?? OBJECT_SLOT]: SELF },
      oldContext,
    );
  };
  const holds = holdsForItems(checks, contextWith(OLD_SELF), loop ? first.loops.length : 0);
  const error = errorOf(id, checks, holder);

  // The API server itself forgives such a rule while the value that holds it is unchanged.
  const bare = (): PlacedEntry => ({ holder, rule: holds, entry: { ...error, rule: holds.text } });
  // The API server refuses `optionalOldSelf` on a rule that was simplified until it no longer reads `oldSelf`.
  const optional = (rule: Cel): PlacedEntry => ({
    holder,
    rule,
    entry: { ...error, ...(readsOldSelf(rule.text) && { optionalOldSelf: true }), rule: rule.text },
  });
  if (first.needsCreate) return [() => optional(or(method(OLD_SELF, "hasValue"), holds))];
  if (loop !== undefined || first.needsOld || first.ifUnchanged === "reported") return [bare];
  const guarded = (isUnchanged: (context: CelContext) => Cel) => (): PlacedEntry =>
    optional(
      or(holds, and(method(OLD_SELF, "hasValue"), isUnchanged(contextWith(method(OLD_SELF, "value"))))),
    );
  return [
    // An optional `oldSelf` has no bounds that the API server knows, so items cannot be paired: their list must be unchanged.
    ...(first.loops.length === 0 ? [guarded((context) => celUnchanged(first, context))] : []),
    guarded((context) => celUntouched(checks, context)),
    // Any change of metadata changes the root, so a bare rule there would hold a finalizer.
    ...(nodes.length > 1 ? [bare] : []),
  ];
}

/**
 * The ways to write `checks` as one entry, the best first. Each throws `StaysOut` if it cannot be written.
 * There are several checks only where they pair the same items, and must agree on the old one.
 */
export function celEntries(id: string, checks: readonly Check[], root: SchemaNode): (() => PlacedEntry)[] {
  return holdersOf(checks[0] as Check, root).flatMap((holder) => entriesAt(holder, id, checks));
}
