import { quote } from "../../base/text/printing.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { fieldOf, refuseUnknownOptions, textOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { not } from "../operators/logic.js";
import { isSet } from "../operators/presence.js";
import { nameOf, placeOf } from "../passes/place.js";
import { toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { TEXT } from "../schema/shape.js";
import { demand } from "../tree/build.js";
import { propertyOf } from "../tree/fields.js";
import { isLoop, itemOf } from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import { mention } from "./wording.js";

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
  options: LegacyFieldOptions<Item>,
): Rule {
  return deferErrors(() => {
    refuseUnknownOptions(options, "legacyField()", ["replacedBy", "as"]);
    const [legacy, replacement] = [
      fieldOf(field, "legacyField()"),
      fieldOf(options.replacedBy, "the option replacedBy"),
    ];
    const itemField = textOf(options.as, "legacyField()", "the option as");
    const [parent, otherParent] = [legacy, replacement].map((one) => placeOf(one).path.parent().id);
    if (isLoop(legacy.root) || parent !== otherParent)
      throw new Error(
        `legacyField() takes sibling fields in no list, unlike ${wordsOf(legacy)} and ${wordsOf(replacement)}`,
      );
    demand(itemOf(eachLoop(legacy, "legacyField()")), TEXT, "legacyField()");
    // Throws if the items have no such field.
    propertyOf(itemOf(eachLoop(replacement, "the option replacedBy")), itemField);

    function advice(items: readonly unknown[]): string {
      const shown = items
        .slice(0, 2)
        .map((value) => `{${itemField}: ${quote(typeof value === "string" ? value : "", 48)}}`);
      return `is deprecated; write ${nameOf(replacement)}: [${[...shown, ...(items.length > 2 ? ["..."] : [])].join(", ")}]`;
    }

    const check = expressionCheck({
      holds: not(isSet(legacy)),
      detail: advice(["VALUE"]),
      describe: (frame) => advice(toJs(legacy)(frame) as unknown[]),
    });
    const rule = ruleOf(`${mention([legacy])} is the legacy form of ${mention([replacement])}.`, [check]);
    return { ...rule, severity: "warn", legacyField: { legacy, replacement, itemField } };
  });
}
