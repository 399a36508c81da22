import { isDeepStrictEqual } from "node:util";
import { type FieldError, fieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import { showValue } from "../text/printing.js";

export function isSameValue(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && isDeepStrictEqual(a, b));
}

/** Never the words "is immutable": Flux answers those by deleting the object. */
export function changeError(path: Path, ...old: [value: unknown] | []): FieldError {
  if (old.length === 0) return fieldError.forbidden(path, "cannot be changed");
  const [value] = old;
  return fieldError.forbidden(
    path,
    `cannot be changed; ${value === undefined ? "leave it unset" : `put back ${showValue(value)}`}`,
  );
}
