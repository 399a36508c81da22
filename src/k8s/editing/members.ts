import { isCollection, isMap, isPair, isScalar, type Node, type YAMLMap, type YAMLSeq } from "yaml";
import type { JsonPath } from "../../base/json/values.js";
import { startOf } from "../manifests/values.js";

export type Collection = YAMLMap | YAMLSeq;

export class SharedTextError extends Error {
  constructor() {
    super("the change would reach through an anchor, an alias or a repeated key; write that part out first");
  }
}

export function indexOfMember(collection: Collection, step: string | number): number {
  if (!isMap(collection)) return Number(step) < collection.items.length ? Number(step) : -1;
  return collection.items.findLastIndex(({ key }) => isScalar(key) && key.source === step);
}

export function valueNode(member: unknown): unknown {
  return isPair(member) ? member.value : member;
}

/** Returns `undefined` if the path leads through an alias or a merge key. */
export function findCollection(root: unknown, path: JsonPath): Collection | undefined {
  let node = root;
  for (const step of path)
    node = isCollection(node) ? valueNode(node.items[indexOfMember(node, step)]) : undefined;
  return isCollection(node) ? node : undefined;
}

export function collectionAt(root: unknown, path: JsonPath): Collection {
  const collection = findCollection(root, path);
  if (collection === undefined) throw new SharedTextError();
  return collection;
}

/** Where a node's own text ends: before any comment, blank line or line end. */
export function endOf(text: string, node: unknown): number {
  if (isPair(node)) return endOf(text, node.value ?? node.key);
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  let end = (node as Node).range?.[1] ?? 0;
  while (/[ \t\r\n]/.test(text.charAt(end - 1))) end--;
  return end;
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !"\r\n\ufeff".includes(text.charAt(start - 1))) start--;
  return start;
}

export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && !"\r\n".includes(text.charAt(end))) end++;
  return end;
}

/** Where a node starts, with its anchor and tag. */
export function startWithProperties(text: string, node: unknown): number {
  const start = startOf(node);
  const { anchor, tag } = node as Node;
  if (!anchor && !tag) return start;
  return start - (/([&!]\S*[ \t]+){1,2}$/.exec(text.slice(lineStart(text, start), start))?.[0].length ?? 0);
}

/** Where a member starts: at its key, or at its dash. */
export function memberStart(text: string, collection: Collection, index: number): number {
  const member = collection.items[index];
  if (isPair(member) || collection.flow)
    return startWithProperties(text, isPair(member) ? member.key : member);
  if (index === 0) return startOf(collection);
  const dash = /^[ \t]*-/gm;
  dash.lastIndex = endOf(text, collection.items[index - 1]);
  dash.test(text);
  return dash.lastIndex - 1;
}
