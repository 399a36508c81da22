import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import type { ScopeOptions } from "../../k8s/scope/scope.js";
import type { Rule } from "../checks/rule.js";
import type { FieldNode } from "../tree/nodes.js";
import type { Params } from "./params.js";

// Registered, so that a validator made by a second copy of the package is recognised.
export const VALIDATOR: unique symbol = Symbol.for("fieldgate.validator");

/** What every validator may say, whatever kinds it is for. */
export interface ValidatorOptions extends ScopeOptions {
  /** What happens to a write when the webhook is down or a rule throws. `Fail` unless given. */
  readonly failurePolicy?: "Fail" | "Ignore" | undefined;
}

/** Its own group, kind and resource are those of the first of its kinds. */
export interface Validator extends KindName, ValidatorOptions {
  readonly [VALIDATOR]: true;
  /** For a validator of several kinds: what its policies are called, and the kinds. */
  readonly name?: string | undefined;
  readonly kinds?: readonly KindName[] | undefined;
  /** The field that the `scale` subresource of a custom kind sets. */
  readonly scale?: string | undefined;
  /** Its rules read the Pod that an object holds. */
  readonly isWorkload?: boolean;
  readonly isBuiltIn?: boolean;
  /** The object that its rules read. */
  readonly object: FieldNode;
  readonly rules: ReadonlyMap<string, Rule>;
  readonly params: Params;
  /** What its author should know, and that is no error. */
  readonly notices: readonly string[];
}

export function isValidator(value: unknown): value is Validator {
  return (value as Validator | undefined)?.[VALIDATOR] === true;
}

export function kindsOf(validator: Validator): readonly KindName[] {
  return validator.kinds ?? [validator];
}
