import { not, or } from "../cel/logic.js";
import type { CelValue } from "../cel/value.js";
import { isField, type Selected, selectorOf } from "../validator/field.js";
import type { Check, Rule } from "../validator/rule.js";
import type { Selector } from "../validator/selector.js";
import { changeError, isSameValue } from "./change.js";
import { immutableInItems } from "./immutable-items.js";
import { mention } from "./wording.js";

export interface ImmutableOptions {
  /** The fields are free until this one has been set. */
  readonly once?: Selected;
  /** For fields of list items: groups of them that may be filled in while the whole group is not set. */
  readonly mayFill?: readonly (readonly Selected[])[];
}

function immutableField(field: Selector, once: Selector | undefined): Check {
  return {
    reads: once === undefined ? { field } : { field, once },
    needsChange: true,
    run(values, { old }) {
      if (once !== undefined && old?.once === undefined) return undefined;
      return isSameValue(values.field, old?.field) ? undefined : changeError(field.path, old?.field);
    },
    cel: {
      holds(now, old) {
        const isSame = (now.field as CelValue).equals(old.field as CelValue, "exact");
        return old.once === undefined ? isSame : or(not(old.once.isSet), isSame);
      },
      error: changeError(field.path),
    },
  };
}

/** The fields keep their values on an update. Items of a `keyedList` are compared with their namesakes. */
export function immutable(
  fields: Selected | readonly Selected[],
  { once, mayFill }: ImmutableOptions = {},
): Rule {
  const all = isField(fields) || !Array.isArray(fields) ? [fields as Selected] : fields;
  const selectors = all.map(selectorOf);
  const isInList = selectors.some(({ lists }) => lists.length > 0);
  if (isInList ? once : mayFill) {
    throw new Error("immutable() takes `mayFill` for fields of list items, and `once` for other fields");
  }
  return {
    description: `${mention(all)} cannot be changed${once ? ` once ${mention([once])} is set` : ""}.`,
    sort: "transition",
    severity: "deny",
    checks: isInList
      ? [
          immutableInItems(
            selectors,
            (mayFill ?? []).map((group) => group.map(selectorOf)),
          ),
        ]
      : selectors.map((selector) => immutableField(selector, once && selectorOf(once))),
  };
}
