// Gives an upper bound on the cost that the API server will estimate for a CRD rule, by the same method.

import { parseCel } from "../../base/cel/parse.js";
import { unescapeProperty } from "../../base/cel/syntax.js";
import { type Cel, nodesOf } from "../../base/cel/tree.js";
import { memberNode, type SchemaNode, valuesNode } from "../../k8s/structural/nodes.js";
import { visibleProperty } from "./decorate/field-nodes.js";

const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
const UNKNOWN_SIZE = 2 ** 64;
const KEY_BYTES = 1024;

/** What is known of a value: how many bytes or items it can have, and the schema that says so. */
interface Bounds {
  readonly size: number;
  readonly node?: SchemaNode | undefined;
  /** The bounds of an item, for a list that no schema describes. */
  readonly item?: Bounds | undefined;
  /** The field whose missing bound makes `size` a guess. */
  readonly unbounded?: SchemaNode | undefined;
}

type Bindings = ReadonlyMap<string, Bounds>;

const SMALL: Bounds = { size: 1 };
const UNKNOWN: Bounds = { size: UNKNOWN_SIZE };

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));
const CHEAP = words(
  "has size int uint double bool type hasValue compareTo add sub sign isLessThan isGreaterThan major minor patch family prefixLength masked duration timestamp asApproximateFloat",
);
const KEEPING_SIZE = words("lowerAscii upperAscii substring trim split find dyn bytes");
const PARSING = words(
  "isCIDR cidr isIP ip containsIP containsCIDR isQuantity quantity isSemver semver isURL startsWith endsWith",
);
const SEARCHING = words("indexOf lastIndexOf sum min max isSorted");
const LOSING_SIZE = words("value orValue string");

export class CostEstimate {
  /** The fields whose size went into the cost, and that have no bound in the schema. */
  readonly unbounded: SchemaNode[] = [];
  readonly #maxTextBytes: number;
  #cost = 0;

  constructor(maxTextBytes: number = Number.POSITIVE_INFINITY) {
    this.#maxTextBytes = maxTextBytes;
  }

  /** The cost of evaluating a rule once on `holder`. Throws a `SyntaxError` for hand-written text that is not CEL. */
  once(rule: Cel, holder: SchemaNode, isOldOptional: boolean): number {
    const self = this.#boundsOf(holder);
    return this.#costOf(rule, new Map(Object.entries({ self, oldSelf: isOldOptional ? UNKNOWN : self })))[0];
  }

  /** How often a rule can run, given the schemas from the root down to the one that holds it. */
  runs(nodes: readonly SchemaNode[]): number {
    const containers = nodes.slice(0, -1).filter(memberNode);
    const bounds = containers.map((node) => this.#boundsOf(node));
    const product = bounds.reduce((runs, one) => runs * this.#use(one), 1);
    return bounds.some(({ unbounded }) => unbounded) ? this.#mostThatFit(nodes.at(-1)) : product;
  }

  #mostThatFit(item: SchemaNode | undefined): number {
    // Each item takes at least its shortest JSON, such as `""` or `0`, and a comma.
    return MAX_REQUEST_BYTES / (["string", "object", "array"].includes(`${item?.schema.type}`) ? 3 : 2);
  }

  #boundsOf(node: SchemaNode | undefined): Bounds {
    if (node === undefined) return UNKNOWN;
    const { type, maxLength, maxItems, maxProperties } = node.schema;
    const item = memberNode(node);
    if (item === undefined && type !== "string" && type !== undefined) return { size: 1, node };
    const bound = item ? (maxItems ?? maxProperties) : type && maxLength;
    const unbounded = bound === undefined ? node : undefined;
    if (item) return { node, unbounded, size: unbounded ? this.#mostThatFit(item) : Number(bound) };
    return {
      node,
      unbounded,
      size: Math.min(this.#maxTextBytes, unbounded ? MAX_REQUEST_BYTES : 4 * Number(bound)),
    };
  }

  #itemOf({ node, item }: Bounds): Bounds {
    return item ?? this.#boundsOf(node && memberNode(node));
  }

  #use({ size, unbounded }: Bounds): number {
    if (unbounded) this.unbounded.push(unbounded);
    return size;
  }

  #scan(bounds: Bounds): number {
    return Math.ceil((this.#use(bounds) + 1) / 10);
  }

  #costOf(tree: Cel, bindings: Bindings): [cost: number, bounds: Bounds] {
    const before = this.#cost;
    this.#cost = 0;
    const bounds = this.#visit(tree, bindings);
    const cost = this.#cost;
    this.#cost = before;
    return [cost, bounds];
  }

  #visit(tree: Cel, bindings: Bindings): Bounds {
    const { form, name } = tree;
    if (form === "literal") return /["']$/.test(name) ? { size: name.length } : SMALL;
    if (form === "verbatim") return this.#visit(parseCel(name), bindings);
    if (form === "loop") return this.#loop(tree, bindings);
    const args = tree.args.map((arg) => this.#visit(arg, bindings));
    const [first = UNKNOWN] = args;
    this.#cost += 1;
    switch (form) {
      case "select":
        if (name.startsWith(".?") || first.node === undefined) return UNKNOWN;
        return this.#boundsOf(
          valuesNode(first.node) ?? visibleProperty(first.node, unescapeProperty(name.slice(1))),
        );
      case "index":
        return name === "[" ? this.#itemOf(first) : UNKNOWN;
      case "list":
      case "map":
        this.#cost += 10;
        return { size: args.length, item: { size: Math.max(0, ...args.map(({ size }) => size)) } };
      case "operator":
        return this.#operator(name, args);
      case "call":
      case "method":
        return this.#function(name, args);
      default:
        // The API server gives any other name, such as `int`, the size of `self`.
        return bindings.get(name) ?? { size: (bindings.get("self") as Bounds).size };
    }
  }

