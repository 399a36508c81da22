// Junctors that only ask which fields are there, as most do, can be compared by trying every set of those fields.
import { type JsonObject, listAt } from "../../base/json/values.js";
import { roleOf } from "../structural/keyword-table.js";
import { branchesOf, isJunctor, JUNCTORS } from "../structural/keywords.js";
import { keywordHints } from "../witness/hints.js";

const MAX_FIELDS = 12;

function isAboutPresence(schema: JsonObject): boolean {
  return Object.keys(schema).every((key) =>
    isJunctor(key)
      ? branchesOf(schema, key).every(isAboutPresence)
      : key === "required" || roleOf(key) === "documentation",
  );
}

function passes(schema: JsonObject, present: readonly unknown[]): boolean {
  const holds = JUNCTORS.every((junctor) => {
    const branches = branchesOf(schema, junctor);
    const count = branches.filter((branch) => passes(branch, present)).length;
    return (
      branches.length === 0 ||
      { anyOf: count > 0, oneOf: count === 1, allOf: count === branches.length, not: count === 0 }[junctor]
    );
  });
  return holds && listAt(schema, ["required"]).every((name) => present.includes(name));
}

/** Whether every object that passes the `required` and the junctors of `old` is known to pass `demands`. */
export function followsByPresence(old: JsonObject, demands: JsonObject): boolean {
  const parts = ["required", ...JUNCTORS].filter((key) => old[key]).map((key) => ({ [key]: old[key] }));
  const given = { allOf: parts.filter(isAboutPresence) };
  const names = [...keywordHints({ allOf: [given, demands] }).names];
  if (old.type !== "object" || !isAboutPresence(demands) || names.length > MAX_FIELDS) return false;
  const sets = names.reduce<string[][]>((all, name) => all.flatMap((some) => [some, [...some, name]]), [[]]);
  return sets.every((present) => !passes(given, present) || passes(demands, present));
}
