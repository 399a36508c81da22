import type { Edit } from "../editing/edit.js";
import { type Registry, validatorsFor } from "../engine/registry.js";
import { jsonPathOf } from "../field/path.js";
import { type JsonObject, type JsonPath, valueAt } from "../formats/json.js";
import type { Document } from "../manifests/document.js";
import { ManifestError } from "../manifests/manifest-error.js";
import { objectsIn } from "../manifests/objects.js";
import type { LegacyField } from "../rules/rule.js";
import { LegacyFieldError, legacyFieldsOf, legacyValues, namesOf } from "./fields.js";

export interface Migration {
  readonly edits: readonly Edit[];
  readonly objects: number;
  readonly changed: number;
}

function fieldEdits(object: JsonObject, at: JsonPath, field: LegacyField): Edit[] {
  const [legacy, replacement] = [namesOf(field.legacy), namesOf(field.replacement)];
  if (valueAt(object, legacy) === undefined) return [];
  const path = [...at, ...legacy];
  const values = legacyValues(object, field);
  if (values.length === 0) return [{ action: "remove", path }];
  return [{ action: "nest", path, key: replacement.at(-1) ?? "", itemKey: field.itemField }];
}

/** The edits that `upgradeLegacyFields` would make to each object of a document. Throws a `ManifestError`. */
export function planMigration(document: Document, registry: Registry): Migration {
  const plans: Edit[][] = [];
  for (const found of objectsIn(document.value)) {
    if (found.is === "foreign") continue;
    if (found.is !== "object") throw new ManifestError(document.offsetOf(found.path), found.why);
    const kind = registry.find(found.identity);
    const validators = kind ? validatorsFor(kind, found.identity.version) : [];
    try {
      const fields = validators.flatMap(({ validator }) => legacyFieldsOf(validator));
      plans.push(fields.flatMap((field) => fieldEdits(found.object, found.path, field)));
    } catch (error) {
      if (!(error instanceof LegacyFieldError)) throw error;
      const [path = []] = error.errors.map((one) => jsonPathOf(one.path));
      throw new ManifestError(document.offsetOf([...found.path, ...path]), error.message);
    }
  }
  return {
    edits: plans.flat(),
    objects: plans.length,
    changed: plans.filter((edits) => edits.length > 0).length,
  };
}
