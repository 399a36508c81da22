import { not } from "../cel/logic.js";
import { fieldError } from "../field/error.js";
import { quote } from "../text/printing.js";
import { itemsOf } from "../validator/classify.js";
import { type Selected, selectorOf } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { itemOf, propertyOf } from "../validator/selector.js";
import { stateRule } from "./custom.js";
import { mention, nameOf } from "./wording.js";

export interface LegacyFieldOptions<Item> {
  /** The sibling list that takes its place. */
  readonly replacedBy: Selected<readonly Item[]>;
  /** The field of the new list's items that holds one legacy value. */
  readonly as: keyof Item & string;
}

/**
 * Declares a list of strings to be the legacy form of a list of objects. It is a warning rule, and also
 * drives `crd decorate`, `migrate`, `upgradeLegacyFields` and `restoreLegacyFields`.
 */
export function legacyField<Item>(
  field: Selected<readonly string[]>,
  { replacedBy, as: itemField }: LegacyFieldOptions<Item>,
): Rule {
  const [legacy, replacement] = [selectorOf(field), selectorOf(replacedBy)];
  if (legacy.lists.length > 0 || `${legacy.path.parent()}` !== `${replacement.path.parent()}`) {
    throw new Error(
      `legacyField() takes sibling fields in no list, unlike ${legacy.path} and ${replacement.path}`,
    );
  }
  // Throws if the items have no such field.
  propertyOf(itemOf(replacement), itemField);

  function advice(items: readonly unknown[]): string {
    const shown = items
      .slice(0, 2)
      .map((value) => `{${itemField}: ${quote(typeof value === "string" ? value : "", 48)}}`);
    return `is deprecated; write ${nameOf(replacedBy)}: [${[...shown, ...(items.length > 2 ? ["..."] : [])].join(", ")}]`;
  }

  const rule = stateRule(
    {
      description: `${mention([field])} is the legacy form of ${mention([replacedBy])}.`,
      reads: { values: field },
      check: ({ values }) => values && fieldError.forbidden(legacy.path, advice(itemsOf(values))),
      cel: ({ values }) => not(values.isSet),
    },
    { shallow: true, celError: fieldError.forbidden(legacy.path, advice(["VALUE"])) },
  );
  return { ...rule, severity: "warn", legacyField: { legacy, replacement, itemField } };
}
