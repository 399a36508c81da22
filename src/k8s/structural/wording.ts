import type { ErrorObject } from "ajv";
import type { JsonObject } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { DescribedValue } from "./described-values.js";
import { formatOf } from "./formats.js";
import { isInt64, typeNameOf } from "./go-values.js";
import { typesOf } from "./keywords.js";

type Wording = (described: DescribedValue, params: ErrorObject["params"]) => FieldError;

const COMPARISONS: Readonly<Record<string, string>> = {
  "<=": "less than or equal to",
  "<": "less than",
  ">=": "greater than or equal to",
  ">": "greater than",
};
const GO_NUMBERS: Readonly<Record<string, string>> = { integer: "int64", number: "float64" };

function invalid({ path, value }: DescribedValue, demand: string, shown: unknown = value): FieldError {
  return fieldError.invalid(path, shown, `${path} in body ${demand}`);
}

function mistyped(described: DescribedValue, expected: unknown, found: string): FieldError {
  const error = invalid(described, `must be of type ${expected}: ${quote(found)}`, found);
  return { ...error, reason: "FieldValueTypeInvalid" };
}

function wrongType(described: DescribedValue): FieldError {
  const found = typeNameOf(described.value);
  if (formatOf(described.schema) && !["null", "string", "array"].includes(found))
    return mistyped(described, described.schema.format, GO_NUMBERS[found] ?? "");
  return mistyped(described, typesOf(described.schema).join(","), found);
}

function notMultiple(described: DescribedValue): FieldError {
  const written = described.schema.multipleOf as number;
  const factor = isInt64(described.value) ? Math.trunc(written) : written;
  if (factor > 0) return invalid(described, `should be a multiple of ${factor}`);
  const detail = `factor MultipleOf declared for ${described.path} must be positive: ${factor}`;
  return fieldError.invalid(described.path, factor, detail);
}

function sizeOf({ value }: DescribedValue): number {
  return Array.isArray(value) ? value.length : Object.keys(value as JsonObject).length;
}

const outOfBounds: Wording = (described, { comparison, limit }) =>
  invalid(described, `should be ${COMPARISONS[comparison]} ${limit}`);
const tooMany: Wording = (described, { limit }) =>
  fieldError.tooMany(described.path, sizeOf(described), limit);

/** The API server's error for each of ajv's keywords, other than the junctors. */
export const WORDINGS: Readonly<Record<string, Wording>> = {
  type: wrongType,
  goInteger: wrongType,
  format: (described) => mistyped(described, described.schema.format, described.value as string),
  required: ({ path }, { missingProperty }) => fieldError.required(path.child(missingProperty)),
  goEnum: ({ path, value, schema }) =>
    fieldError.notSupported(
      path,
      value,
      (schema.enum as unknown[]).map((one) => (typeof one === "string" ? one : JSON.stringify(one))),
    ),
  maxLength: ({ path }, { limit }) => fieldError.tooLong(path, limit),
  minLength: (described, { limit }) => invalid(described, `should be at least ${limit} chars long`),
  pattern: (described, { pattern }) => invalid(described, `should match '${pattern}'`),
  minimum: outOfBounds,
  maximum: outOfBounds,
  exclusiveMinimum: outOfBounds,
  exclusiveMaximum: outOfBounds,
  goMultipleOf: notMultiple,
  maxItems: tooMany,
  maxProperties: tooMany,
  minItems: (described, { limit }) =>
    invalid(described, `should have at least ${limit} items`, sizeOf(described)),
  minProperties: (described, { limit }) =>
    invalid(described, `should have at least ${limit} properties`, sizeOf(described)),
  additionalProperties: ({ path }, { additionalProperty: name }) =>
    fieldError.invalid(path, name, `${path}.${name} in body is a forbidden property`),
};
