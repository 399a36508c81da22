import { isObject, type JsonObject, own, valueAt } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import type { Definition, Version } from "../crd/definition.js";
import { errorBody, type FieldError, fieldError, type Reason } from "../field/error.js";
import { labelAndAnnotationErrors, metadataErrors, nameIn } from "../field/metadata.js";
import { whyNotSubdomain } from "../field/names.js";
import { jsonPathOf, Path } from "../field/path.js";
import { KNOWN_MINOR, type Minor } from "../versions.js";
import { type CelError, holdsRules, runCelRules } from "./cel-rules.js";
import { Compiler } from "./compiler.js";
import { Correlation } from "./correlation.js";
import { withDefaults } from "./defaults.js";
import { containersIn, type DescribedValue } from "./described-values.js";
import { embeddedTypeErrors } from "./embedded.js";
import { isEmbeddedResource } from "./keywords.js";
import { laterFormatErrors } from "./later-formats.js";
import { listKeyErrors } from "./list-keys.js";
import { OBJECT_META } from "./object-meta.js";
import { prune } from "./prune.js";
import { scaleErrors } from "./scale.js";
import { schemaErrors } from "./schema-errors.js";

const MAX_PATH_LENGTH = 512;

export const CRD_RULES: Readonly<Record<string, string>> = {
  "crd-unknown-field": "Every field is one that the CRD's schema, or Kubernetes' object metadata, knows.",
  "crd-schema": "Every value has the type, format and bounds that the CRD's OpenAPI schema gives it.",
  "crd-list-key": "No item of a set, and no key of a list that is a map, appears twice.",
  "crd-metadata": "Names, labels and other metadata are valid, and an embedded resource names its type.",
  "crd-cel": "Every CEL rule of the CRD holds.",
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
  /** The CEL rules that could not be run, each with the reason. */
  readonly skipped: readonly string[];
}

export interface CrdOptions {
  readonly hasStatusSubresource: boolean;
  readonly isNamespaced?: boolean;
  readonly minor?: Minor;
  /** The version's `subresources.scale`. */
  readonly scale?: unknown;
}

/** After an error for one of these reasons, the API server runs no CEL rule. */
const BLOCKING: readonly Reason[] = [
  "FieldValueNotSupported",
  "FieldValueRequired",
  "FieldValueTooLong",
  "FieldValueTooMany",
  "FieldValueTypeInvalid",
];

/** One version of a CRD, applied to objects as the API server applies it before it calls a validating webhook. */
export class CrdSchema {
  readonly #schema: JsonObject;
  readonly #options: CrdOptions;
  readonly #compiler = new Compiler();

  constructor(openAPIV3Schema: JsonObject, options: CrdOptions) {
    this.#schema = openAPIV3Schema;
    this.#options = options;
  }

  static of({ scope }: Definition, { root, hasStatusSubresource, scale }: Version, minor: Minor): CrdSchema {
    return new CrdSchema(root.schema, {
      hasStatusSubresource,
      scale,
      minor,
      isNamespaced: scope !== "Cluster",
    });
  }

  /**
   * Prunes, defaults and validates an object.
   * The arguments are not changed, but the result shares with them what the schema does not describe.
   */
  prepare(
    given: JsonObject,
    givenOld?: JsonObject,
    isUnknown: (text: string) => boolean = () => false,
  ): Prepared {
    const { object: pruned, unknown } = this.#pruned(given);
    const old = givenOld && this.defaulted(givenOld);
    const object = withDefaults(pruned, this.#schema) as JsonObject;
    if (this.#options.hasStatusSubresource) {
      if (old && Object.hasOwn(old, "status")) object.status = old.status;
      else delete object.status;
    }

    // A name is generated before anything is validated.
    const name = valueAt(object, ["metadata", "name"]) ?? nameIn(object.metadata);
    const root = this.#rootOf(
      name ? { ...object, metadata: { ...(object.metadata as object), name } } : object,
    );
    const update = old && new Correlation(object, old, this.#schema);
    const ratcheted = (rule: string, { error, judged }: CelError): CrdError => ({
      rule,
      error,
      isForgiven: judged !== undefined && update?.isUnchangedAt(judged) === true,
    });
    const containers = containersIn(root);
    // If the old object has a duplicate key anywhere, the API server skips the test of list keys for the whole update.
    const forgivesLists =
      old !== undefined &&
      containersIn(this.#rootOf(old)).some((described) => listKeyErrors(described).length > 0);
    const ofFormats = containers.flatMap((one) => laterFormatErrors(one, this.#options.minor ?? KNOWN_MINOR));
    const errors = [
      ...underRule("crd-unknown-field", unknown.map(unknownField)),
      ...underRule("crd-metadata", this.#metadataErrors(pruned)),
      ...[
        ...schemaErrors(this.#compiler, root),
        ...ofFormats.map((error) => ({ error, judged: error.path })),
      ].map((one) => ratcheted("crd-schema", one)),
      ...underRule("crd-schema", scaleErrors(object, this.#options.scale)),
      ...underRule("crd-metadata", containers.flatMap(embeddedTypeErrors)),
      ...underRule("crd-list-key", containers.flatMap(listKeyErrors), forgivesLists),
    ];
    const isBlocked = errors.some(({ error, isForgiven }) => {
      const value = valueAt(object, jsonPathOf(error.path));
      return (
        !isForgiven && BLOCKING.includes(error.reason) && !(typeof value === "string" && isUnknown(value))
      );
    });
    const cel = isBlocked ? undefined : runCelRules(root, old, isUnknown);
    const ofCel = (cel?.errors ?? []).map((one) => ratcheted("crd-cel", one));
    const blocked = holdsRules(this.#schema)
      ? ["all, for an object that its schema refuses, as in the API server"]
      : [];
    return {
      object,
      old,
      errors: withoutRepeats([...errors, ...ofCel]),
      skipped: [...(cel?.skipped ?? blocked)],
    };
  }

  /** The object as the API server reads it from storage. */
  defaulted(stored: JsonObject): JsonObject {
    return withDefaults(this.#pruned(stored).object, this.#schema) as JsonObject;
  }

  #pruned(object: JsonObject): ReturnType<typeof prune> {
    // Compile first: that throws for a broken schema, before anything else walks it.
    this.#compiler.compile(this.#schema);
    return prune(object, this.#schema);
  }

  #rootOf(value: JsonObject): DescribedValue {
    return { value, schema: this.#schema, path: Path.root };
  }

  #metadataErrors(object: JsonObject): FieldError[] {
    return containersIn(this.#rootOf(object)).flatMap(({ value, schema, path }) => {
      const isResource = isObject(value) && (path === Path.root || isEmbeddedResource(schema));
      const metadata = isResource ? own(value, "metadata") : undefined;
      const ofRoot =
        path === Path.root
          ? metadataErrors(metadata, whyNotSubdomain, this.#options.isNamespaced === true)
          : undefined;
      if (metadata === undefined || metadata === null) return ofRoot ?? [];
      const described = { value: metadata, schema: OBJECT_META, path: path.child("metadata") };
      return [
        ...schemaErrors(this.#compiler, described).map(({ error }) => error),
        ...(ofRoot ?? labelAndAnnotationErrors(metadata, described.path)),
      ];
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
