// Constructors that simplify as they build, so that a reviewer meets no double negative or repeated guard.
import { binary, type Cel, literal, node } from "./tree.js";

export const TRUE: Cel = literal(true);
export const FALSE: Cel = literal(false);
export const NULL: Cel = literal(null);

const OPPOSITES: Readonly<Record<string, string>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};

export function isTrue({ text }: Cel): boolean {
  return text === TRUE.text;
}

export function isFalse({ text }: Cel): boolean {
  return text === FALSE.text;
}

function operandsOf(tree: Cel, symbol: string): readonly Cel[] {
  return tree.form === "operator" && tree.name === symbol ? tree.args : [tree];
}

function negated(condition: Cel): Cel {
  const { form, name, args } = condition;
  if (form === "literal") return isTrue(condition) ? FALSE : TRUE;
  if (form !== "operator") return node("operator", "!", [condition]);
  if (name === "!") return args[0] as Cel;
  if (name === "&&" || name === "||") return node("operator", name === "&&" ? "||" : "&&", args.map(not));
  const opposite = OPPOSITES[name];
  return opposite === undefined ? node("operator", "!", [condition]) : node("operator", opposite, args);
}

const negations = new WeakMap<Cel, Cel>();

export function not(condition: Cel): Cel {
  if (!negations.has(condition)) negations.set(condition, negated(condition));
  return negations.get(condition) as Cel;
}

/** Simplifies `condition`, given that every condition whose text is in `facts` is true. */
function given(facts: ReadonlySet<string>, condition: Cel): Cel {
  if (facts.has(condition.text)) return TRUE;
  if (facts.has(not(condition).text)) return FALSE;
  if (condition.form !== "operator" || !["&&", "||"].includes(condition.name)) return condition;
  const args = condition.args.map((arg) => given(facts, arg));
  if (args.every((arg, at) => arg === condition.args[at])) return condition;
  return condition.name === "&&" ? and(...args) : or(...args);
}

/** A simpler `condition` that means the same wherever `fact` is true. */
export function assuming(fact: Cel, condition: Cel): Cel {
  return given(new Set(operandsOf(fact, "&&").map(({ text }) => text)), condition);
}

export function and(...conditions: readonly Cel[]): Cel {
  const facts = new Set<string>();
  const kept: Cel[] = [];
  for (const condition of conditions.flatMap((one) => operandsOf(one, "&&"))) {
    for (const one of operandsOf(given(facts, condition), "&&")) {
      if (isFalse(one)) return FALSE;
      if (isTrue(one)) continue;
      facts.add(one.text);
      kept.push(one);
    }
  }
  return kept.length > 1 ? node("operator", "&&", kept) : (kept[0] ?? TRUE);
}

export function or(...conditions: readonly Cel[]): Cel {
  return not(and(...conditions.map(not)));
}

export function choose(condition: Cel, ifTrue: Cel, ifFalse: Cel): Cel {
  if (isTrue(condition) || ifTrue.text === ifFalse.text) return ifTrue;
  return isFalse(condition) ? ifFalse : node("operator", "?", [condition, ifTrue, ifFalse]);
}

export function equal(left: Cel, right: Cel): Cel {
  return left.text === right.text ? TRUE : binary(left, "==", right);
}

/** Joins lists or strings with `+`. */
export function concat(parts: readonly Cel[]): Cel {
  const flat = parts.flatMap((part) => operandsOf(part, "+"));
  return flat.length > 1 ? node("operator", "+", flat) : (flat[0] as Cel);
}
