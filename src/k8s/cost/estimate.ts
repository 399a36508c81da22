// The cost of one run of a CEL expression. With the API server's measure, it is the API server's own estimate.
// The order in which sizes are looked up is the API server's too, since a trail can be overwritten meanwhile.
import { OPTIONAL_ITEM } from "../../base/cel/parse.js";
import { escapeProperty, unescapeProperty } from "../../base/cel/syntax.js";
import type { Cel } from "../../base/cel/tree.js";
import { literalOf } from "../cel/literals.js";
import { type Charge, largerItem, type Operand, PRICES } from "./functions.js";
import { extended, type Measure, type Trail } from "./measure.js";
import {
  type CelType,
  DYN,
  FREE,
  fieldOf,
  isScalar,
  itemOf,
  joined,
  listOf,
  OTHER,
  optionalOf,
  SCALAR,
  STRING,
} from "./types.js";

interface Term extends Omit<Charge, "size"> {
  readonly trail?: Trail | undefined;
  /** Once it has been looked up, it stays. */
  size?: number | undefined;
}

type Variables = ReadonlyMap<string, Pick<Term, "type" | "trail">>;

/** What each macro costs besides its range and its body: once, and for each item. */
const MACROS: readonly (readonly [name: RegExp, once: number, each: number])[] = [
  [/^all$/, 1, 3],
  [/^exists$/, 1, 4],
  [/^exists/, 2, 2],
  [/^transformMap$/, 31, 3],
  [/^transformMapEntry$/, 31, 2],
  [/^filter$/, 11, 13],
  [/./, 11, 12],
];

const costOf = (terms: readonly Term[]): number => terms.reduce((sum, { cost }) => sum + cost, 0);
const stepsOf = ({ trail }: Term): string[] => trail?.steps.slice(0, trail.length) ?? [];
const contentOf = (type: CelType): CelType => (type.kind === "optional" ? itemOf(type) : type);

function literalTerm(tree: Cel): Term {
  const value = literalOf(tree);
  if (typeof value === "string") return { cost: 0, type: STRING, size: [...value].length };
  if (/^b/i.test(tree.name)) return { cost: 0, type: { kind: "bytes" }, size: tree.name.length - 3 };
  return { cost: 0, type: value === undefined ? OTHER : SCALAR, size: 1 };
}

class Estimator {
  readonly #measure: Measure;

  constructor(measure: Measure) {
    this.#measure = measure;
  }

  visit(tree: Cel, variables: Variables): Term {
    const { form, name, args } = tree;
    if (form === "literal" || literalOf(tree) !== undefined) return literalTerm(tree);
    switch (form) {
      case "global":
        return { cost: 1, ...(variables.get(name) ?? { type: OTHER, trail: extended(undefined, name) }) };
      case "select":
        return this.#select(this.visit(args[0] as Cel, variables), name);
      case "list":
      case "map":
        return this.#collection(tree, variables);
      case "loop":
        return name.startsWith("opt") ? this.#optionalMacro(tree, variables) : this.#loop(tree, variables);
      case "method":
        return this.#method(tree, variables);
      default:
        return this.#call(name, args, variables);
    }
  }

  #sizeOf(term: Term): number {
    term.size ??= this.#measure.sizeOf(term.type, stepsOf(term));
    return term.size ?? (isScalar(term.type) ? 1 : this.#measure.unknown);
  }

  #operand(tree: Cel, variables: Variables): Term & Operand {
    const term = this.visit(tree, variables);
    const [size, steps] = [this.#sizeOf(term), stepsOf(term)];
    const ofItems = this.#measure.sizeOf(itemOf(term.type), steps.length > 0 ? [...steps, "@items"] : []);
    const schemaItemSize = ofItems ?? this.#measure.unknown;
    return { ...term, size, schemaItemSize, itemSize: term.itemSize, literal: literalOf(tree) };
  }

