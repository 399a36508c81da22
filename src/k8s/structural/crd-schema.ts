import { isObject, type JsonObject, own } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { errorBody, type FieldError, fieldError } from "../field/error.js";
import { jsonPathOf, Path } from "../field/path.js";
import { Compiler } from "./compiler.js";
import { Correlation } from "./correlation.js";
import { withDefaults } from "./defaults.js";
import { containersIn, type DescribedValue } from "./described-values.js";
import { embeddedTypeErrors } from "./embedded.js";
import { countCelRules, isEmbeddedResource } from "./keywords.js";
import { listKeyErrors } from "./list-keys.js";
import { OBJECT_META } from "./object-meta.js";
import { prune } from "./prune.js";
import { schemaErrors } from "./schema-errors.js";

const MAX_PATH_LENGTH = 512;

export const CRD_RULES: Readonly<Record<string, string>> = {
  "crd-unknown-field": "Every field is one that the CRD's schema, or Kubernetes' object metadata, knows.",
  "crd-schema": "Every value has the type, format and bounds that the CRD's OpenAPI schema gives it.",
  "crd-list-key": "No item of a set, and no key of a list that is a map, appears twice.",
  "crd-metadata": "Metadata has the types that Kubernetes gives it, and an embedded resource names its type.",
};

export interface CrdError {
  readonly rule: string;
  readonly error: FieldError;
  /** The API server's validation ratcheting lets this update through. */
  readonly isForgiven: boolean;
}

export interface Prepared {
  readonly object: JsonObject;
  readonly old: JsonObject | undefined;
  readonly errors: CrdError[];
}

/** One version of a CRD, applied to objects as the API server applies it before it calls a validating webhook. */
export class CrdSchema {
  /** How many `x-kubernetes-validations` entries the schema has. They are not run. */
  readonly celRules: number;
  readonly #schema: JsonObject;
  readonly #hasStatusSubresource: boolean;
  readonly #compiler = new Compiler();

  constructor(openAPIV3Schema: JsonObject, options: { hasStatusSubresource: boolean }) {
    this.celRules = countCelRules(openAPIV3Schema);
    this.#schema = openAPIV3Schema;
    this.#hasStatusSubresource = options.hasStatusSubresource;
  }

  /**
   * Prunes, defaults and validates an object.
   * The arguments are not changed, but the result shares with them what the schema does not describe.
   */
  prepare(given: JsonObject, givenOld?: JsonObject): Prepared {
    const schema = this.#schema;
    // Compile first: that throws for a broken schema, before anything else walks it.
    this.#compiler.compile(schema);
    const { object: pruned, unknown } = prune(given, schema);
    const object = withDefaults(pruned, schema) as JsonObject;
    const old = givenOld && (withDefaults(prune(givenOld, schema).object, schema) as JsonObject);
    if (this.#hasStatusSubresource) {
      if (old && Object.hasOwn(old, "status")) object.status = old.status;
      else delete object.status;
    }

    const containers = containersIn(this.#rootOf(object));
    const update = old && new Correlation(object, old, schema);
    // If the old object has a duplicate key anywhere, the API server skips the test of list keys for the whole update.
    const forgivesLists =
      old !== undefined &&
      containersIn(this.#rootOf(old)).some((described) => listKeyErrors(described).length > 0);
    const errors = [
      ...underRule("crd-unknown-field", unknown.map(unknownField)),
      ...underRule("crd-metadata", this.#metadataErrors(pruned)),
      ...schemaErrors(this.#compiler, this.#rootOf(object)).map(({ error, judged }) => ({
        rule: "crd-schema",
        error,
        isForgiven: update?.isUnchangedAt(judged) ?? false,
      })),
      ...underRule("crd-metadata", containers.flatMap(embeddedTypeErrors)),
      ...underRule("crd-list-key", containers.flatMap(listKeyErrors), forgivesLists),
    ];
    return { object, old, errors: withoutRepeats(errors) };
  }

  #rootOf(value: JsonObject): DescribedValue {
    return { value, schema: this.#schema, path: Path.root };
  }

  #metadataErrors(object: JsonObject): FieldError[] {
    return containersIn(this.#rootOf(object)).flatMap(({ value, schema, path }) => {
      const isResource = isObject(value) && (path === Path.root || isEmbeddedResource(schema));
      const metadata = isResource ? own(value, "metadata") : undefined;
      if (metadata === undefined || metadata === null) return [];
      const described = { value: metadata, schema: OBJECT_META, path: path.child("metadata") };
      return schemaErrors(this.#compiler, described).map(({ error }) => error);
    });
  }
}

function unknownField(path: Path): FieldError {
  return fieldError.forbidden(path, `unknown field ${quote(String(path), MAX_PATH_LENGTH)}`);
}

function underRule(rule: string, errors: readonly FieldError[], isForgiven = false): CrdError[] {
  return errors.map((error) => ({ rule, error, isForgiven }));
}

/** Removes duplicate errors, which arise when several branches of a junctor demand the same thing. */
function withoutRepeats(errors: readonly CrdError[]): CrdError[] {
  const seen = new Set<string>();
  return errors.filter(({ error, isForgiven }) => {
    const key = JSON.stringify([jsonPathOf(error.path), errorBody(error), isForgiven]);
    return !seen.has(key) && seen.add(key);
  });
}
