import type { CelValue } from "../cel/value.js";
import type { FieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import type { ListSelector, Selector } from "./selector.js";

/** The id under which a wrong type is reported. No rule may take it. */
export const FIELD_TYPE = "field-type";

/** The requester, as the API server authenticated them. */
export interface User {
  readonly username: string;
  readonly groups: readonly string[];
  readonly uid?: string | undefined;
  readonly extra?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** What a check returns: nothing, one error or several. */
export type Errors = FieldError | Iterable<FieldError> | undefined;

export type Values = Readonly<Record<string, unknown>>;
export type CelValues = Readonly<Record<string, CelValue>>;

export interface CheckContext {
  readonly at: Readonly<Record<string, Path>>;
  readonly old: Values | undefined;
  readonly user: User | undefined;
}

/** A condition on the values read. The policy and CRD generators add the loops and the ratcheting. */
export interface CelCondition {
  holds(now: CelValues, old: CelValues): string;
  /** What is reported when it does not hold, with no value. */
  readonly error: FieldError;
}

/** What a hand-written search builds its CEL from. */
export interface CelScope {
  /** A field of the object, or of the list item that the variable `item` holds. */
  now(selector: Selector, item?: string): CelValue;
  old(selector: Selector, item?: string): CelValue;
  /** A list of objects as flat records with every known field filled in, which read and compare simply. */
  records(side: "now" | "old", list: ListSelector): string;
  /** A field of the record that the variable `record` holds. */
  cell(record: string, selector: Selector): CelValue;
  /** Declares a policy variable, and gives the expression that refers to it. */
  variable(name: string, expression: string): string;
  /** The text of one violation. `indexes` name the variables that fill the path's `[*]`. */
  report(error: FieldError, ...indexes: string[]): string;
}

/** For a check that compares list items with each other. It does its own ratcheting, and fits no CRD. */
export interface CelSearch {
  /** An expression for the list of `report`s. */
  violations(scope: CelScope): string;
}

/** One test of some fields, with all its forms side by side. */
export interface Check {
  readonly reads: Readonly<Record<string, Selector>>;
  /** Takes containers as they are, uncopied, and still runs when something inside one is mistyped. */
  readonly shallow?: boolean;
  /** For a transition: finds nothing when nothing changed, so the engine need not compare the objects. */
  readonly needsChange?: boolean;
  run(values: Values, context: CheckContext): Errors;
  /** Replaces the engine's test of whether the old object had the same violation. */
  readonly unchanged?: ((now: Values, old: Values) => (error: FieldError) => boolean) | undefined;
  readonly cel?: CelCondition | CelSearch | undefined;
  /** Says the same as `run` of the one field read, for a CRD's `enum`. */
  readonly allowedValues?: readonly string[];
}

/** `legacy` is a list of strings; its sibling `replacement` holds each as `{[itemField]: value}`. */
export interface LegacyField {
  readonly legacy: Selector;
  readonly replacement: Selector;
  readonly itemField: string;
}

export interface Rule {
  readonly description: string;
  /** State rules judge one object, transition rules an update, requester rules who asks for it. */
  readonly sort: "state" | "transition" | "requester";
  readonly severity: "deny" | "warn";
  readonly checks: readonly Check[];
  readonly legacyField?: LegacyField;
}

export function fieldsRead(rule: Rule): Selector[] {
  return rule.checks.flatMap((check) => Object.values(check.reads));
}

export function mapReads<T>(
  check: Pick<Check, "reads">,
  convert: (selector: Selector) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(check.reads).map(([name, selector]) => [name, convert(selector)]));
}

export function hasCelForm(rule: Rule): boolean {
  return rule.checks.every((check) => check.cel !== undefined);
}
