import { celString } from "../cel/syntax.js";
import { CelValue } from "../cel/value.js";
import { findingMessage } from "../engine/messages.js";
import { type FieldError, withRuleId } from "../field/error.js";
import { Path } from "../field/path.js";
import type { CelScope } from "../validator/rule.js";
import { policyDialect } from "./dialect.js";
import { RECORD_DIALECT, recordsOf } from "./records.js";
import type { Variables } from "./variables.js";

/** `field: message [rule]` as CEL, with the index variables in the place of each `[*]`. */
function reportText(error: FieldError, rule: string, denies: boolean, indexes: readonly string[]): string {
  const pieces: string[] = [];
  let text = "";
  let next = 0;
  for (const [at, segment] of error.path.segments.entries()) {
    if (segment.type === "each") {
      pieces.push(celString(`${text}[`), `string(${indexes[next++]})`);
      text = "]";
    } else {
      text += (segment.type === "property" && at > 0 ? "." : "") + new Path([segment]).toString();
    }
  }
  const message = findingMessage({ rule, error, denies, outcome: denies ? "denied" : "warned" });
  return [...pieces, celString(withRuleId(`${text}: ${message}`, rule))].join(" + ");
}

export function policyScope(variables: Variables, rule: string, denies: boolean): CelScope {
  const dialect = policyDialect(variables);
  return {
    now: (selector, item = "object") => new CelValue(dialect, item, selector),
    old: (selector, item = "oldObject") => new CelValue(dialect, item, selector),
    records(side, list) {
      const name = `${side === "old" ? "old " : ""}${list.steps.at(-1)?.name} items`;
      return variables.share(name, recordsOf(side === "old" ? "oldObject" : "object", list, dialect));
    },
    cell: (record, selector) => new CelValue(RECORD_DIALECT, record, selector),
    variable: (name, expression) => variables.share(name, expression),
    report: (error, ...indexes) => reportText(error, rule, denies, indexes),
  };
}