  #select({ cost, type, trail }: Term, selector: string): Term {
    const written = selector.replace(/^\.\??/, "");
    const [name, holder] = [unescapeProperty(written), contentOf(type)];
    const field = holder.item ?? fieldOf(holder, name, escapeProperty(name) ?? "") ?? DYN;
    if (selector.startsWith(".?")) return { cost: cost + 1, type: optionalOf(field) };
    // A name such as `google.protobuf.Duration` is one identifier.
    if (type === OTHER) return { cost, type, trail };
    return {
      cost: cost + Number(type.kind === "object" || type.kind === "map"),
      type: type.kind === "optional" ? optionalOf(field) : field,
      trail: extended(trail, written),
    };
  }

  #collection({ form, args }: Cel, variables: Variables): Term {
    const members = args.map((arg) => {
      const isOptional = arg.form === "operator" && arg.name === OPTIONAL_ITEM;
      const member = this.#operand(isOptional ? (arg.args[0] as Cel) : arg, variables);
      return isOptional ? { ...member, type: contentOf(member.type) } : member;
    });
    const values = members.filter((_, at) => form === "list" || at % 2 === 1);
    return {
      cost: costOf(members) + (form === "list" ? 10 : 30),
      type: { kind: form as "list" | "map", item: values.map(({ type }) => type).reduce(joined, FREE) },
      size: values.length,
      itemSize: values.reduce((most, { size }) => Math.max(most, size), 0),
    };
  }

  #method({ name, args }: Cel, variables: Variables): Term {
    const [target, ...rest] = args as [Cel, ...Cel[]];
    const qualified = `${target.name}.${name}`;
    if (target.form === "global" && !variables.has(target.name))
      return this.#call(qualified, rest, variables);
    const operands = rest.map((arg) => this.#operand(arg, variables));
    return charged(`.${name}`, [this.#operand(target, variables), ...operands]);
  }

  #call(name: string, args: readonly Cel[], variables: Variables): Term {
    if (name === "has") return { cost: this.visit(args[0]?.args[0] as Cel, variables).cost, type: SCALAR };
    const operands = args.map((arg) => this.#operand(arg, variables));
    const [first, second, third] = operands as [Term & Operand, Term & Operand, Term & Operand];
    if (name.startsWith("[")) return this.#index(first, second, name === "[?");
    if (name !== "?") return charged(name, operands);
    return {
      cost: first.cost + Math.max(second.cost, third.cost),
      type: joined(second.type, third.type),
      size: Math.max(second.size, third.size),
      itemSize: largerItem(second, third),
    };
  }

  #index(container: Term, key: Term, isOptional: boolean): Term {
    const [cost, type] = [1 + container.cost + key.cost, itemOf(contentOf(container.type))];
    if (isOptional || container.type.kind === "optional") return { cost, type: optionalOf(type) };
    const term = { cost, type, trail: extended(container.trail, "@items"), size: container.itemSize };
    this.#sizeOf(term);
    return term;
  }

  #optionalMacro({ name, args: [target, body], declares: [variable = ""] }: Cel, variables: Variables): Term {
    const { cost, type } = this.visit(target as Cel, variables);
    const result = this.visit(body as Cel, new Map([...variables, [variable, { type: itemOf(type) }]]));
    const isWrapped = name === "optMap";
    return {
      cost: 2 * cost + 12 + Number(isWrapped) + result.cost,
      type: isWrapped ? optionalOf(result.type) : result.type,
    };
  }

  #loop({ name, args: [over, ...body], declares }: Cel, variables: Variables): Term {
    const range = this.visit(over as Cel, variables);
    const isList = range.type.kind === "list";
    const key = [
      isList ? "@indices" : "@keys",
      isList ? SCALAR : range.type.kind === "map" ? STRING : DYN,
    ] as const;
    const item = ["@items", itemOf(range.type)] as const;
    const inner = new Map(variables);
    for (const [at, [step, type]] of (declares.length > 1 ? [key, item] : [isList ? item : key]).entries())
      inner.set(declares[at] as string, { type, trail: extended(range.trail, step) });

    const parts = body.map((part) => this.#operand(part, inner));
    const [, once, each] = MACROS.find(([names]) => names.test(name)) as (typeof MACROS)[number];
    const kept = name === "filter" ? { cost: 0, ...inner.get(declares[0] as string) } : parts.at(-1);
    const itemSize = this.#sizeOf(kept as Term);
    const size = this.#sizeOf(range);
    const cost = range.cost + once + size * (each + costOf(parts));
    const { type } = kept as Term;
    if (/^(all|exists)/.test(name)) return { cost, type: SCALAR, size: 1 };
    if (!name.startsWith("transformMap")) return { cost, type: listOf(type), size, itemSize };
    return { cost, type: name === "transformMap" ? { kind: "map", item: type } : type, size };
  }
}

function charged(name: string, operands: readonly (Term & Operand)[]): Term {
  const charge = PRICES.get(name)?.(...(operands as [Term & Operand, Term & Operand, Term & Operand]));
  return { type: SCALAR, ...charge, cost: (charge?.cost ?? 1) + costOf(operands) };
}

/** `tree` is from `parseCel`. */
export function estimateCost(tree: Cel, self: CelType, isOldOptional: boolean, measure: Measure): number {
  const variables = new Map([
    ["self", { type: self, trail: extended(undefined, "self") }],
    ["oldSelf", { type: isOldOptional ? optionalOf(self) : self, trail: extended(undefined, "oldSelf") }],
  ]);
  return new Estimator(measure).visit(tree, variables).cost;
}
