import type { Cel } from "../../base/cel/tree.js";
import type { FieldError, Reason } from "../../k8s/field/error.js";
import type { CelScope, Expression, Place, Selector } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import type { Lookup } from "../expression/others.js";
import type { Ratcheted } from "../ratchet/ratchet.js";
import type { Scalar } from "../schema/shape.js";

/** The id under which a wrong type is reported. No rule may take it. */
export const FIELD_TYPE = "field-type";

/** The requester, as the API server authenticated them. */
export interface User {
  readonly username: string;
  readonly groups: readonly string[];
  readonly uid?: string | undefined;
  readonly extra?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** A check as a policy or a CRD runs it. Its error shows no value. */
export interface CelForm {
  fails(scope: CelScope): Cel;
  readonly place: Place;
  readonly reason: Reason;
  readonly detail: string;
  /** Where this is absent, the reason is "Required" instead. */
  readonly mustBePresent?: Expression | undefined;
}

/** One test of some fields, with all its forms side by side. */
export interface Check extends Ratcheted {
  /** Where this is true, the check finds nothing. A plain function has none. */
  readonly passes?: Expression;
  /** It runs on an update alone. */
  readonly needsOld: boolean;
  /** It runs only where the requester is known. */
  readonly needsUser: boolean;
  /** It runs only where these other objects are known. */
  readonly lookups: readonly Lookup[];
  /** For a value that is unique across objects: the keys that the write takes, each with the error for losing it. */
  readonly claim?: { readonly lookup: Lookup; newValues(frame: Frame): ReadonlyMap<string, FieldError> };
  /** What becomes of a violation when an update leaves the values behind it alone. */
  readonly ifUnchanged: "forgiven" | "ignored" | "reported";
  readonly cel: CelForm | undefined;
  /** Says the same as the check, for a CRD's `enum`. */
  readonly allowed?: { readonly field: Selector; readonly values: readonly Scalar[] } | undefined;
  /** Something that its author should know, and that is no error. */
  readonly notice?: string | undefined;
  /** The same check, run only where `condition` holds. */
  under(condition: Expression): Check;
}

/** `legacy` is a list of strings; its sibling `replacement` holds each as `{[itemField]: value}`. */
export interface LegacyField {
  readonly legacy: Selector;
  readonly replacement: Selector;
  readonly itemField: string;
}

/** A state rule judges one object, a transition rule an update, and a requester rule who asks for either. */
export type RuleType = "state" | "transition" | "requester" | "delete" | "connect";

export interface Occasion {
  readonly operation: "DELETE" | "CONNECT";
  /** The subresources that it sees. Their requests name an object, and do not hold it. */
  readonly subresources: readonly string[];
}

export interface Rule {
  readonly description: string;
  /** Its type, under the name that `fieldgate rules -o json` gives it. */
  readonly sort: RuleType;
  readonly severity: "deny" | "warn";
  readonly checks: readonly Check[];
  readonly legacyField?: LegacyField;
  /** For a rule that judges something other than creates and updates. */
  readonly occasion?: Occasion | undefined;
}

export function ruleOf(description: string, checks: readonly Check[]): Rule {
  const needs = (what: "needsOld" | "needsUser"): boolean => checks.some((check) => check[what]);
  const sort = needs("needsUser") ? "requester" : needs("needsOld") ? "transition" : "state";
  return { description, sort, severity: "deny", checks };
}

/** Whether it judges evictions or connections, whose requests hold no labels. */
export function seesNameAlone({ occasion }: Rule): boolean {
  return occasion !== undefined && occasion.subresources.length > 0;
}

/** An audit sees stored objects, with no change and no requester. */
export function runsInAudit({ occasion, checks }: Rule): boolean {
  return !occasion && checks.some(({ needsOld, needsUser }) => !needsOld && !needsUser);
}

export function hasCelForm(rule: Rule): boolean {
  return rule.checks.every((check) => check.cel !== undefined);
}

/** Neighbouring checks of the same items. They share one walk, which also orders errors by item. */
export interface Pass extends Pick<Check, "loops" | "pairedLoops" | "needsOld"> {
  readonly checks: Check[];
}

export function passesOf({ checks }: Pick<Rule, "checks">): Pass[] {
  const passes: Pass[] = [];
  for (const check of checks) {
    const { loops, pairedLoops, needsOld } = check;
    const last = passes.at(-1);
    const joins =
      last &&
      last.loops.at(-1) === loops.at(-1) &&
      last.pairedLoops === pairedLoops &&
      last.needsOld === needsOld;
    if (joins) last.checks.push(check);
    else passes.push({ loops, pairedLoops, needsOld, checks: [check] });
  }
  return passes;
}
