import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import type { Trio } from "./log.js";

/** One field's schema in the three CRDs. */
export interface SchemaNodes {
  readonly existing: SchemaNode;
  readonly generated: SchemaNode;
  readonly base: SchemaNode | undefined;
  /** The field in the merged CRD, in which the kept rules and branches must be valid. */
  readonly result: SchemaNode;
  /** The CRD and the version. */
  readonly label: string;
}

export const subjectOf = (label: string, { field }: SchemaNode): string =>
  `${label} ${field.toString() || "(root)"}`;

export function trioOf({ existing, generated, base }: SchemaNodes): Trio {
  return {
    existing: existing.schema,
    generated: generated.schema,
    base: base?.schema,
    existingPath: existing.path,
    generatedPath: generated.path,
  };
}
