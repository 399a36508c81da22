// The CRDs of `check --crds`.

import { isObject, isSameJson, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import type { Finding } from "../../engine/finding.js";
import { fieldError } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { apiVersionOf, type GroupVersionKind } from "../../k8s/identity.js";
import { CrdSchema } from "../../k8s/structural/crd-schema.js";
import type { Manifest } from "./manifest-stream.js";

export interface Prepared {
  readonly object: JsonObject;
  readonly old: JsonObject | undefined;
  readonly findings: readonly Finding[];
  /** How many of the CRD's CEL rules were not run. */
  readonly celRules: number;
}

function servedSchemas({ object, identity, locate }: Manifest): Map<string, CrdSchema> {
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
      return [textAt(version, ["name"]), new CrdSchema(schemas[at] as JsonObject, { hasStatusSubresource })];
    }),
  );
}

/** The CRDs by kind. A fault in a CRD is reported only when an object of its kind is judged. */
export class KnownCrds {
  readonly #manifests = new Map<string, Manifest[]>();
  readonly #schemas = new Map<string, Map<string, CrdSchema>>();

  constructor(manifests: readonly Manifest[]) {
    for (const manifest of manifests) {
      const [group, kind] = [
        ["spec", "group"],
        ["spec", "names", "kind"],
      ].map((path) => textAt(manifest.object, path)) as [string, string];
      const key = qualifiedKind({ group, kind });
      this.#manifests.set(key, [...(this.#manifests.get(key) ?? []), manifest]);
    }
  }

  has(type: GroupVersionKind): boolean {
    return this.#manifests.has(qualifiedKind(type));
  }

  /** `undefined` for a kind with no CRD here. Throws an `InputError` if the CRD cannot be used. */
  prepare(type: GroupVersionKind, given: JsonObject, givenOld?: JsonObject): Prepared | undefined {
    if (!this.has(type)) return undefined;
    const schemas = this.#schemasOf(qualifiedKind(type));
    const schema = schemas.get(type.version);
    if (schema === undefined) {
      const served = [...schemas.keys()].map((version) => apiVersionOf({ ...type, version }));
      const error = fieldError.notSupported(Path.root.child("apiVersion"), apiVersionOf(type), served);
      return {
        object: given,
        old: givenOld,
        celRules: 0,
        findings: [{ rule: "crd-schema", error, outcome: "denied", denies: true }],
      };
    }
    const { object, old, errors } = schema.prepare(given, givenOld);
    const findings = errors.map(
      ({ rule, error, isForgiven }): Finding => ({
        rule,
        error,
        outcome: isForgiven ? "forgiven" : "denied",
        denies: !isForgiven,
      }),
    );
    return { object, old, findings, celRules: schema.celRules };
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
      this.#schemas.set(key, servedSchemas(first));
    }
    return this.#schemas.get(key) as Map<string, CrdSchema>;
  }
}
