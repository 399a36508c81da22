import { printable, quote, shorten, showValue } from "../../base/text/printing.js";
import type { Path } from "./path.js";

const MAX_DETAIL_LENGTH = 1024;

const LABELS = {
  FieldValueRequired: "Required value",
  FieldValueInvalid: "Invalid value",
  FieldValueTypeInvalid: "Invalid value",
  FieldValueNotSupported: "Unsupported value",
  FieldValueDuplicate: "Duplicate value",
  FieldValueNotFound: "Not found",
  FieldValueForbidden: "Forbidden",
  FieldValueTooLong: "Too long",
  FieldValueTooMany: "Too many",
  InternalError: "Internal error",
} as const;

export type Reason = keyof typeof LABELS;

/** Kubernetes' `field.Error`. */
export interface FieldError {
  readonly reason: Reason;
  readonly path: Path;
  readonly value?: unknown;
  readonly detail: string;
  /** For a detail with values in it: its words and those values, which a warning shortens first. */
  readonly pieces?: readonly (string | { readonly value: string })[] | undefined;
}

/** The constructors of Kubernetes' `field` package. */
export const fieldError = {
  required: (path: Path, detail = ""): FieldError => ({ reason: "FieldValueRequired", path, detail }),
  forbidden: (path: Path, detail: string): FieldError => ({ reason: "FieldValueForbidden", path, detail }),
  invalid: (path: Path, value: unknown, detail: string): FieldError => ({
    reason: "FieldValueInvalid",
    path,
    value,
    detail,
  }),
  duplicate: (path: Path, value: unknown, detail = ""): FieldError => ({
    reason: "FieldValueDuplicate",
    path,
    value,
    detail,
  }),
  notFound: (path: Path, value: unknown, detail = ""): FieldError => ({
    reason: "FieldValueNotFound",
    path,
    value,
    detail,
  }),
  notSupported: (path: Path, value: unknown, supported: readonly string[]): FieldError => ({
    reason: "FieldValueNotSupported",
    path,
    value,
    detail: `supported values: ${supported.map((one) => quote(one)).join(", ")}`,
  }),
  tooLong: (path: Path, maxBytes: number): FieldError => ({
    reason: "FieldValueTooLong",
    path,
    detail: `may not be more than ${maxBytes} ${maxBytes === 1 ? "byte" : "bytes"}`,
  }),
  tooMany: (path: Path, count: number, maxItems: number): FieldError => ({
    reason: "FieldValueTooMany",
    path,
    value: count,
    detail: `must have at most ${maxItems} ${maxItems === 1 ? "item" : "items"}`,
  }),
} as const;

export function isFieldError(value: unknown): value is FieldError {
  const { reason, path, detail } = Object(value) as Partial<FieldError>;
  return (
    reason !== undefined &&
    Object.hasOwn(LABELS, reason) &&
    Array.isArray(path?.segments) &&
    typeof detail === "string"
  );
}

/** With `room`, no value in the text is longer than that. */
export function errorDetail({ detail, pieces }: FieldError, room?: number): string {
  const fitted =
    room === undefined
      ? undefined
      : pieces?.map((piece) => (typeof piece === "string" ? piece : shorten(piece.value, room))).join("");
  return printable(shorten(fitted ?? detail, MAX_DETAIL_LENGTH));
}

/** `LABEL[: VALUE][: DETAIL]`, the message of a cause. */
export function errorBody(error: FieldError, room?: number): string {
  const parts: string[] = [LABELS[error.reason]];
  if (error.value !== undefined) parts.push(showValue(error.value, room));
  if (error.detail !== "") parts.push(errorDetail(error, room));
  return parts.join(": ");
}

/** kubectl shows only a cause's field and message, so the message carries the rule id. */
export function withRuleId(message: string, rule: string): string {
  return `${message} [${rule}]`;
}
