import type { Write } from "../engine/evaluate.js";
import { isObject, type JsonObject } from "../formats/json.js";
import { InputError } from "../text/input-error.js";
import type { AdmissionRequest } from "./review.js";

/** DELETE, CONNECT and subresource requests are always allowed. */
export function isJudged({ operation, subResource }: AdmissionRequest): boolean {
  return (operation === "CREATE" || operation === "UPDATE") && !subResource;
}

function objectOf(request: AdmissionRequest, name: "object" | "oldObject"): JsonObject {
  const value = request[name];
  if (isObject(value)) return value;
  throw new InputError(`not an AdmissionReview: request.${name}: expected an object on ${request.operation}`);
}

export function writeOf(request: AdmissionRequest): Write {
  return {
    object: objectOf(request, "object"),
    old: request.operation === "UPDATE" ? objectOf(request, "oldObject") : undefined,
    user: request.userInfo ?? { username: "", groups: [] },
  };
}
