// Decides for which fields `{}` means something other than absent, as it does where Go has a pointer to a struct.

import { unescapeProperty } from "../../base/cel/syntax.js";
import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { CEL_RULES } from "../../k8s/structural/keywords.js";
import { propertyNames } from "../../k8s/structural/nodes.js";

/** A field of an object, whose own value is an object too. */
export interface ObjectField {
  readonly name: string;
  readonly parent: JsonObject;
  /** The field's schema as its parent has it, which may be a `$ref`. */
  readonly written: JsonObject;
  readonly resolved: JsonObject;
}

function isAlternative({ name, parent }: ObjectField): boolean {
  const branches = ["oneOf", "anyOf"].flatMap((keyword) => listAt(parent, [keyword]));
  return branches.some((branch) => listAt(branch, ["required"]).includes(name));
}

function isTestedByCel({ name, parent }: ObjectField): boolean {
  return listAt(parent, [CEL_RULES])
    .flatMap((entry) => [...textAt(entry, ["rule"]).matchAll(/has\(self\.(\w+)\)/g)])
    .some(([, escaped = ""]) => escaped === name || unescapeProperty(escaped) === name);
}

/**
 * In Kubernetes' own schemas, a struct that is not a pointer has the default `{}`.
 * A CRD does not show this, so there it is inferred.
 */
export function emptyCountsAsSet(field: ObjectField): boolean {
  const { name, parent, written, resolved } = field;
  if (written !== resolved) return written.default === undefined;
  const fields = propertyNames(resolved);
  // An object with no fields can only be a marker. `metadata` is the exception: a CRD omits its fields.
  const isMarker =
    fields.length === 0 &&
    name !== "metadata" &&
    !resolved["x-kubernetes-preserve-unknown-fields"] &&
    !resolved.additionalProperties;
  const isLabelSelector = fields.includes("matchLabels") && fields.includes("matchExpressions");
  const isVolumeSource = valueAt(parent, ["properties", "emptyDir"]) !== undefined;
  return isMarker || isLabelSelector || isVolumeSource || isAlternative(field) || isTestedByCel(field);
}
