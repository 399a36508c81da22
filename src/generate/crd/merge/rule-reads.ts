// Finds the fields that a CEL rule reads, and compares each between the schema that the rule was written for
// and the new one.

import { parsedCel } from "../../../base/cel/parse.js";
import { unescapeProperty } from "../../../base/cel/syntax.js";
import type { Cel } from "../../../base/cel/tree.js";
import { jsonPathOf, type Path } from "../../../k8s/field/path.js";
import { isConverted, typeOf } from "../../../k8s/structural/keywords.js";
import {
  isResource,
  memberNode,
  propertyNode,
  type SchemaNode,
  valuesNode,
} from "../../../k8s/structural/nodes.js";
import { vanishedBelow } from "./vanished.js";

/** A field that an expression may stand for. */
interface Read {
  readonly before: SchemaNode | undefined;
  readonly now: SchemaNode;
  /** How many lists or maps the rule itself has built around the field, as in `[self.a]`. */
  readonly wraps: number;
  /** After `dyn`, the API server lets a rule name any field. */
  readonly isDynamic: boolean;
}

type Bindings = ReadonlyMap<string, readonly Read[]>;

/** Every resource has these, whatever its schema says. */
const RESOURCE_FIELDS: readonly string[] = ["apiVersion", "kind", "metadata"];
const RETURNING_AN_OPERAND: readonly string[] =
  "+ ? of ofNonZeroValue or orValue value unwrap unwrapOpt slice reverse distinct".split(" ");
const COLLECTING: readonly string[] = ["map", "transformList", "transformMap"];
const PATH_STEP = /\.([^.[]+)|\['((?:\\.|[^'\\])*)'\]/g;

const wrapped = (read: Read, by: number): Read => ({ ...read, wraps: read.wraps + by });

function outerType(node: SchemaNode): string {
  if (isConverted(node.schema)) return String(node.schema.format);
  return valuesNode(node) ? "map" : typeOf(node.schema);
}

function wholeType(node: SchemaNode): string {
  const member = memberNode(node);
  return member ? `${outerType(node)} ${wholeType(member)}` : outerType(node);
}

/** CEL does not see a field that has no type. */
const isHidden = (node: SchemaNode): boolean => wholeType(node).endsWith("any");

class Reader {
  readonly gone = new Set<string>();