  /**
   * Whether a loop can hit a bug in the API server's estimate. It keeps the path to a loop's item in a Go slice. If the
   * slice has spare capacity, reading a field of the item overwrites the path to one of the item's lists, and the list
   * then gets the bounds of some other field.
   */
  #losesTrack(range: Cel, body: readonly Cel[], bindings: Bindings): boolean {
    const names = (tree: Cel): string[] =>
      [...nodesOf(tree)].flatMap(({ form, name }) => (form === "local" || form === "global" ? name : []));
    const depthOf = (name: string): number => bindings.get(name)?.node?.field.segments.length ?? 0;
    const hasRoom = (name: string): boolean =>
      depthOf(name) > 0 && !Number.isInteger(Math.log2(depthOf(name) - depthOf("self") + 1));
    return names(range).some((name) => hasRoom(name) && body.flatMap(names).includes(name));
  }

  /** What the variables of a loop over `items` can hold. */
  #variablesOf(items: Bounds, count: number): Bounds[] {
    const item = this.#itemOf(items);
    // The API server can give a map's key the bounds of its value, by the bug that `#losesTrack` describes.
    const key = item.size > KEY_BYTES ? { ...item, node: undefined } : { size: KEY_BYTES };
    if (count === 2) return [items.node?.schema.type === "array" ? SMALL : key, item];
    return [items.node && valuesNode(items.node) ? key : item];
  }

  #loop({ name, args: [range, ...body], declares }: Cel, bindings: Bindings): Bounds {
    const known = this.#visit(range as Cel, bindings);
    const items = this.#losesTrack(range as Cel, body, bindings) ? UNKNOWN : known;
    const variables = this.#variablesOf(items, declares.length);
    const inner = new Map([
      ...bindings,
      ...declares.map((one, at) => [one, variables[at] as Bounds] as const),
    ]);
    const parts = body.map((part) => this.#costOf(part, inner));
    const [isTest, isOptional] = [/^(all|exists)/.test(name), name.startsWith("opt")];
    this.#cost +=
      32 + (isOptional ? 1 : this.#use(items)) * parts.reduce((sum, [cost]) => sum + cost, isTest ? 4 : 16);
    if (isTest || isOptional) return isTest ? SMALL : UNKNOWN;
    const result = (name === "filter" ? variables[0] : parts.at(-1)?.[1]) ?? UNKNOWN;
    return {
      ...items,
      node: undefined,
      item: name === "map" || result.size <= 1 ? { ...result, node: undefined } : UNKNOWN,
    };
  }

  #operator(symbol: string, args: readonly Bounds[]): Bounds {
    const [a = SMALL, b = SMALL, c = SMALL] = args;
    if (symbol === "?") {
      const item = [b, c].every((one) => this.#itemOf(one).size <= 1) ? SMALL : UNKNOWN;
      return { ...(b.size > c.size ? b : c), node: undefined, item };
    }
    if (symbol === "+" && args.some(({ size }) => size > 1)) {
      const size = args.reduce((sum, one) => sum + this.#use(one), 0);
      this.#cost += Math.ceil(size / 10) * args.length;
      return { size };
    }
    if (symbol === "in" && !(b.node && valuesNode(b.node))) this.#cost += this.#use(b);
    if (/^([=!<>]=|[<>])$/.test(symbol)) this.#cost += this.#scan(a.size < b.size ? a : b);
    return SMALL;
  }

  #workOf(name: string, args: readonly Bounds[]): number {
    const [target = SMALL, argument = SMALL] = args;
    if (CHEAP.has(name) || LOSING_SIZE.has(name) || name === "dyn") return 0;
    if (name === "matches" || name === "find") return this.#scan(target) * Math.ceil(argument.size / 4);
    if (name === "contains") return this.#scan(target) * this.#scan(argument);
    if (PARSING.has(name)) return 8 + this.#scan(args.at(-1) ?? SMALL);
    if (KEEPING_SIZE.has(name) || name === "replace") return 2 * this.#scan(target);
    if (!SEARCHING.has(name)) return args.reduce((product, one) => product * (this.#use(one) + 1), 1);
    return (
      this.#use(target) *
      (1 + this.#scan(target.node?.schema.type === "string" ? SMALL : this.#itemOf(target)))
    );
  }

  #function(name: string, args: readonly Bounds[]): Bounds {
    const [{ size, unbounded } = SMALL] = args;
    this.#cost += this.#workOf(name, args);
    if (name === "replace") return { size: size * (1 + (args[2] ?? UNKNOWN).size), unbounded };
    // The API server takes each character for four bytes.
    if (KEEPING_SIZE.has(name)) return { size: name === "bytes" ? 4 * size : size, unbounded };
    return [CHEAP, PARSING, SEARCHING].some((names) => names.has(name)) ||
      name === "matches" ||
      name === "contains"
      ? SMALL
      : UNKNOWN;
  }
}
