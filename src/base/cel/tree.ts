import { celString, isIdentifier } from "./syntax.js";

/**
 * | Form | `name` | `args` | Example |
 * |---|---|---|---|
 * | literal, global, local | its text | | `"a"`, `object`, `item` |
 * | variable | a policy variable | its definition | `variables.ports` |
 * | select | `.a` or `.?a` | the object | `item.?a` |
 * | index | `[` or `[?` | the container and the key | `labels["a"]` |
 * | call, method | the function | a method's target first | `size(a)`, `a.trim()` |
 * | loop | the macro | the range first | `a.all(x, x > 0)` |
 * | operator | the symbol, `?` for a choice | the operands | `a && b && c` |
 * | list, map | | the items, or each key and its value | `[a, b]`, `{"a": b}` |
 * | verbatim | CEL that a user wrote | the trees that are printed in it | |
 */
export type Form =
  | "literal"
  | "global"
  | "local"
  | "variable"
  | "select"
  | "index"
  | "call"
  | "method"
  | "loop"
  | "operator"
  | "list"
  | "map"
  | "verbatim";

/** A CEL expression as a tree. */
export interface Cel {
  readonly form: Form;
  readonly name: string;
  readonly args: readonly Cel[];
  /** The variables that a loop declares. */
  readonly declares: readonly string[];
  /** The variables of enclosing loops that this expression uses. */
  readonly locals: ReadonlySet<string>;
  /** The expression, printed on one line. Two trees are equal when their texts are. */
  readonly text: string;
}

type Node = Pick<Cel, "form" | "name" | "args" | "declares">;

/** Rows of equal precedence, from the lowest to the highest. */
export const BINARY_OPERATORS: readonly (readonly string[])[] = [
  ["||"],
  ["&&"],
  ["==", "!=", "<", "<=", ">", ">=", "in"],
  ["+", "-"],
  ["*", "/", "%"],
];

function precedence({ form, name, args }: Node): number {
  if (form === "literal" && name.startsWith("-")) return BINARY_OPERATORS.length;
  if (form !== "operator") return Number.POSITIVE_INFINITY;
  return args.length === 1
    ? BINARY_OPERATORS.length
    : BINARY_OPERATORS.findIndex((row) => row.includes(name));
}

/** Whether the argument at `index` needs brackets. `&&` inside `||` gets them too, for readability. */
export function isBracketed(parent: Node, index: number): boolean {
  const arg = parent.args[index] as Cel;
  if (parent.form !== "operator")
    return index === 0 && !["call", "list", "map"].includes(parent.form) && Number.isFinite(precedence(arg));
  if (parent.name === "?") return index < 2 && arg.form === "operator" && arg.name === "?";
  return precedence(arg) <= precedence(parent) + Number(parent.name === "||");
}

function textOf(node: Node): string {
  const { form, name, args, declares } = node;
  const texts = args.map(({ text }, at) => (isBracketed(node, at) ? `(${text})` : text));
  const [first, ...rest] = texts;
  switch (form) {
    case "variable":
      return `variables.${name}`;
    case "select":
      return first + name;
    case "index":
      return `${first}${name}${rest[0]}]`;
    case "call":
      return `${name}(${texts.join(", ")})`;
    case "method":
    case "loop":
      return `${first}.${name}(${[...declares, ...rest].join(", ")})`;
    case "list":
      return `[${texts.join(", ")}]`;
    case "map":
      return `{${texts.map((text, at) => (at === 0 ? text : `${at % 2 === 0 ? "," : ":"} ${text}`)).join("")}}`;
    case "operator":
      if (name === "?") return `${first} ? ${rest.join(" : ")}`;
      return rest.length === 0 ? name + first : texts.join(` ${name} `);
    case "verbatim":
      // A comment on the last line of the user's CEL would swallow the closing bracket.
      return name.includes("//") ? `(${name}\n)` : `(${name})`;
    default:
      return name;
  }
}

export function node(
  form: Form,
  name: string,
  args: readonly Cel[] = [],
  declares: readonly string[] = [],
): Cel {
  const used = args.flatMap(({ locals }, at) =>
    [...locals].filter((one) => at === 0 || !declares.includes(one)),
  );
  const locals = new Set(form === "local" ? [name] : used);
  return { form, name, args, declares, locals, text: textOf({ form, name, args, declares }) };
}

export function literal(value: string | number | boolean | null): Cel {
  return node("literal", typeof value === "string" ? celString(value) : String(value));
}

export function doubleLiteral(value: number): Cel {
  return node("literal", /[.e]/.test(`${value}`) ? `${value}` : `${value}.0`);
}

export function global(name: string): Cel {
  return node("global", name);
}

export function local(name: string): Cel {
  return node("local", name);
}

export function index(container: Cel, key: Cel): Cel {
  return node("index", "[", [container, key]);
}

/** `target.name`, or `target["name"]` for a name that is no identifier. With `"?"`, the result is optional. */
export function select(target: Cel, name: string, optional: "?" | "" = ""): Cel {
  return isIdentifier(name)
    ? node("select", `.${optional}${name}`, [target])
    : node("index", `[${optional}`, [target, literal(name)]);
}

export function call(name: string, ...args: readonly Cel[]): Cel {
  return node("call", name, args);
}

export function method(target: Cel, name: string, ...args: readonly Cel[]): Cel {
  return node("method", name, [target, ...args]);
}

export function loop(range: Cel, macro: string, variables: readonly Cel[], ...body: readonly Cel[]): Cel {
  return node(
    "loop",
    macro,
    [range, ...body],
    variables.map(({ name }) => name),
  );
}

export function binary(left: Cel, symbol: string, right: Cel): Cel {
  return node("operator", symbol, [left, right]);
}

export function list(...items: readonly Cel[]): Cel {
  return node("list", "", items);
}

/** `[value].map(name, body)[0]`, which evaluates `value` once. Kubernetes leaves out CEL's own `cel.bind`. */
export function bind(name: string, value: Cel, body: (bound: Cel) => Cel): Cel {
  return index(loop(list(value), "map", [local(name)], body(local(name))), literal(0));
}

/** Yields every node of a tree, each after its arguments. A variable's definition is visited only once. */
export function* nodesOf(tree: Cel, seenVariables: Set<string> = new Set()): Generator<Cel> {
  if (tree.form === "variable") {
    if (seenVariables.has(tree.name)) return;
    seenVariables.add(tree.name);
  }
  for (const arg of tree.args) yield* nodesOf(arg, seenVariables);
  yield tree;
}
