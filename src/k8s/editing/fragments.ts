import {
  Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  type Node,
  Pair,
  stringify,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { isObject } from "../../base/json/values.js";
import { escapeControls, withEscapes, YAML_STYLE } from "../manifests/print.js";
import type { SetEdit } from "./edit.js";
import { findCollection, indexOfMember } from "./members.js";

/**
 * Prints a value as JSON, which is YAML's flow style too. With the indent `unit`, each member gets a line.
 * Big integers keep their digits.
 */
export function flowText(value: unknown, unit?: string): string {
  if (typeof value === "bigint") return `${value}`;
  if (!Array.isArray(value) && !isObject(value)) return escapeControls(JSON.stringify(value));
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = Object.entries(value).map(
    ([key, member]) => (Array.isArray(value) ? "" : `${flowText(key)}: `) + flowText(member, unit),
  );
  if (unit === undefined || members.length === 0) return `${open}${members.join(", ")}${close}`;
  return `${open}\n${members.join(",\n").replace(/^/gm, unit)}\n${close}`;
}

function standsAlone(node: Node): boolean {
  let isShared = false;
  visit(node, {
    Node(_, inner) {
      isShared ||= isAlias(inner) || inner.anchor !== undefined;
    },
  });
  return !isShared;
}

/** Copies a member's YAML nodes, with their comments and quoting, into a collection of its own. */
function writtenMember({ from }: SetEdit): Node | undefined {
  const parent = from && findCollection(from.document.node, from.path.slice(0, -1));
  if (from === undefined || parent === undefined || parent.flow) return undefined;
  const index = indexOfMember(parent, from.path.at(-1) ?? "");
  const member = parent.items[index];
  if (!isPair(member) && !isNode(member)) return undefined;

  const holder = isMap(parent) ? new YAMLMap() : new YAMLSeq();
  const copy = member.clone() as Pair & Node;
  holder.items.push(copy);
  const first = (copy instanceof Pair ? copy.key : copy) as Node;
  first.spaceBefore = false;
  // The parser attaches a comment above the first member to the collection, not to that member.
  if (index === 0) first.commentBefore ??= parent.commentBefore ?? null;
  return standsAlone(holder) ? holder : undefined;
}

/** `key: value` or `- value`, unindented and with no final line end. */
export function blockMember(edit: SetEdit, indentSeq: boolean): string {
  const written = writtenMember(edit);
  const step = edit.path.at(-1) ?? "";
  if (written === undefined) {
    const alone = typeof step === "number" ? [edit.value] : { [step]: edit.value };
    return stringify(alone, { ...YAML_STYLE, indentSeq }).replace(/\n$/, "");
  }
  const document = new Document(null, { schema: "failsafe", customTags: withEscapes });
  document.contents = written;
  const text = document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false });
  // Strings are escaped already, so this affects only comments.
  return escapeControls(text).replace(/\n$/, "");
}
