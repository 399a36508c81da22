// The CRDs of `check --crds`.

import { isObject, isSameJson, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import type { Finding } from "../../engine/finding.js";
import { fieldError } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { apiVersionOf, type GroupVersionKind } from "../../k8s/identity.js";
import { CrdSchema } from "../../k8s/structural/crd-schema.js";
import type { Minor } from "../../k8s/versions.js";
import type { Manifest } from "./manifest-stream.js";

export interface Prepared {
  readonly object: JsonObject;
  readonly old: JsonObject | undefined;
  readonly findings: readonly Finding[];
  /** The CEL rules that could not be run, each with the reason. */
  readonly skipped: readonly string[];
}

function servedSchemas({ object, identity, locate }: Manifest, minor: Minor): Map<string, CrdSchema> {
  const versions = listAt(object, ["spec", "versions"]).filter((one) => valueAt(one, ["served"]) !== false);
  const schemas = versions.map((version) => valueAt(version, ["schema", "openAPIV3Schema"]));
  if (identity.version !== "v1" || versions.length === 0 || !schemas.every(isObject)) {
    const { sourceFile, offset } = locate([]);
    throw new InputError(
      `its CRD, at ${sourceFile.describe(offset)}, must be apiextensions.k8s.io/v1, with a schema for each served version`,
    );
  }
  return new Map(
    versions.map((version, at) => {
      const hasStatusSubresource = isObject(valueAt(version, ["subresources", "status"]));
      return [
        textAt(version, ["name"]),
        new CrdSchema(schemas[at] as JsonObject, {
          hasStatusSubresource,
          minor,
          isNamespaced: textAt(object, ["spec", "scope"]) !== "Cluster",
        }),
      ];
    }),
  );
}

/** The CRDs by kind. A fault in a CRD is reported only when an object of its kind is judged. */
export class KnownCrds {
  readonly #manifests = new Map<string, Manifest[]>();
  readonly #schemas = new Map<string, Map<string, CrdSchema>>();

  readonly #minor: Minor;
  /** Each kind, in each of its versions. */
  readonly types: GroupVersionKind[] = [];

  constructor(manifests: readonly Manifest[], minor: Minor) {
    this.#minor = minor;
    for (const manifest of manifests) {
      const [group, kind] = [
        ["spec", "group"],
        ["spec", "names", "kind"],
      ].map((path) => textAt(manifest.object, path)) as [string, string];
      const key = qualifiedKind({ group, kind });
      for (const one of listAt(manifest.object, ["spec", "versions"]))
        this.types.push({ group, kind, version: textAt(one, ["name"]) });
      this.#manifests.set(key, [...(this.#manifests.get(key) ?? []), manifest]);
    }
  }

  has(type: GroupVersionKind): boolean {
    return this.#manifests.has(qualifiedKind(type));
  }

  isClusterScoped(type: GroupVersionKind): boolean {
    return textAt(this.#manifests.get(qualifiedKind(type)), [0, "object", "spec", "scope"]) === "Cluster";
  }

  /** The object with its defaults, and not judged. */
  defaulted(type: GroupVersionKind, object: JsonObject): JsonObject {
    return (
      (this.has(type) && this.#schemasOf(qualifiedKind(type)).get(type.version)?.defaulted(object)) || object
    );
  }

  /** `undefined` for a kind with no CRD here. Throws an `InputError` if the CRD cannot be used. */
  prepare(
    { identity: type, unknown }: Manifest,
    given: JsonObject,
    givenOld?: JsonObject,
  ): Prepared | undefined {
    if (!this.has(type)) return undefined;
    const schemas = this.#schemasOf(qualifiedKind(type));
    const schema = schemas.get(type.version);
    if (schema === undefined) {
      const served = [...schemas.keys()].map((version) => apiVersionOf({ ...type, version }));
      const error = fieldError.notSupported(Path.root.child("apiVersion"), apiVersionOf(type), served);
      return {
        object: given,
        old: givenOld,
        skipped: [],
        findings: [{ rule: "crd-schema", error, outcome: "denied", denies: true }],
      };
    }
    const { object, old, errors, skipped } = schema.prepare(
      given,
      givenOld,
      (text) => unknown?.has(text) === true,
    );
    const findings = errors.map(
      ({ rule, error, isForgiven }): Finding => ({
        rule,
        error,
        outcome: isForgiven ? "forgiven" : "denied",
        denies: !isForgiven,
      }),
    );
    return { object, old, findings, skipped };
  }

  #schemasOf(key: string): Map<string, CrdSchema> {
    if (!this.#schemas.has(key)) {
      const [first, ...others] = this.#manifests.get(key) as [Manifest, ...Manifest[]];
      const rival = others.find(
        ({ object }) =>
          !isSameJson(valueAt(object, ["spec", "versions"]), valueAt(first.object, ["spec", "versions"])),
      );
      if (rival)
        throw new InputError(
          `--crds has two different CRDs of ${key}, in ${first.file.name} and ${rival.file.name}`,
        );
      this.#schemas.set(key, servedSchemas(first, this.#minor));
    }
    return this.#schemas.get(key) as Map<string, CrdSchema>;
  }
}
