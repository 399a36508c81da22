import { quote } from "../../base/text/printing.js";
import type { Reason } from "./error.js";

export const MAX_NAME_LENGTH = 253;

const REASONS = { 403: "Forbidden", 422: "Invalid", 500: "InternalError" } as const;

export type DenyCode = 403 | 422;

export interface Cause {
  readonly reason: Reason;
  readonly field?: string;
  readonly message: string;
}

export interface StatusObject {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
}

export interface Status {
  readonly status: "Failure";
  readonly code: keyof typeof REASONS;
  readonly reason: string;
  readonly message: string;
  readonly details: StatusObject & { readonly causes: readonly Cause[] };
}

export function statusReason(code: Status["code"]): string {
  return REASONS[code];
}

export function qualifiedKind({ group, kind }: Pick<StatusObject, "group" | "kind">): string {
  return group === "" ? kind : `${kind}.${group}`;
}

/** The Status that the API server's own `errors.NewInvalid` would build. */
export function failureStatus(code: Status["code"], object: StatusObject, causes: readonly Cause[]): Status {
  const lines = [...new Set(causes.map(({ field, message }) => (field ? `${field}: ${message}` : message)))];
  const problem = code === 500 ? "could not be validated" : "is invalid";
  const summary = lines.length === 1 ? lines[0] : `[${lines.join(", ")}]`;
  return {
    status: "Failure",
    code,
    reason: statusReason(code),
    message: `${qualifiedKind(object)} ${quote(object.name, MAX_NAME_LENGTH)} ${problem}: ${summary}`,
    details: { name: object.name, group: object.group, kind: object.kind, causes },
  };
}
