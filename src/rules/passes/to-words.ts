// An expression as its author would write it, for messages and descriptions. Two expressions may have the same words.
// The names of claims' Leases are made from these words, so they must not change: test/stored holds them.
import { memoized } from "../../base/memoized.js";
import { isLoop, isOfContext } from "../tree/inspect.js";
import type { Index } from "../tree/lookup.js";
import {
  type CallNode,
  childrenOf,
  type Expression,
  type FieldNode,
  type LookupNode,
  type LoopNode,
  type Root,
} from "../tree/nodes.js";

function rootWords(root: Root): string {
  if (isLoop(root)) return root.isEach ? `${wordsOf(root.over)}[*]` : root.name;
  return isOfContext(root) ? root.owner : "";
}

function fieldWords({ root, steps }: FieldNode): string {
  return steps.reduce(
    (words, { type, name }) => (type === "key" ? `${words}[${name}]` : `${words}${words && "."}${name}`),
    rootWords(root),
  );
}

function callWords({ operator: { name, methodOf }, operands }: CallNode): string {
  const words = operands.map(wordsOf);
  return `${methodOf ? `${words.shift()}.` : ""}${name}(${words.join(", ")})`;
}

export function loopWords({ operator, collection, loop, body }: LoopNode): string {
  return `${wordsOf(collection)}.${operator.name}(${loop.name} => ${wordsOf(body)})`;
}

export function indexWords(index: Index): string {
  return index.flatMap(({ applies, values }) => [applies, ...values].map(wordsOf)).join(", ");
}

function lookupWords(node: LookupNode): string {
  const { kind, index } = node.lookup;
  const method = index === undefined ? "named" : node.by.length > 0 ? "withKey" : "all";
  const parts = [kind?.kind, ...(index ? [`by ${indexWords(index)}`] : []), ...childrenOf(node).map(wordsOf)];
  return `objects.${method}(${parts.join(", ")})`;
}

export const wordsOf: (node: Expression) => string = memoized((node): string => {
  switch (node.kind) {
    case "constant":
      return JSON.stringify(node.value);
    case "field":
      return fieldWords(node);
    case "key":
      return `key of ${rootWords(node.loop)}`;
    case "call":
      return node.spelling ?? node.operator.words?.(node) ?? callWords(node);
    case "loop":
      return node.operator.words?.(node) ?? loopWords(node);
    case "old":
      return `old(${wordsOf(node.operand)})`;
    case "lookup":
      return lookupWords(node);
  }
});
