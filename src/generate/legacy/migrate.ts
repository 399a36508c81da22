import { type JsonObject, type JsonPath, valueAt } from "../../base/json/values.js";
import { type Registry, validatorsFor } from "../../engine/registry/registry.js";
import type { Edit } from "../../k8s/editing/edit.js";
import { jsonPathOf } from "../../k8s/field/path.js";
import type { Document } from "../../k8s/manifests/document.js";
import { ManifestError } from "../../k8s/manifests/manifest-error.js";
import { type Found, objectsIn } from "../../k8s/manifests/objects.js";
import type { Role } from "../../k8s/repository/roles.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { namesOf } from "../../rules/tree/fields.js";
import { LegacyFieldError, legacyFieldsOf, legacyValues } from "./fields.js";
import { isConvertible } from "./patches.js";

/** The changes to one object. */
export interface Migration {
  readonly kind: string;
  /** The legacy fields that are converted or removed. */
  readonly fields: readonly LegacyField[];
  readonly edits: readonly Edit[];
}

function fieldEdit(object: JsonObject, at: JsonPath, field: LegacyField): Edit {
  const path = [...at, ...namesOf(field.legacy)];
  if (legacyValues(object, field).length === 0) return { action: "remove", path };
  return { action: "nest", path, key: namesOf(field.replacement).at(-1) ?? "", itemKey: field.itemField };
}

function planObject(
  { object, path, identity }: Extract<Found, { is: "object" }>,
  registry: Registry,
  isPatch: boolean,
): Migration {
  const kind = registry.find(identity);
  const fields = (kind ? validatorsFor(kind, identity.version) : [])
    .flatMap(({ validator }) => legacyFieldsOf(validator))
    // In a patch, `null` and an empty list are instructions to kustomize, so they must stay.
    .filter((field) =>
      isPatch ? isConvertible(object, field) : valueAt(object, namesOf(field.legacy)) !== undefined,
    );
  return { kind: identity.kind, fields, edits: fields.map((field) => fieldEdit(object, path, field)) };
}

/** The edits that `upgradeLegacyFields` would make to each object of a document. Throws a `ManifestError`. */
export function planMigration(document: Document, registry: Registry, role: Role["is"]): Migration[] {
  return [...objectsIn(document.value)].flatMap((found) => {
    if (found.is === "broken" && role !== "patch" && role !== "settings")
      throw new ManifestError(document.offsetOf(found.path), found.why);
    try {
      return found.is === "object" ? planObject(found, registry, role === "patch") : [];
    } catch (error) {
      if (!(error instanceof LegacyFieldError)) throw error;
      const [path = []] = error.errors.map((one) => jsonPathOf(one.path));
      throw new ManifestError(document.offsetOf([...found.path, ...path]), error.message);
    }
  });
}
