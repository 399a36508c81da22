// What a kustomize patch does to a legacy field.
import { isContainer, isObject, textAt, valueAt } from "../../base/json/values.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { isEmpty } from "../../rules/schema/classify.js";
import { namesOf } from "../../rules/tree/fields.js";

/** It sets the legacy list and no more, so the same conversion as of an object keeps its meaning. */
export function isConvertible(patch: unknown, { legacy, replacement }: LegacyField): boolean {
  const values = valueAt(patch, namesOf(legacy));
  return Array.isArray(values) && values.length > 0 && valueAt(patch, namesOf(replacement)) === undefined;
}

/** As the path of a JSON patch, of a replacement or of a variable. */
function namesByPath(root: unknown, { legacy }: LegacyField): boolean {
  const paths = ["/", "."].map((separator) => namesOf(legacy).join(separator));
  const isPath = (text: string): boolean =>
    paths.some(
      (path) =>
        text.replace(/^[/.]/, "").startsWith(path) &&
        !/^[\w-]/.test(text.replace(/^[/.]/, "").slice(path.length)),
    );
  const waiting = [root];
  for (const value of waiting)
    if (isContainer(value)) for (const member of Object.values(value)) waiting.push(member);
  return waiting.some((value) => typeof value === "string" && isPath(value));
}

/** Whether a patch would give another result once the objects under it have the new form. */
export function dependsOnOldForm(
  patch: unknown,
  targetKind: string,
  kind: string,
  field: LegacyField,
): boolean {
  const [legacy, replacement] = [field.legacy, field.replacement].map((one) => valueAt(patch, namesOf(one)));
  const isMerge = isObject(patch) && (legacy !== undefined || replacement !== undefined);
  const aimedAt = targetKind || (isMerge ? textAt(patch, ["kind"]) : "");
  // A target's kind may be a pattern.
  if (/^\w+$/.test(aimedAt) && aimedAt !== kind) return false;
  if (!isMerge) return namesByPath(patch, field);
  return legacy === undefined ? isEmpty(replacement) : replacement === undefined;
}
