// What a kustomize patch does to a legacy field.
import { isContainer, isObject, textAt, valueAt } from "../../base/json/values.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { isEmpty } from "../../rules/schema/classify.js";
import { namesOf } from "../../rules/tree/fields.js";

/** Whether a patch sets the legacy list and not its replacement. Such a patch can be converted just as an object is. */
export function isConvertible(patch: unknown, { legacy, replacement }: LegacyField): boolean {
  const values = valueAt(patch, namesOf(legacy));
  return Array.isArray(values) && values.length > 0 && valueAt(patch, namesOf(replacement)) === undefined;
}

/** A name in brackets, or one in which any dot is escaped. */
const DOTTED_NAME = /\[["']?([^[\]]*?)["']?\]|(?:\\\.|[^.[])+/g;

/** The names in the path of a JSON patch, `/spec/a~1b`, or of a transformer's configuration, `spec/a\/b[]`. */
function slashedNames(path: string): string[] {
  return path
    .replace(/^\//, "")
    .split(/(?<!\\)\//)
    .map((name) =>
      name
        .replace(/\[\]$/, "")
        .replace(/\\\/|~1/g, "/")
        .replaceAll("~0", "~"),
    );
}

/** The names in the path of a replacement or of a variable, such as `spec.[a.b]` or `spec.a\.b`. */
function dottedNames(path: string): string[] {
  return Array.from(
    path.matchAll(DOTTED_NAME),
    ([plain, bracketed]) => bracketed ?? plain.replaceAll("\\.", "."),
  );
}

/** Whether any string in the patch is a path to the legacy field, or to something inside it. */
function hasPathTo(root: unknown, { legacy }: LegacyField): boolean {
  const wanted = namesOf(legacy);
  const isPath = (text: string): boolean =>
    [slashedNames(text), dottedNames(text)].some((names) => wanted.every((name, at) => name === names[at]));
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
  // A target's kind may be a pattern, so only a plain name can rule the patch out.
  if (/^\w+$/.test(aimedAt) && aimedAt !== kind) return false;
  if (!isMerge) return hasPathTo(patch, field);
  return legacy === undefined ? isEmpty(replacement) : replacement === undefined;
}
