import { isMap, isPair, isScalar, isSeq } from "yaml";
import { startOf } from "../manifests/values.js";
import type { Edit, NestEdit, SetEdit } from "./edit.js";
import { blockMember, flowText } from "./fragments.js";
import {
  type Collection,
  collectionAt,
  endOf,
  indexOfMember,
  lineEnd,
  lineStart,
  memberStart,
  SharedTextError,
  startWithProperties,
  valueNode,
} from "./members.js";

export interface Splice {
  readonly start: number;
  readonly end: number;
  /** With `\n` for line ends. */
  readonly text: string;
}

/** The text being edited, and whether its lists are indented below their keys. */
export interface Layout {
  readonly text: string;
  readonly indentSeq: boolean;
}

const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

const indented = (lines: string, indent: string): string => lines.replace(/\n(?=.)/g, `\n${indent}`);

const columnOf = (text: string, offset: number): string => " ".repeat(offset - lineStart(text, offset));

/** The member after which a new one goes. If the keys are sorted, as generators write them, they stay sorted. */
function memberBefore(collection: Collection, step: string | number): unknown {
  const keys = isMap(collection)
    ? collection.items.map(({ key }) => (isScalar(key) ? `${key.source}` : ""))
    : [];
  const isSorted = keys.every((key, at) => at === 0 || (keys[at - 1] as string) < key);
  return collection.items.at(isSorted ? keys.findLastIndex((key) => key < `${step}`) : -1);
}

function setInBlock(
  { text, indentSeq }: Layout,
  collection: Collection,
  index: number,
  edit: SetEdit,
): Splice {
  const indent = columnOf(text, memberStart(text, collection, 0));
  const member = blockMember(edit, indentSeq);
  if (index < 0) {
    const at = lineEnd(text, endOf(text, memberBefore(collection, edit.path.at(-1) ?? "")));
    return insertion(at, indented(`\n${member}`, indent));
  }
  const end = endOf(text, collection.items[index]);
  return { start: memberStart(text, collection, index), end, text: indented(member, indent) };
}

function setInFlow({ text }: Layout, collection: Collection, index: number, edit: SetEdit): Splice {
  const last = collection.items.length - 1;
  const lastStart = last < 0 ? startOf(collection) : memberStart(text, collection, last);
  const indent = text.slice(lineStart(text, lastStart), lastStart);
  const isSpread = last >= 0 && indent.trim() === "";
  const key = isMap(collection) ? `${flowText(edit.path.at(-1))}: ` : "";
  const member = key + (isSpread ? indented(flowText(edit.value, "  "), indent) : flowText(edit.value));
  if (index >= 0)
    return {
      start: memberStart(text, collection, index),
      end: endOf(text, collection.items[index]),
      text: member,
    };
  if (last < 0) return insertion(startOf(collection) + 1, member);
  return insertion(endOf(text, collection.items[last]), `,${isSpread ? `\n${indent}` : " "}${member}`);
}

function remove({ text }: Layout, collection: Collection, index: number): Splice {
  const { items, flow } = collection;
  const start = memberStart(text, collection, index);
  const end = endOf(text, items[index]);
  if (items.length === 1) {
    if (flow) return { start: startOf(collection) + 1, end: endOf(text, collection) - 1, text: "" };
    return { start, end, text: isMap(collection) ? "{}" : "  []" };
  }
  const sharesLine = flow || text.slice(lineStart(text, start), start).trim() !== "";
  if (sharesLine && index < items.length - 1)
    return { start, end: memberStart(text, collection, index + 1), text: "" };
  if (flow) return { start: endOf(text, items[index - 1]), end, text: "" };
  const from = lineStart(text, start);
  const to = lineEnd(text, end);
  const lineBreak = /^\r?\n?/.exec(text.slice(to, to + 2))?.[0] ?? "";
  return { start: from, end: to + lineBreak.length, text: "" };
}

function nest({ text }: Layout, member: unknown, { key, itemKey }: NestEdit): Splice[] {
  const list = valueNode(member);
  if (!isPair(member) || !isSeq(list)) throw new SharedTextError();
  const keyStart = startOf(member.key);
  const mark = /["']/.exec(text.charAt(keyStart))?.[0] ?? "";
  const renamed = { start: keyStart, end: endOf(text, member.key), text: mark + key + mark };
  const items = list.items.map((item): Splice => {
    const [start, end] = [startWithProperties(text, item), endOf(text, item)];
    const nested = `${mark}${itemKey}${mark}: ${text.slice(start, end).replace(/\r\n?/g, "\n")}`;
    return { start, end, text: list.flow ? `{${nested}}` : indented(nested, "  ") };
  });
  return [renamed, ...items];
}

/** The replacements of text that carry out one edit. All other text stays as it is. */
export function splicesFor(layout: Layout, root: unknown, edit: Edit): Splice[] {
  const collection = collectionAt(root, edit.path.slice(0, -1));
  const index = indexOfMember(collection, edit.path.at(-1) ?? "");
  if (edit.action === "set")
    return [(collection.flow ? setInFlow : setInBlock)(layout, collection, index, edit)];
  if (index < 0) throw new SharedTextError();
  if (edit.action === "remove") return [remove(layout, collection, index)];
  const displaced = indexOfMember(collection, edit.key);
  return [
    ...(displaced < 0 ? [] : [remove(layout, collection, displaced)]),
    ...nest(layout, collection.items[index], edit),
  ];
}

/**
 * Whether an edit adds to an empty `[]` or `{}`.
 * Such edits are made one at a time, since every member but the first needs a comma.
 */
export function isEmptyCollection(root: unknown, { path }: Edit): boolean {
  return collectionAt(root, path.slice(0, -1)).items.length === 0;
}
