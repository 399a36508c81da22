// What the API server itself would refuse: in its own kinds, and in any object's `apiVersion` and `kind`.
import { valueAt } from "../../base/json/values.js";
import type { Finding } from "../../engine/finding.js";
import { type Fault, fieldFaults } from "../../k8s/built-in/fields.js";
import { kindFault } from "../../k8s/built-in/kinds.js";
import { nameTestOf } from "../../k8s/built-in/names.js";
import { typeOfKind } from "../../k8s/built-in/schemas.js";
import { metadataErrors } from "../../k8s/field/metadata.js";
import { isSecretPath } from "../../k8s/field/secret-path.js";
import { apiVersionOf, type GroupVersionKind } from "../../k8s/identity.js";
import { isCore, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { KNOWN_MINOR, type Minor } from "../../k8s/versions.js";
import type { Summary } from "../report/report.js";
import type { Manifest } from "./manifest-stream.js";

export const KUBERNETES_RULES: Readonly<Record<Fault["rule"], string>> = {
  "k8s-kind": "The cluster serves the object's kind in its apiVersion.",
  "k8s-unknown-field": "Every field of a built-in kind is one that Kubernetes knows.",
  "k8s-type": "Every value in a built-in kind has the type that Kubernetes gives it.",
  "k8s-metadata": "The name, the labels and the annotations of a built-in kind are valid.",
};

export interface SchemaSettings {
  readonly minor: Minor;
  /** A fault is an error, and not a warning. */
  readonly isStrict: boolean;
}

export class KubernetesSchemas {
  readonly #settings: SchemaSettings;
  readonly #custom: readonly GroupVersionKind[];

  /** `custom` are the kinds of the CRDs and validators at hand. */
  constructor(settings: SchemaSettings, custom: readonly GroupVersionKind[]) {
    this.#settings = settings;
    this.#custom = custom;
  }

  findingsIn(manifest: Manifest, { skipped }: Summary): Finding[] {
    const [{ minor, isStrict }, { identity }] = [this.#settings, manifest];
    return this.#faultsIn(manifest, skipped).flatMap(({ rule, error, mayBeNew }): Finding[] => {
      if (mayBeNew && minor > KNOWN_MINOR) {
        skipped.add(
          `${error.path} of ${apiVersionOf(identity)} ${identity.kind}, which may be newer than the schemas of Kubernetes 1.${KNOWN_MINOR}`,
        );
        return [];
      }
      const shown =
        isCore(identity, "Secret") && isSecretPath(error.path) ? { ...error, value: undefined } : error;
      return [{ rule, error: shown, outcome: isStrict ? "denied" : "warned", denies: isStrict }];
    });
  }

  #faultsIn({ identity, object }: Manifest, skipped: Set<string>): Fault[] {
    const [{ minor }, type] = [this.#settings, typeOfKind(identity)];
    if (type === undefined) return [kindFault(identity, this.#custom, minor) ?? []].flat();
    if (valueAt(object, ["sops", "mac"]) !== undefined) {
      skipped.add("the fields of objects that SOPS has encrypted");
      return [];
    }
    const scope = knownScope(identity);
    // Reviews and the like are never stored, and need no name.
    const isStored = scope !== undefined || identity.group === "admissionregistration.k8s.io";
    const ofMetadata = isStored
      ? metadataErrors(object.metadata, nameTestOf(identity.kind, minor), scope === "Namespaced")
      : [];
    return [
      ...fieldFaults(object, type),
      ...ofMetadata.map((error): Fault => ({ rule: "k8s-metadata", error })),
    ];
  }
}
