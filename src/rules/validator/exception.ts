import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { labelsSchema } from "../../k8s/scope/label-selector.js";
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

/** A short way to write an override that skips one rule, in a namespace or on the objects with some labels. Export the result beside the validators. */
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

export function exceptionText({ namespace, labels = {}, reason }: ExceptionDefinition): string {
  const pairs = Object.entries(labels).map((pair) => pair.join("="));
  const parts = [
    ...(pairs.length > 0 ? [`with the labels ${pairs.join(", ")}`] : []),
    ...(namespace ? [`in the namespace ${namespace}`] : []),
  ];
  return `Except ${parts.join(" ")}${reason ? `: ${reason}` : ""}`;
}
