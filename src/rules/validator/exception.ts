import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { labelsSchema } from "../../k8s/scope/label-selector.js";
import type { Rule } from "../checks/rule.js";
import { eq } from "../operators/comparison.js";
import { and, not, opaque } from "../operators/logic.js";
import { constant } from "../tree/build.js";
import { entryOf, propertyOf } from "../tree/fields.js";
import type { Expression, FieldNode } from "../tree/nodes.js";
import { dnsLabel, verifyAgainst } from "./verify-options.js";

// Registered, so that an exception made by a second copy of the package is recognised.
const EXCEPTION: unique symbol = Symbol.for("fieldgate.exception");

export interface ExceptionDefinition {
  /** A rule's id, or `KIND/ID` for one kind alone. */
  readonly rule: string;
  readonly namespace?: string | undefined;
  /** The object has all of these. For a rule about a Pod they are the Pod's, so that a workload and its Pods match alike. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** Why. `fieldgate rules` shows it. */
  readonly reason?: string | undefined;
}

export interface Exception extends ExceptionDefinition {
  readonly [EXCEPTION]: true;
}

const schema = z.strictObject({
  rule: z.string().min(1),
  namespace: dnsLabel.optional(),
  labels: labelsSchema.optional(),
  reason: z.string().optional(),
});

export function hasLabels({ labels = {} }: ExceptionDefinition): boolean {
  return Object.keys(labels).length > 0;
}

/** Excepts a namespace, or the objects with some labels, from one rule. Export the result beside the validators. */
export function except(definition: ExceptionDefinition): Exception {
  try {
    verifyAgainst(schema, definition);
    if (definition.namespace === undefined && !hasLabels(definition))
      throw new Error("it needs a namespace or labels; to turn the rule off, use --mode");
    return { ...definition, [EXCEPTION]: true };
  } catch (cause) {
    throw new Error(`the exception from ${definition?.rule}: ${messageOf(cause)}`, { cause });
  }
}

export function isException(value: unknown): value is Exception {
  return (value as Exception | undefined)?.[EXCEPTION] === true;
}

function covers(
  { namespace, labels = {} }: Exception,
  metadata: FieldNode,
  namespaceField: string,
): Expression {
  const has = (field: FieldNode, value: string): Expression => eq(field, constant(value));
  return and(
    ...(namespace === undefined ? [] : [has(propertyOf(metadata, namespaceField), namespace)]),
    ...Object.entries(labels).map(([key, value]) => has(entryOf(propertyOf(metadata, "labels"), key), value)),
  );
}

/** The condition that none of the exceptions covers the object. A Namespace is in itself. */
export function outside(exceptions: readonly Exception[], root: FieldNode, isNamespace: boolean): Expression {
  const metadata = propertyOf(root, "metadata");
  const isCovered = exceptions.map((exception) =>
    covers(exception, metadata, isNamespace ? "name" : "namespace"),
  );
  // Ratcheting compares only this result, so a label may change freely while the object stays outside the exceptions.
  return opaque(and(...isCovered.map(not)));
}

/** The rule under one more condition, so that the exceptions hold wherever the rule runs. */
export function withExceptions(
  rule: Rule,
  exceptions: readonly Exception[],
  root: FieldNode,
  isNamespace: boolean,
): Rule {
  if (exceptions.length === 0) return rule;
  const applies = outside(exceptions, root, isNamespace);
  return { ...rule, checks: rule.checks.map((check) => check.under(applies)) };
}

export function exceptionText({ namespace, labels = {}, reason }: ExceptionDefinition): string {
  const pairs = Object.entries(labels).map((pair) => pair.join("="));
  const parts = [
    ...(pairs.length > 0 ? [`with the labels ${pairs.join(", ")}`] : []),
    ...(namespace ? [`in the namespace ${namespace}`] : []),
  ];
  return `Except ${parts.join(" ")}${reason ? `: ${reason}` : ""}`;
}
