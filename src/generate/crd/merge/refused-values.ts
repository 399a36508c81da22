import type { JsonObject } from "../../../base/json/values.js";
import { withoutBigints } from "../../../base/json/values.js";
import { InputError } from "../../../base/text/input-error.js";
import { Compiler } from "../../../k8s/structural/compiler.js";

/** It loads ajv only when it first compiles a schema, which most merges never need. */
const compiler = new Compiler();

/** The values that a CRD's schema refuses, leaving its CEL rules aside. A schema that does not compile refuses none. */
export function refusedBy(schema: JsonObject, values: readonly unknown[]): unknown[] {
  if (values.length === 0) return [];
  try {
    const accepts = compiler.compile(withoutBigints(schema));
    return values.filter((value) => !accepts(withoutBigints(value)));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
