// What to tell an author who used JavaScript's own syntax on a field, a condition or a rule.
import type { Sighting } from "./sightings.js";
import type { Site } from "./sites.js";

export interface Advice {
  readonly message: string;
  /** No module can be right that has this. */
  readonly isCertain: boolean;
}

/** A fallback like these often changes nothing, since a test of an absent value is false. */
const EMPTY = /^(undefined|null|false|0|""|''|\[\]|\{\})$/;
const NOTHING = /^(undefined|null)$/;

const METHODS: Readonly<Record<string, string>> = {
  "===": "eq",
  "==": "eq",
  "!==": "notEq",
  "!=": "notEq",
  "<": "below",
  "<=": "atMost",
  ">=": "atLeast",
  ">": "above",
  "+": "plus",
  "-": "minus",
  "*": "times",
  "%": "modulo",
};

function fallbackSpelling({ value, other }: Site, what: Sighting["what"]): string {
  return what === "container"
    ? `${value}.orEmpty() for a list or a map, and no default for an object`
    : `${value}.orElse(${other})`;
}

function comparison({ syntax, value, other = "" }: Site): [effect: string, spelling: string] {
  const effect = `${syntax} cannot see the value of ${value}`;
  if (NOTHING.test(other))
    return [effect, syntax.startsWith("!") ? `present(${value})` : `not(present(${value}))`];
  return [effect, METHODS[syntax] ? `a method, such as ${METHODS[syntax]}()` : "one of its methods"];
}

function explanation(site: Site, what: Sighting["what"]): [effect: string, spelling: string] {
  const { syntax, value, other } = site;
  const isCondition = what === "condition" || what === "presence";
  const test = isCondition ? value : `isSet(${value})`;
  if (what === "rule")
    return [
      `${syntax} takes the rule ${value} for true`,
      "allOf() for several rules, and or() of conditions for a choice",
    ];
  switch (syntax) {
    case "||":
      return [
        `|| always drops ${other}`,
        isCondition
          ? `or(${value}, ${other})`
          : `ifSet(${value}).orElse(${other}), or or() of two conditions`,
      ];
    case "&&":
      return [`&& always drops ${value}`, `and(${test}, ...), or when(${test}, rule)`];
    case "??":
    case "default":
      return [`the default ${other} is never used for ${value}`, fallbackSpelling(site, what)];
    case "?.":
      return [
        `?. does not skip the rule where ${value} is absent`,
        `when(present(${value}), rule) to skip it, or else a plain dot`,
      ];
    case "!":
      return [`!${value} is always false`, `not(${test})`];
    case "?:":
    case "if":
      return [
        `${syntax} always takes ${value} for true`,
        `when(${test}, rule), or a.onlyIf(${test}).orElse(b) for a value`,
      ];
    case "switch":
      return [`no case ever matches ${value}`, `when(${value}.eq(...), rule) for each case`];
    case "in":
      return [`in finds nothing in ${value}`, `present(entry(${value}, ${other})), or present() of a field`];
    case "spread":
    case "members":
      return [`JavaScript finds no members in ${value}`, "each(), eachEntry(), keys(), some() or every()"];
    default:
      return comparison(site);
  }
}

/** A test of whether a field is there, before its use, is needless but may well do no harm. */
function changesMeaning({ syntax, other = "" }: Site, what: Sighting["what"]): boolean {
  if (["&&", "!", "?:", "if"].includes(syntax)) return what === "condition" || what === "rule";
  if (["||", "??", "default"].includes(syntax)) return what !== "container" && !EMPTY.test(other);
  return syntax !== "?." && !NOTHING.test(other);
}

/** `undefined` for what authors do on purpose: to copy a rule, and to test whether a helper gave one. */
export function adviceOn(site: Site, { what, isDirect }: Sighting): Advice | undefined {
  if (what === "rule" && !(isDirect && ["||", "&&", "!", "?:", "if"].includes(site.syntax))) return undefined;
  const [effect, spelling] = explanation(site, what);
  const doubt = isDirect
    ? ""
    : ". If this chooses between fields at load, as a helper may, mark the line with // fieldgate-ignore";
  return {
    message: `${effect}, since rules are declared before there is an object. Write ${spelling}${doubt}`,
    isCertain: isDirect && changesMeaning(site, what),
  };
}
