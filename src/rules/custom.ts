import type { CelField } from "../cel/value.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import { type Selected, selectorOf, type Value } from "../validator/field.js";
import type { CelValues, Check, Errors, Rule, User } from "../validator/rule.js";

export type Reads = Readonly<Record<string, Selected>>;

/** The value of each field read, or `undefined` where it is not set. */
export type ValuesOf<R extends Reads> = {
  readonly [Name in keyof R]: (R[Name] extends Selected<infer T> ? Value<T> : never) | undefined;
};
export type PathsOf<R extends Reads> = { readonly [Name in keyof R]: Path };
export type CelOf<R extends Reads> = { readonly [Name in keyof R]: CelField };

export interface Definition<R extends Reads, Context> {
  /** What holds for a valid object. A policy or CRD gives it as the message, at the first field read. */
  readonly description: string;
  /** The fields that `check` is given. Ratcheting compares them. */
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

interface AnyDefinition<R extends Reads> extends Definition<R, never> {
  cel?(values: CelOf<R>, old: CelOf<R>): string;
}

/** What building blocks and built-in kinds may say beyond the public definitions. */
export interface Refinements extends Pick<Check, "shallow" | "needsChange" | "allowedValues"> {
  /** What a policy or CRD reports, where the description at the first field would not do. */
  readonly celError?: FieldError;
  readonly celSearch?: Check["cel"];
}

function build<R extends Reads>(
  sort: Rule["sort"],
  definition: AnyDefinition<R> & Pick<StateRuleDefinition<R>, "unchanged">,
  { celError, celSearch, ...flags }: Refinements,
): Rule {
  const { description, check, cel, unchanged } = definition;
  if (typeof description !== "string" || typeof check !== "function") {
    throw new Error("a rule needs a description and a check function");
  }
  const reads = Object.entries(definition.reads ?? {}).map(
    ([name, field]) => [name, selectorOf(field)] as const,
  );
  const [first] = reads;
  if (first === undefined) throw new Error(`the rule "${description}" must read at least one field`);
  if (unchanged && (cel || reads.some(([, { lists }]) => lists.length > 0))) {
    throw new Error(`the rule "${description}" has unchanged(), so it can have neither each() nor cel()`);
  }
  const condition = cel && {
    holds: (now: CelValues, old: CelValues): string => cel(now as CelOf<R>, old as CelOf<R>),
    error: celError ?? fieldError.invalid(first[1].path, undefined, description),
  };
  // The engine gives each function exactly the values that `reads` names.
  const typed = { run: check, unchanged } as Pick<Check, "run" | "unchanged">;
  const checks = [{ ...flags, ...typed, reads: Object.fromEntries(reads), cel: celSearch ?? condition }];
  return { description, sort, severity: "deny", checks };
}

export function stateRule<R extends Reads>(
  definition: StateRuleDefinition<R>,
  refinements: Refinements,
): Rule {
  return build("state", definition, refinements);
}

export function updateRule<R extends Reads>(
  definition: TransitionRuleDefinition<R>,
  refinements: Refinements,
): Rule {
  return build("transition", definition, refinements);
}

/** A rule about one object. It runs on create and update, and is ratcheted. */
export function rule<R extends Reads>(definition: StateRuleDefinition<R>): Rule {
  return build("state", definition, {});
}

/** A rule about a change. It runs on an update of the fields that it reads, and is never forgiven. */
export function transitionRule<R extends Reads>(definition: TransitionRuleDefinition<R>): Rule {
  return build("transition", definition, {});
}

/** A rule about who writes. It runs on every create and update, is never forgiven, and cannot run offline. */
export function requesterRule<R extends Reads>(definition: RequesterRuleDefinition<R>): Rule {
  return build("requester", definition, {});
}
