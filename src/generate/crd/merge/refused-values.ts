import type { JsonObject } from "../../../base/json/values.js";
import { InputError } from "../../../base/text/input-error.js";
import { Compiler } from "../../../k8s/structural/compiler.js";

/** It loads ajv only when it first compiles a schema, which most merges never need. */
const compiler = new Compiler();

/** A CRD that is being edited holds big integers as bigints, which ajv does not take for numbers. */
const withoutBigints = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, one) => (typeof one === "bigint" ? Number(one) : one)));

/** The values that a CRD's schema refuses, leaving its CEL rules aside. A schema that does not compile refuses none. */
export function refusedBy(schema: JsonObject, values: readonly unknown[]): unknown[] {
  if (values.length === 0) return [];
  try {
    const accepts = compiler.compile(withoutBigints(schema) as JsonObject);
    return values.filter((value) => !accepts(withoutBigints(value)));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
