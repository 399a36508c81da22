// Whether a new CEL rule holds for every old object, because it is only about new fields or new values of an enum.
import { parsedCel } from "../../base/cel/parse.js";
import { unescapeProperty } from "../../base/cel/syntax.js";
import type { Cel } from "../../base/cel/tree.js";
import { listAt } from "../../base/json/values.js";
import { literalOf } from "../cel/literals.js";
import { hasDefault } from "../structural/keywords.js";
import { itemsNode, propertyNode } from "../structural/nodes.js";
import { memberOf, type Pair } from "./pair.js";

interface Knowledge {
  readonly variables: ReadonlyMap<string, Pair | undefined>;
  /** The texts of the fields that an enclosing `has` has found. */
  readonly present: ReadonlySet<string>;
}

const fieldName = ({ name }: Cel): string => unescapeProperty(name.slice(1));
const isField = ({ form, name }: Cel): boolean => form === "select" && !name.startsWith(".?");
const isCall = ({ form, name }: Cel, wanted: string): boolean => form === "call" && name === wanted;

/** The field that an expression reads, if reading it is known to give a value and no error. */
function fieldRead(tree: Cel, known: Knowledge): Pair | undefined {
  if (tree.form === "global") return known.variables.get(tree.name);
  const holder = isField(tree) ? fieldRead(tree.args[0] as Cel, known) : undefined;
  const name = fieldName(tree);
  const [old, now] = [holder?.old, holder?.now].map((one) => one && propertyNode(one, name));
  if (!old || !now || now.schema.nullable === true || !Object.is(old.schema.default, now.schema.default))
    return undefined;
  const isAlwaysThere = hasDefault(now.schema) || listAt(holder?.old.schema, ["required"]).includes(name);
  return (isAlwaysThere && old.schema.nullable !== true) || known.present.has(tree.text)
    ? { old, now }
    : undefined;
}

/** What is known where `condition` is `truth`. */
function assuming(condition: Cel, truth: boolean, known: Knowledge): Knowledge {
  const { name, args } = condition;
  if (name === "!") return assuming(args[0] as Cel, !truth, known);
  if (name === (truth ? "&&" : "||")) return args.reduce((so, arg) => assuming(arg, truth, so), known);
  const field = args[0] as Cel;
  const isFound =
    truth && isCall(condition, "has") && isField(field) && fieldRead(field.args[0] as Cel, known);
  return isFound ? { ...known, present: new Set([...known.present, field.text]) } : known;
}

function isNew(field: Cel, known: Knowledge): boolean {
  const holder = isField(field) ? fieldRead(field.args[0] as Cel, known) : undefined;
  const now = holder && propertyNode(holder.now, fieldName(field));
  return (
    holder !== undefined &&
    now !== undefined &&
    !memberOf(holder.old, fieldName(field)) &&
    !hasDefault(now.schema)
  );
}

function areNeverEqual([a, b]: readonly Cel[], known: Knowledge): boolean {
  const [field, value] = literalOf(a as Cel) === undefined ? [a, b] : [b, a];
  const options = listAt(fieldRead(field as Cel, known)?.old.schema, ["enum"]);
  return (
    options.length > 0 &&
    typeof literalOf(value as Cel) === "string" &&
    !options.includes(literalOf(value as Cel))
  );
}

function loopIs(truth: boolean, { name, args: [range, body], declares }: Cel, known: Knowledge): boolean {
  const list = fieldRead(range as Cel, known);
  const [old, now] = [list?.old, list?.now].map((one) => one && itemsNode(one));
  if (!old || !now || now.schema.nullable === true || name !== (truth ? "all" : "exists")) return false;
  const variables = new Map(known.variables);
  for (const variable of declares)
    variables.set(variable, variable === declares.at(-1) ? { old, now } : undefined);
  const present = [...known.present].filter((text) => !declares.includes(text.split(".")[0] as string));
  return isAlways(truth, body as Cel, { variables, present: new Set(present) });
}

function isAlways(truth: boolean, tree: Cel, known: Knowledge): boolean {
  const { form, name, args } = tree;
  const [first, second, third] = args as [Cel, Cel, Cel];
  if (form === "loop") return loopIs(truth, tree, known);
  if (isCall(tree, "has")) return !truth && isNew(first, known);
  if (form !== "operator") return literalOf(tree) === truth;
  if (name === "!") return isAlways(!truth, first, known);
  if (name === "==" || name === "!=") return truth === (name === "!=") && areNeverEqual(args, known);
  if (name === "?")
    return [second, third].some(
      (branch, at) => isAlways(at === 0, first, known) && isAlways(truth, branch, known),
    );
  // One operand decides `&&` if it is false, and `||` if it is true, even when the other is an error.
  if (name === (truth ? "||" : "&&"))
    return isAlways(truth, first, known) || isAlways(truth, second, assuming(first, !truth, known));
  return (name === "&&" || name === "||") && args.every((arg) => isAlways(truth, arg, known));
}

export function isVacuous(rule: string, self: Pair): boolean {
  const tree = parsedCel(rule);
  return (
    tree !== undefined && isAlways(true, tree, { variables: new Map([["self", self]]), present: new Set() })
  );
}
