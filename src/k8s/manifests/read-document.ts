import { isMap, isSeq, type Node } from "yaml";
import { type JsonObject, valueAt } from "../../base/json/values.js";
import type { Document } from "./document.js";
import { readJsonDocument } from "./json-document.js";
import { ManifestError } from "./manifest-error.js";
import { parseSpan } from "./parse.js";
import { placeholderHint } from "./placeholders.js";
import { readPlainDocument } from "./plain-yaml.js";
import type { Span } from "./spans.js";
import { startOf, ValueReader } from "./values.js";

export interface EditableDocument extends Document {
  readonly node: Node | null;
}

function documentOf(reader: ValueReader, value: unknown, start: number): Document {
  return {
    value,
    offsetOf: (path) => reader.offsetOf(value, path) ?? start,
    hiddenKindAt: reader.replacedKindOf(value),
  };
}

function readWhole(text: string, span: Span, keepsBigIntegers: boolean): EditableDocument {
  const reader = new ValueReader(keepsBigIntegers);
  const node = parseSpan(text, span, { isJson: readJsonDocument(text, span) !== undefined });
  return { ...documentOf(reader, reader.read(node), startOf(node)), node };
}

function readYamlDocument(text: string, span: Span): Document {
  const reader = new ValueReader(false);
  const items: unknown[] = [];
  const node = parseSpan(text, span, { onListItems: (nodes) => reader.append(items, nodes) });
  const rest = items.length > 0 && isMap(node) ? node.get("items", true) : undefined;
  const last = isSeq(rest) ? rest.items.splice(0) : undefined;
  const value = reader.read(node);
  if (items.length > 0) {
    const left = valueAt(value, ["items"]);
    // A later key has replaced the list whose items were taken out.
    if (last === undefined || !Array.isArray(left) || left.length > 0) return readWhole(text, span, false);
    (value as JsonObject).items = reader.append(items, last);
  }
  return documentOf(reader, value, startOf(node));
}

/**
 * Adds to a parse error the placeholder that probably caused it, preferring one on the error's own line.
 * The parser's message on a template says little.
 */
function withHint<T>(text: string, { start, end }: Span, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    const offset = Math.min(Math.max(error.offset, start), end);
    const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1, end).split("\n", 1);
    const [directive = ""] = /^[ \t]*\{[{%].*/m.exec(text.slice(start, end)) ?? [];
    throw new ManifestError(offset, error.message + (placeholderHint(line) || placeholderHint(directive)));
  }
}

/** Reads a document to judge it. Throws a `ManifestError`. */
export function readDocument(text: string, span: Span): Document {
  return (
    readJsonDocument(text, span) ??
    readPlainDocument(text, span) ??
    withHint(text, span, () => readYamlDocument(text, span))
  );
}

/** Reads a document to change it: the syntax tree stays, and big integers keep their digits. */
export function readEditableDocument(text: string, span: Span): EditableDocument {
  return withHint(text, span, () => readWhole(text, span, true));
}
