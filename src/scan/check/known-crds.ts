// The CRDs of `check --crds`.

import { groupedBy } from "../../base/distinct.js";
import { isSameJson, type JsonObject, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import type { Finding } from "../../engine/finding.js";
import { type Definition, definitionOf } from "../../k8s/crd/definition.js";
import { faultIn } from "../../k8s/crd/faults.js";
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

interface KnownCrd extends Definition {
  readonly manifest: Manifest;
}

function servedSchemas(crd: KnownCrd, minor: Minor): Map<string, CrdSchema> {
  const served = crd.versions.filter(({ isServed }) => isServed);
  const fault = faultIn(crd, served) ?? (served.length === 0 && { path: [], why: "it serves no version" });
  if (fault) {
    const { sourceFile, offset } = crd.manifest.locate(fault.path);
    throw new InputError(`its CRD cannot be used: ${sourceFile.describe(offset)}: ${fault.why}`);
  }
  return new Map(served.map((version) => [version.name, CrdSchema.of(crd, version, minor)]));
}

/** The CRDs by kind. A fault in a CRD is reported only when an object of its kind is judged. */
export class KnownCrds {
  readonly #crds: ReadonlyMap<string, KnownCrd[]>;
  readonly #schemas = new Map<string, Map<string, CrdSchema>>();

  readonly #minor: Minor;
  /** Each kind, in each of its versions. */
  readonly types: GroupVersionKind[];

  constructor(manifests: readonly Manifest[], minor: Minor) {
    const crds = manifests.map((manifest) => ({ ...definitionOf(manifest.object), manifest }));
    this.#minor = minor;
    this.#crds = groupedBy(crds, qualifiedKind);
    this.types = crds.flatMap(({ group, kind, versions }) =>
      versions.map(({ name }) => ({ group, kind, version: name })),
    );
  }

  has(type: GroupVersionKind): boolean {
    return this.#crds.has(qualifiedKind(type));
  }

  isClusterScoped(type: GroupVersionKind): boolean {
    return this.#crds.get(qualifiedKind(type))?.[0]?.scope === "Cluster";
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
      const [first, ...others] = this.#crds.get(key) as [KnownCrd, ...KnownCrd[]];
      const rival = others.find(
        ({ value }) =>
          !isSameJson(valueAt(value, ["spec", "versions"]), valueAt(first.value, ["spec", "versions"])),
      );
      if (rival)
        throw new InputError(
          `--crds has two different CRDs of ${key}, in ${first.manifest.file.name} and ${rival.manifest.file.name}`,
        );
      this.#schemas.set(key, servedSchemas(first, this.#minor));
    }
    return this.#schemas.get(key) as Map<string, CrdSchema>;
  }
}
