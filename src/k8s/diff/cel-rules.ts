// Compares the `x-kubernetes-validations` of one field.

import { isSameJson, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import { CEL_RULES } from "../structural/keywords.js";
import type { Difference } from "./difference.js";
import type { Pair } from "./pair.js";
import { rulesOf } from "./rule-identity.js";
import { isVacuous } from "./vacuous-rules.js";
import { changeText, shown } from "./wording.js";

const WORDING = ["message", "messageExpression", "reason", "fieldPath"];

const ruleOf = (entry: unknown): string =>
  textAt(entry, ["rule"]).trim() +
  (valueAt(entry, ["optionalOldSelf"]) === true ? " // optionalOldSelf" : "");
const messageOf = (entry: unknown): string =>
  textAt(entry, ["message"]) || textAt(entry, ["messageExpression"]);
const describe = (entry: unknown): string => `the rule ${shown(ruleOf(entry))}`;

export function ruleDifferences(pair: Pair): Difference[] {
  const { old, now } = pair;
  if (isSameJson(old.schema[CEL_RULES], now.schema[CEL_RULES])) return [];
  const [before, after] = [rulesOf(old), rulesOf(now)];
  const gone = new Set([...before].flatMap(([identity, entry]) => (after.has(identity) ? [] : [entry])));
  const about = (entry: unknown): Pick<Difference, "field" | "at" | "severity"> => ({
    field: now.field,
    at: [...now.path, CEL_RULES, listAt(now.schema, [CEL_RULES]).indexOf(entry)],
    severity: "safe",
  });

  function added(entry: unknown): Difference {
    // A rule that keeps its message, or that is the only one to change, was rewritten.
    const isOnly = gone.size === 1 && before.size === after.size;
    const earlier = [...gone].find(
      (one) => isOnly || (messageOf(one) !== "" && messageOf(one) === messageOf(entry)),
    );
    gone.delete(earlier);
    const message = changeText(earlier ? "a rule" : "the rule", earlier && ruleOf(earlier), ruleOf(entry));
    const change = {
      ...about(entry),
      what: "rule",
      from: earlier && ruleOf(earlier),
      to: ruleOf(entry),
      message,
    };
    if (isVacuous(ruleOf(entry), pair))
      return { ...change, message: `${message}, and is only about what is new` };
    const demands: JsonObject = { [CEL_RULES]: [entry] };
    return { ...change, threats: [{ old, now, demands }] };
  }

  function reworded(entry: unknown, earlier: unknown): Difference[] {
    const keys = WORDING.filter((key) => textAt(entry, [key]) !== textAt(earlier, [key]));
    const [from, to] = [earlier, entry].map((one) =>
      Object.fromEntries(keys.map((key) => [key, valueAt(one, [key])])),
    );
    const message = `${describe(entry)} has another ${listed(keys, "and")}`;
    return keys.length === 0 ? [] : [{ ...about(entry), what: "message", from, to, message }];
  }

  return [
    ...[...after].flatMap(([identity, entry]) =>
      before.has(identity) ? reworded(entry, before.get(identity)) : added(entry),
    ),
    ...Array.from(gone, (entry) => ({
      ...about(entry),
      what: "rule",
      from: ruleOf(entry),
      message: `${describe(entry)} was removed`,
    })),
  ];
}
