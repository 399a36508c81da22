import type { JsonPath } from "../../base/json/values.js";

export interface Document {
  /** `null` for an empty document. */
  readonly value: unknown;
  /** The offset of a `kind` that a later one replaces, as when the `---` between two objects is missing. */
  readonly hiddenKindAt?: number | undefined;
  /** Where the value at a path starts or, if it is missing, its nearest parent. */
  offsetOf(path: JsonPath): number;
}
