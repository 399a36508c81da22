// Rules as plain functions: the way out for what no expression says.

import type { FieldError } from "../../k8s/field/error.js";
import type { Path } from "../../k8s/field/path.js";
import type { CelField } from "../checks/cel-template.js";
import { type FunctionDefinition, functionCheck } from "../checks/function-check.js";
import { type Rule, type RuleType, ruleOf, type User } from "../checks/rule.js";
import { expressionOf, fieldOf, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected, Value } from "../language/types.js";
import { factsOf, fieldsIn } from "../passes/analyse.js";
import type { FieldNode } from "../tree/nodes.js";

export type Reads = Readonly<Record<string, Selected>>;

/** What a check returns: `undefined`, one error or several. */
export type Errors = FieldError | Iterable<FieldError> | undefined;

/** The value of each field read, or `undefined` where it is not set. */
export type ValuesOf<R extends Reads> = {
  readonly [Name in keyof R]: (R[Name] extends Selected<infer T> ? Value<T> : never) | undefined;
};
export type PathsOf<R extends Reads> = { readonly [Name in keyof R]: Path };
export type CelOf<R extends Reads> = { readonly [Name in keyof R]: CelField };

export interface Definition<R extends Reads, Context> {
  /** What holds for a valid object. A policy or CRD gives it as the message, at the first field read. */
  readonly description: string;
  /** The fields and the parameters that `check` is given. Ratcheting compares the fields. */
  readonly reads: R;
  /** Synchronous and pure. */
  check(values: ValuesOf<R>, context: { readonly at: PathsOf<R> } & Context): Errors;
}

export interface StateRuleDefinition<R extends Reads> extends Definition<R, unknown> {
  /** A CEL condition that is true exactly when `check` finds nothing. */
  cel?(values: CelOf<R>): string;
  /** Replaces the test of whether an update kept the values behind an error. Not with `each` or `cel`. */
  unchanged?(now: ValuesOf<R>, old: ValuesOf<R>): (error: FieldError) => boolean;
}

export interface TransitionRuleDefinition<R extends Reads>
  extends Definition<R, { readonly old: ValuesOf<R> }> {
  /** A CEL condition that is true exactly when `check` finds nothing. */
  cel?(values: CelOf<R>, old: CelOf<R>): string;
}

export interface RequesterRuleDefinition<R extends Reads>
  extends Definition<R, { readonly user: User; readonly old: ValuesOf<R> | undefined }> {
  /** A CEL condition that is true exactly when `check` finds nothing. It may use `request.userInfo`. */
  cel?(values: CelOf<R>, old: CelOf<R>): string;
}

function verifyFunctions({ description, check, cel }: FunctionDefinition): void {
  if (typeof description !== "string" || typeof check !== "function")
    throw new Error("a rule needs a description and a check function");
  if (cel && typeof cel !== "function")
    throw new Error(`the cel of the rule "${description}" must be a function`);
}

function verifyReads({ type, description, reads, cel, unchanged }: FunctionDefinition): void {
  const fields = Object.values(reads);
  if (fieldsIn(fields).length === 0)
    throw new Error(`the rule "${description}" must read at least one field`);
  const readsItems = fields.some((field) => factsOf(field).loops.length > 0);
  if (unchanged && (cel || readsItems))
    throw new Error(`the rule "${description}" has unchanged(), so it can have neither each() nor cel()`);
  if (type === "requester" && readsItems)
    throw new Error("requesterRule() cannot read each(): read the list whole, or use must()");
}

/** A field of the object, or a parameter. */
function readOf(given: unknown, usedBy: string): FieldNode {
  const value = expressionOf(given, usedBy);
  return value.kind === "field" && value.root.owner === "params" ? value : fieldOf(given, usedBy);
}

function build(type: RuleType, usedBy: string, given: { readonly reads: Reads }): Rule {
  return deferErrors(() => {
    refuseUnknownOptions(given, usedBy, [
      "description",
      "reads",
      "check",
      "cel",
      ...(type === "state" ? ["unchanged"] : []),
    ]);
    const reads = Object.entries(given.reads ?? {}).map(([name, field]) => [
      name,
      readOf(field, `reads.${name}`),
    ]);
    // The engine gives each function exactly the values that `reads` names.
    const definition = { ...given, type, reads: Object.fromEntries(reads) } as FunctionDefinition;
    verifyFunctions(definition);
    verifyReads(definition);
    return ruleOf(definition.description, [functionCheck(definition)]);
  });
}

/** A rule about one object. It runs on create and update, and is ratcheted. */
export function rule<R extends Reads>(definition: StateRuleDefinition<R>): Rule {
  return build("state", "rule()", definition);
}

/** A rule about a change. It runs on an update of the fields that it reads, and is never forgiven. */
export function transitionRule<R extends Reads>(definition: TransitionRuleDefinition<R>): Rule {
  return build("transition", "transitionRule()", definition);
}

/** A rule about who writes. It runs on every create and update, is never forgiven, and cannot run offline. */
export function requesterRule<R extends Reads>(definition: RequesterRuleDefinition<R>): Rule {
  return build("requester", "requesterRule()", definition);
}