  #use(reads: readonly Read[], typeSeen: (node: SchemaNode) => string): void {
    for (const { before, now } of reads)
      if (before && typeSeen(before) !== typeSeen(now)) this.gone.add(`${now.field}`);
  }

  #members(reads: readonly Read[]): Read[] {
    this.#use(reads, outerType);
    return reads.flatMap((read) => {
      if (read.wraps > 0) return wrapped(read, -1);
      const now = memberNode(read.now);
      return now ? { ...read, now, before: read.before && memberNode(read.before) } : [];
    });
  }

  #field(read: Read, name: string): Read[] {
    const [before, now] = [read.before && propertyNode(read.before, name), propertyNode(read.now, name)];
    if (read.wraps > 0 || (valuesNode(read.now) && !before)) return this.#members([read]);
    if (isResource(read.now) && RESOURCE_FIELDS.includes(name)) return [];
    if (now && !(before && isHidden(now) && !isHidden(before))) return [{ ...read, before, now }];
    const isClosed =
      !read.isDynamic && read.now.schema.type === "object" && !read.now.schema.additionalProperties;
    if (before || isClosed) this.gone.add(`${read.now.field.child(name)}`);
    else this.#use([read], outerType);
    return [];
  }

  /** Visits an expression whose value is used, so that its type must not have changed. */
  evaluate(tree: Cel, bindings: Bindings): void {
    this.#use(this.#visit(tree, bindings), wholeType);
  }

  #visit(tree: Cel, bindings: Bindings): readonly Read[] {
    const { form, name } = tree;
    if (form === "global") return bindings.get(name) ?? [];
    if (form === "loop") return this.#loop(tree, bindings);
    const args = tree.args.map((arg) => this.#visit(arg, bindings));
    const [first = [], ...rest] = args;
    if (form === "list" || form === "map") return args.flat().map((read) => wrapped(read, 1));
    if (form === "select")
      return first.flatMap((read) => this.#field(read, unescapeProperty(name.replace(/^\.\??/, ""))));
    if (form !== "index") return this.#function(name, args);
    this.#use(rest.flat(), wholeType);
    const key = /^["'](.*)["']$/.exec(tree.args[1]?.text ?? "")?.[1];
    return first.flatMap((read) =>
      key !== undefined && read.isDynamic ? this.#field(read, key) : this.#members([read]),
    );
  }

  #function(name: string, args: readonly (readonly Read[])[]): readonly Read[] {
    const reads = args.flat();
    if (name === "dyn") return reads.map((read) => ({ ...read, isDynamic: true }));
    if (name === "first" || name === "last") return this.#members(reads);
    if (name === "flatten") return this.#members(this.#members(reads)).map((read) => wrapped(read, 1));
    const comparesWithItself =
      ["==", "!="].includes(name) &&
      args.every(([one]) => one && one.now.field.id === reads[0]?.now.field.id);
    if (name === "has" || name === "hasValue" || comparesWithItself) return [];
    this.#use(reads, name === "size" ? outerType : wholeType);
    return RETURNING_AN_OPERAND.includes(name) ? reads : [];
  }

  #loop({ name, args: [range, ...body], declares }: Cel, bindings: Bindings): readonly Read[] {
    const container = this.#visit(range as Cel, bindings);
    const isOptional = name.startsWith("opt");
    // In a loop over a map, a single variable holds the keys and not the values.
    const hasValues = (read: Read): boolean => declares.length > 1 || read.wraps > 0 || !valuesNode(read.now);
    if (!isOptional) this.#use(container, outerType);
    const items = isOptional ? container : this.#members(container.filter(hasValues));
    const inner = new Map(bindings);
    for (const variable of declares) inner.set(variable, variable === declares.at(-1) ? items : []);
    const result = body.map((part) => this.#visit(part, inner));
    this.#use(result.flat(), wholeType);
    if (name === "filter" || name === "sortBy") return items.map((read) => wrapped(read, 1));
    return (result.at(-1) ?? []).map((read) => wrapped(read, Number(COLLECTING.includes(name))));
  }
}

/** The fields that an expression reads and that are gone, or whose type is no longer the one that it needs. */
export function vanishedReads(text: string, before: SchemaNode | undefined, now: SchemaNode): string[] {
  const tree = parsedCel(text);
  if (tree === undefined) {
    // The text cannot be parsed, so any mention of a field's name counts as a read.
    const words = text.split(/\W+/).map(unescapeProperty);
    return (before ? vanishedBelow(before, now) : [])
      .filter((field) => words.includes(String(jsonPathOf(field).at(-1))))
      .map(String);
  }
  const self = [{ before, now, wraps: 0, isDynamic: false }];
  const reader = new Reader();
  reader.evaluate(tree, new Map(Object.entries({ self, oldSelf: self })));
  return [...reader.gone];
}

/** Like `vanishedReads`, for a path such as `.a['b.c']`. Here only the field must exist, whatever its type. */
export function vanishedSteps(path: string, root: SchemaNode): string[] {
  let node: SchemaNode | undefined = root;
  for (const [, plain, quoted = ""] of path.matchAll(PATH_STEP)) {
    const name = plain ?? quoted.replace(/\\(.)/g, "$1");
    if (isResource(node) && RESOURCE_FIELDS.includes(name)) break;
    const field: Path = node.field.child(name);
    node = propertyNode(node, name) ?? valuesNode(node);
    if (node === undefined) return [`${field}`];
  }
  return [];
}
