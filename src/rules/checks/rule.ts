import { memoized } from "../../base/memoized.js";
import type { FieldNode } from "../tree/nodes.js";
import type { Check } from "./check.js";

/** The id under which a wrong type is reported. No rule may take it. */
export const FIELD_TYPE = "field-type";

/** The requester, as the API server authenticated them. */
export interface User {
  readonly username: string;
  readonly groups: readonly string[];
  readonly uid?: string | undefined;
  readonly extra?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** `legacy` is a list of strings; its sibling `replacement` holds each as `{[itemField]: value}`. */
export interface LegacyField {
  readonly legacy: FieldNode;
  readonly replacement: FieldNode;
  readonly itemField: string;
}

/** A state rule judges one object, a transition rule an update, and a requester rule who asks for either. */
export type RuleType = "state" | "create" | "transition" | "requester" | "delete" | "connect";

/** The requests that a rule judges in the place of creates and updates. */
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
  const ofObject = checks.length > 0 && checks.every(({ needsCreate }) => needsCreate) ? "create" : "state";
  const sort = needs("needsUser") ? "requester" : needs("needsOld") ? "transition" : ofObject;
  return { description, sort, severity: "deny", checks };
}

/** Whether it judges evictions or connections, whose requests hold no labels. */
export function seesNameAlone({ occasion }: Rule): boolean {
  return occasion !== undefined && occasion.subresources.length > 0;
}

/** An audit sees stored objects, with no change and no request. */
export function runsInAudit({ occasion, checks }: Rule): boolean {
  return (
    !occasion &&
    checks.some(({ needsOld, needsUser, needsRequest }) => !needsOld && !needsUser && !needsRequest)
  );
}

export function hasCelForm(rule: Rule): boolean {
  return rule.checks.every((check) => check.cel !== undefined);
}

export const paramsOf: (rule: Rule) => readonly string[] = memoized(({ checks }) => [
  ...new Set(checks.flatMap(({ params }) => params)),
]);
