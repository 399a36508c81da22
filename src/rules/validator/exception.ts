import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { labelsSchema } from "../../k8s/scope/label-selector.js";
import { isGlob, patternOf } from "../../k8s/scope/namespace-glob.js";
import type { Rule } from "../checks/rule.js";
import { eq } from "../operators/comparison.js";
import { and, not, opaque } from "../operators/logic.js";
import { matches } from "../operators/pattern.js";
import { choice } from "../operators/presence.js";
import { constant } from "../tree/build.js";
import { entryOf, propertyOf } from "../tree/fields.js";
import type { Expression, FieldNode } from "../tree/nodes.js";
import { namespaceGlob, verifyAgainst } from "./verify-options.js";

// Registered, so that an exception made by a second copy of the package is recognised.
const EXCEPTION: unique symbol = Symbol.for("fieldgate.exception");

export interface ExceptionDefinition {
  /** A rule's id, or `KIND/ID` for one kind alone. */
  readonly rule: string;
  /** A name, or a glob such as `team-*`. */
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
  namespace: namespaceGlob.optional(),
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

/** A Namespace is in itself. */
function namespaceOf(root: FieldNode, kind: KindName): Expression {
  const metadata = propertyOf(root, "metadata");
  if (!isEveryKind(kind)) return propertyOf(metadata, isCore(kind, "Namespace") ? "name" : "namespace");
  const isNamespace = and(
    has(propertyOf(root, "kind"), "Namespace"),
    has(propertyOf(root, "apiVersion"), "v1"),
  );
  return choice(isNamespace, propertyOf(metadata, "name"), propertyOf(metadata, "namespace"));
}

const has = (value: Expression, text: string): Expression => eq(value, constant(text));

function covers({ namespace, labels = {} }: Exception, root: FieldNode, kind: KindName): Expression {
  const ownLabels = (): FieldNode => propertyOf(propertyOf(root, "metadata"), "labels");
  const isIn = (name: string): Expression =>
    isGlob(name) ? matches(namespaceOf(root, kind), patternOf([name])) : has(namespaceOf(root, kind), name);
  return and(
    ...(namespace === undefined ? [] : [isIn(namespace)]),
    ...Object.entries(labels).map(([key, value]) => has(entryOf(ownLabels(), key), value)),
  );
}

/** The condition that none of the exceptions covers the object. */
export function outside(exceptions: readonly Exception[], root: FieldNode, kind: KindName): Expression {
  // Ratcheting compares only this result, so a label may change freely while the object stays outside the exceptions.
  return opaque(and(...exceptions.map((exception) => not(covers(exception, root, kind)))));
}

/** The rule under one more condition, so that the exceptions hold wherever the rule runs. */
export function withExceptions(
  rule: Rule,
  exceptions: readonly Exception[],
  root: FieldNode,
  kind: KindName,
): Rule {
  if (exceptions.length === 0) return rule;
  const applies = outside(exceptions, root, kind);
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
