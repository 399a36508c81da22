import { isMap, isSeq, type Node } from "yaml";
import type { JsonObject } from "../formats/json.js";
import type { Document } from "./document.js";
import { readJsonDocument } from "./json-document.js";
import { parseSpan } from "./parse.js";
import type { Span } from "./spans.js";
import { startOf, ValueReader } from "./values.js";

export interface EditableDocument extends Document {
  readonly node: Node | null;
}

function documentOf(reader: ValueReader, value: unknown, start: number): Document {
  return { value, offsetOf: (path) => reader.offsetOf(value, path) ?? start };
}

function readYamlDocument(text: string, span: Span): Document {
  const reader = new ValueReader(false);
  const items: unknown[] = [];
  const node = parseSpan(text, span, (nodes) => reader.append(items, nodes));
  const rest = items.length > 0 && isMap(node) ? node.get("items", true) : undefined;
  const last = isSeq(rest) ? rest.items.splice(0) : undefined;
  const value = reader.read(node);
  if (last !== undefined) (value as JsonObject).items = reader.append(items, last);
  return documentOf(reader, value, startOf(node));
}

/** Reads a document to judge it. Throws a `ManifestError`. */
export function readDocument(text: string, span: Span): Document {
  return readJsonDocument(text, span) ?? readYamlDocument(text, span);
}

/** Reads a document to change it: the syntax tree stays, and big integers keep their digits. */
export function readEditableDocument(text: string, span: Span): EditableDocument {
  const reader = new ValueReader(true);
  const node = parseSpan(text, span);
  return { ...documentOf(reader, reader.read(node), startOf(node)), node };
}
