import type { JsonPath } from "../formats/json.js";

export interface Document {
  /** `null` for an empty document. */
  readonly value: unknown;
  /** Where the value at a path starts or, if it is missing, its nearest parent. */
  offsetOf(path: JsonPath): number;
}
