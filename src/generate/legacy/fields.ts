import { isObject, type JsonObject, valueAt } from "../../base/json/values.js";
import { errorBody, type FieldError, fieldError } from "../../k8s/field/error.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { setValueOf } from "../../rules/js/set-value.js";
import { placeOf } from "../../rules/passes/place.js";
import { wordsOf } from "../../rules/passes/to-words.js";
import { MISTYPED } from "../../rules/schema/classify.js";
import { namesOf } from "../../rules/tree/fields.js";
import type { Validator } from "../../rules/validator/validator.js";

/** An object whose legacy field cannot be converted. */
export class LegacyFieldError extends Error {
  readonly errors: readonly FieldError[];

  constructor(errors: readonly FieldError[]) {
    super(
      errors
        .slice(0, 10)
        .map((error) => `${error.path}: ${errorBody(error)}`)
        .join("; "),
    );
    this.name = "LegacyFieldError";
    this.errors = errors;
  }
}

export function legacyFieldsOf(validator: Validator): LegacyField[] {
  return [...validator.rules.values()].flatMap(({ legacyField }) => legacyField ?? []);
}

/** The legacy values to convert: none if the field is not set. Throws a `LegacyFieldError`. */
export function legacyValues(object: unknown, { legacy, replacement }: LegacyField): readonly string[] {
  const values = setValueOf(legacy, object);
  const written = valueAt(object, namesOf(legacy));
  if (values === undefined || written === undefined) return [];
  if (values === MISTYPED)
    throw new LegacyFieldError([
      fieldError.invalid(placeOf(legacy).path, written, "must be a list of strings"),
    ]);

  const errors = (values as unknown[]).flatMap((value, index) =>
    typeof value === "string" && value !== ""
      ? []
      : fieldError.invalid(placeOf(legacy).path.index(index), value, "must be a string that is not empty"),
  );
  if (setValueOf(replacement, object) !== undefined) {
    errors.unshift(
      fieldError.forbidden(placeOf(legacy).path, `may not be set beside ${wordsOf(replacement)}`),
    );
  }
  if (errors.length > 0) throw new LegacyFieldError(errors);
  return values as string[];
}

/** A copy with one field set, or removed if `value` is undefined. All else is shared with `object`. */
function withField(object: unknown, [name = "", ...rest]: readonly string[], value: unknown): JsonObject {
  const copy = { ...(isObject(object) ? object : {}) };
  if (rest.length > 0) copy[name] = withField(copy[name], rest, value);
  else if (value === undefined) delete copy[name];
  else copy[name] = value;
  return copy;
}

/**
 * For a controller, before it acts: gives the object with each legacy field turned into its replacement.
 * Throws a `LegacyFieldError` if both are set or a value is empty. `object` is not changed.
 */
export function upgradeLegacyFields<T extends object>(validator: Validator, object: T): T {
  let upgraded: object = object;
  for (const field of legacyFieldsOf(validator)) {
    if (valueAt(object, namesOf(field.legacy)) === undefined) continue;
    const references = legacyValues(object, field).map((value) => ({ [field.itemField]: value }));
    upgraded = withField(upgraded, namesOf(field.legacy), undefined);
    if (references.length > 0) upgraded = withField(upgraded, namesOf(field.replacement), references);
  }
  return upgraded as T;
}

/**
 * For a controller, before it writes back: gives `reconciled` with the legacy fields of `original`, and
 * without the replacements that the user never wrote. Neither argument is changed.
 */
export function restoreLegacyFields<T extends object>(
  validator: Validator,
  original: object,
  reconciled: T,
): T {
  let restored: object = reconciled;
  for (const { legacy, replacement } of legacyFieldsOf(validator)) {
    const written = valueAt(original, namesOf(legacy));
    if (written !== undefined) restored = withField(restored, namesOf(legacy), written);
    const isUnwritten = setValueOf(replacement, original) === undefined;
    if (isUnwritten && valueAt(restored, namesOf(replacement)) !== undefined) {
      restored = withField(restored, namesOf(replacement), valueAt(original, namesOf(replacement)));
    }
  }
  return restored as T;
}
