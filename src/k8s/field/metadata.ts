// What the API server demands of any object's name, labels, annotations and finalizers.
import { isObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { type FieldError, fieldError } from "./error.js";
import { asPrefix, type NameTest, whyNotLabel, whyNotLabelValue, whyNotQualified } from "./names.js";
import { Path } from "./path.js";

const MAX_ANNOTATION_BYTES = 256 * 1024;
const MAX_GENERATED_PREFIX = 58;
const METADATA = Path.root.child("metadata");

function errorAt(path: Path, text: unknown, test: NameTest): FieldError[] {
  const why = typeof text === "string" ? test(text) : undefined;
  return why === undefined ? [] : [fieldError.invalid(path, text, why)];
}

function entriesAt(metadata: unknown, name: string): [string, unknown][] {
  const map = valueAt(metadata, [name]);
  return isObject(map) ? Object.entries(map) : [];
}

/** A value of the wrong type is left to the schema. */
export function labelAndAnnotationErrors(metadata: unknown, path: Path): FieldError[] {
  const errors: FieldError[] = [];
  for (const [key, value] of entriesAt(metadata, "labels")) {
    if (whyNotQualified(key) === undefined && whyNotLabelValue(`${value}`) === undefined) continue;
    const at = path.child("labels").key(key);
    errors.push(...errorAt(at, key, whyNotQualified), ...errorAt(at, value, whyNotLabelValue));
  }
  let bytes = 0;
  for (const [key, value] of entriesAt(metadata, "annotations")) {
    bytes += Buffer.byteLength(key) + (typeof value === "string" ? Buffer.byteLength(value) : 0);
    errors.push(
      ...errorAt(path.child("annotations").key(key), key, (text) => whyNotQualified(text.toLowerCase())),
    );
  }
  return bytes > MAX_ANNOTATION_BYTES
    ? [...errors, fieldError.tooLong(path.child("annotations"), MAX_ANNOTATION_BYTES)]
    : errors;
}

/** The object's name, or one like that which the API server would generate. */
export function nameIn(metadata: unknown): string {
  const prefix = textAt(metadata, ["generateName"]);
  return textAt(metadata, ["name"]) || (prefix && `${prefix.slice(0, MAX_GENERATED_PREFIX)}bcdfg`);
}

function nameErrors(metadata: unknown, test: NameTest): FieldError[] {
  const [name, prefix] = ["name", "generateName"].map((one) => valueAt(metadata, [one]) || undefined);
  if ((name ?? prefix) === undefined)
    return [fieldError.required(METADATA.child("name"), "name or generateName is required")];
  const asGenerated: NameTest = (text) =>
    asPrefix(test)(text) ?? (name ? undefined : test(nameIn({ generateName: text })));
  return [
    ...errorAt(METADATA.child("name"), name, test),
    ...errorAt(METADATA.child("generateName"), prefix, asGenerated),
  ];
}

/** `testName` is the kind's own rule for names. */
export function metadataErrors(metadata: unknown, testName: NameTest, isNamespaced: boolean): FieldError[] {
  const namespace = (isNamespaced && valueAt(metadata, ["namespace"])) || undefined;
  return [
    ...nameErrors(metadata, testName),
    ...errorAt(METADATA.child("namespace"), namespace, whyNotLabel),
    ...labelAndAnnotationErrors(metadata, METADATA),
    ...listAt(metadata, ["finalizers"]).flatMap((one, at) =>
      errorAt(METADATA.child("finalizers").index(at), one, whyNotQualified),
    ),
  ];
}
