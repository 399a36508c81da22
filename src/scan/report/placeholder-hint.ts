import { valueAt } from "../../base/json/values.js";
import type { Finding } from "../../engine/finding.js";
import type { FieldError } from "../../k8s/field/error.js";
import { jsonPathOf } from "../../k8s/field/path.js";
import { placeholderHint } from "../../k8s/manifests/placeholders.js";

/** Finds the fields that a message mentions, because an error on one field may be caused by the value of another. */
const NAMED_FIELD = /\b(?:spec|metadata)(?:\.\w+)+/g;

/** The values that may have caused an error. */
export function valuesBehind(error: FieldError, object: unknown): unknown[] {
  const paths = [
    jsonPathOf(error.path),
    ...(error.detail.match(NAMED_FIELD) ?? []).map((field) => field.split(".")),
  ];
  return [error.value, ...paths.map((path) => valueAt(object, path))];
}

/** Adds a hint to a finding if the value that caused it is a placeholder that was never filled in. */
export function withPlaceholderHint(finding: Finding, object: unknown): Finding {
  const { error } = finding;
  const values = valuesBehind(error, object);
  const hint = values
    .map((value) => (typeof value === "string" ? placeholderHint(value.slice(0, 1000)) : ""))
    .find(Boolean);
  return hint
    ? { ...finding, error: { ...error, detail: error.detail ? error.detail + hint : hint.slice(2) } }
    : finding;
}
