import type { ErrorObject } from "ajv";
import type { JsonObject } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { type FieldError, fieldError } from "../field/error.js";
import { formatOf } from "./formats.js";
import { isInt64, typeNameOf } from "./go-values.js";
import { typesOf } from "./keywords.js";
import type { Place } from "./places.js";

type Wording = (place: Place, params: ErrorObject["params"]) => FieldError;

const COMPARISONS: Readonly<Record<string, string>> = {
  "<=": "less than or equal to",
  "<": "less than",
  ">=": "greater than or equal to",
  ">": "greater than",
};
const GO_NUMBERS: Readonly<Record<string, string>> = { integer: "int64", number: "float64" };

function invalid({ path, value }: Place, demand: string, shown: unknown = value): FieldError {
  return fieldError.invalid(path, shown, `${path} in body ${demand}`);
}

function mistyped(place: Place, expected: unknown, found: string): FieldError {
  const error = invalid(place, `must be of type ${expected}: ${quote(found)}`, found);
  return { ...error, reason: "FieldValueTypeInvalid" };
}

function wrongType(place: Place): FieldError {
  const found = typeNameOf(place.value);
  if (formatOf(place.schema) && !["null", "string", "array"].includes(found))
    return mistyped(place, place.schema.format, GO_NUMBERS[found] ?? "");
  return mistyped(place, typesOf(place.schema).join(","), found);
}

function notMultiple(place: Place): FieldError {
  const written = place.schema.multipleOf as number;
  const factor = isInt64(place.value) ? Math.trunc(written) : written;
  if (factor > 0) return invalid(place, `should be a multiple of ${factor}`);
  const detail = `factor MultipleOf declared for ${place.path} must be positive: ${factor}`;
  return fieldError.invalid(place.path, factor, detail);
}

function sizeOf({ value }: Place): number {
  return Array.isArray(value) ? value.length : Object.keys(value as JsonObject).length;
}

const outOfBounds: Wording = (place, { comparison, limit }) =>
  invalid(place, `should be ${COMPARISONS[comparison]} ${limit}`);
const tooMany: Wording = (place, { limit }) => fieldError.tooMany(place.path, sizeOf(place), limit);

/** The API server's error for each of ajv's keywords, other than the junctors. */
export const WORDINGS: Readonly<Record<string, Wording>> = {
  type: wrongType,
  goInteger: wrongType,
  format: (place) => mistyped(place, place.schema.format, place.value as string),
  required: ({ path }, { missingProperty }) => fieldError.required(path.child(missingProperty)),
  goEnum: ({ path, value, schema }) =>
    fieldError.notSupported(
      path,
      value,
      (schema.enum as unknown[]).map((one) => (typeof one === "string" ? one : JSON.stringify(one))),
    ),
  maxLength: ({ path }, { limit }) => fieldError.tooLong(path, limit),
  minLength: (place, { limit }) => invalid(place, `should be at least ${limit} chars long`),
  pattern: (place, { pattern }) => invalid(place, `should match '${pattern}'`),
  minimum: outOfBounds,
  maximum: outOfBounds,
  exclusiveMinimum: outOfBounds,
  exclusiveMaximum: outOfBounds,
  goMultipleOf: notMultiple,
  maxItems: tooMany,
  maxProperties: tooMany,
  minItems: (place, { limit }) => invalid(place, `should have at least ${limit} items`, sizeOf(place)),
  minProperties: (place, { limit }) =>
    invalid(place, `should have at least ${limit} properties`, sizeOf(place)),
  additionalProperties: ({ path }, { additionalProperty: name }) =>
    fieldError.invalid(path, name, `${path}.${name} in body is a forbidden property`),
};
