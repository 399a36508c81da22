import { type JsonObject, textAt, valueAt } from "../../base/json/values.js";
import { type FieldError, fieldError } from "../field/error.js";
import { Path } from "../field/path.js";

const MAX_REPLICAS = 2 ** 31 - 1;

/** A kind with the `scale` subresource must have counts of replicas that a Scale can hold, whatever its schema says. */
export function scaleErrors(object: JsonObject, scale: unknown): FieldError[] {
  return ["specReplicasPath", "statusReplicasPath"].flatMap((key) => {
    const jsonPath = textAt(scale, [key]);
    const replicas = valueAt(object, jsonPath.split(".").slice(1));
    if (typeof replicas !== "number" || (replicas >= 0 && replicas <= MAX_REPLICAS)) return [];
    const demand = replicas < 0 ? "a non-negative integer" : `less than or equal to ${MAX_REPLICAS}`;
    // The API server names the field as the CRD does, with its leading dot.
    return fieldError.invalid(Path.root.child(jsonPath), replicas, `should be ${demand}`);
  });
}
