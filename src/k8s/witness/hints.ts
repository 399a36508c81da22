// What a schema's CEL rules and junctors mention. Values made of these are the ones most likely to pass or to fail them.

import { parsedCel } from "../../base/cel/parse.js";
import { unescapeProperty } from "../../base/cel/syntax.js";
import { type Cel, nodesOf } from "../../base/cel/tree.js";
import { isObject, type JsonObject, listAt, textAt } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { literalOf } from "../cel/literals.js";
import { branchesOf, CEL_RULES, JUNCTORS, listMapKeys, propertiesOf } from "../structural/keywords.js";
import type { SchemaNode } from "../structural/nodes.js";
import { BOUNDS } from "../structural/strictness.js";

/** A value, or a pattern for one. */
export interface Clue {
  /** The fields that it is compared with. With none, it may be about any field. */
  readonly about: readonly string[];
  readonly value?: unknown;
  readonly pattern?: string;
}

export interface Hints {
  /** The names of fields, at any depth. */
  readonly names: ReadonlySet<string>;
  readonly clues: readonly Clue[];
}

export const NO_HINTS: Hints = { names: new Set(), clues: [] };

export function combined(...all: readonly Hints[]): Hints {
  const some = all.filter(({ names, clues }) => names.size + clues.length > 0);
  if (some.length < 2) return some[0] ?? NO_HINTS;
  return {
    names: new Set(some.flatMap(({ names }) => [...names])),
    clues: some.flatMap(({ clues }) => clues),
  };
}

export const naming = (...names: readonly string[]): Hints => ({ names: new Set(names), clues: [] });

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

const PATTERN_OF: ReadonlyMap<string, (text: string) => string> = new Map([
  ["matches", (text: string) => text],
  ["find", (text: string) => text],
  ["contains", escaped],
  ["startsWith", (text: string) => `^${escaped(text)}`],
  ["endsWith", (text: string) => `${escaped(text)}$`],
]);

const namesIn = (tree: Cel): string[] =>
  [...nodesOf(tree)].flatMap(({ form, name }) =>
    form === "select" ? unescapeProperty(name.replace(/^\.\??/, "")) : [],
  );

/** A literal is about the fields in the comparison or the call that it is part of. */
function cluesIn(tree: Cel): Clue[] {
  const isLogic = tree.form === "operator" && ["&&", "||", "!", "?"].includes(tree.name);
  if (isLogic || tree.form === "loop") return tree.args.flatMap(cluesIn);
  const about = namesIn(tree);
  return [...nodesOf(tree)].flatMap((node): Clue[] => {
    const [value, argument] = [literalOf(node), node.args[1] && literalOf(node.args[1])];
    const pattern = typeof argument === "string" ? PATTERN_OF.get(node.name)?.(argument) : undefined;
    if (pattern !== undefined) return [{ about, pattern }];
    return value === undefined ? [] : [{ about, value }];
  });
}

function ruleHints(entry: unknown): Hints {
  const tree = parsedCel(textAt(entry, ["rule"]));
  return tree ? { names: new Set(namesIn(tree)), clues: cluesIn(tree) } : NO_HINTS;
}

/** Everything in a junctor's branch, or in a few keywords of the schema of the field `about`. */
export function keywordHints(schema: JsonObject, about: readonly string[] = []): Hints {
  const values = [
    ...listAt(schema, ["enum"]),
    ...[...BOUNDS.flat(), "multipleOf"].map((key) => schema[key] ?? []),
  ];
  const clues: Clue[] = values.flat().map((value) => ({ about, value }));
  if (typeof schema.pattern === "string") clues.push({ about, pattern: schema.pattern });
  return combined(
    { names: new Set(listAt(schema, ["required"]) as string[]), clues },
    ...Object.entries(propertiesOf(schema)).map(([name, one]) =>
      combined(naming(name), keywordHints(one as JsonObject, [name])),
    ),
    isObject(schema.items) ? keywordHints(schema.items, about) : NO_HINTS,
    relationHints(schema, about),
  );
}

function relationHints(schema: JsonObject, about: readonly string[]): Hints {
  return combined(
    ...listAt(schema, [CEL_RULES]).map(ruleHints),
    ...JUNCTORS.flatMap((junctor) => branchesOf(schema, junctor)).map((branch) =>
      keywordHints(branch, about),
    ),
    naming(...(listMapKeys(schema) ?? [])),
  );
}

/** The hints of the keywords that relate the values inside a schema to each other. */
export const hintsOf: (schema: JsonObject) => Hints = memoized((schema) => relationHints(schema, []));

/** The items of a list and the values of a map go by its name. */
export function ownName({ field }: SchemaNode): string {
  return field.segments.findLast((segment) => "name" in segment)?.name ?? "";
}

export function cluesFor(node: SchemaNode, { clues }: Hints): Clue[] {
  const name = ownName(node);
  return clues.filter(({ about }) => about.length === 0 || about.includes(name));
}
