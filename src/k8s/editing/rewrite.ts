import { isDeepStrictEqual } from "node:util";
import { ManifestError } from "../manifests/manifest-error.js";
import { type EditableDocument, readEditableDocument } from "../manifests/read-document.js";
import { documentSpans } from "../manifests/spans.js";
import { type Edit, editedValue, removalsOf, withParents } from "./edit.js";
import { SharedTextError } from "./members.js";
import { isEmptyCollection, type Splice, splicesFor } from "./splices.js";

function spliced(text: string, splices: readonly Splice[], lineBreak: string): string {
  let result = "";
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, splice.start) + splice.text.replaceAll("\n", lineBreak);
    at = splice.end;
  }
  return result + text.slice(at);
}

const readWhole = (text: string): EditableDocument =>
  readEditableDocument(text, { start: 0, end: text.length });

function editedText(original: string, edits: readonly Edit[], lineBreak: string): string {
  const indentSeq = !/^( *)[^\s#-].*:\r?\n\1- /m.test(original);
  let text = original;
  let { node } = readWhole(text);
  // When two insertions are at the same offset, the deeper one must come first.
  const changes = edits
    .filter(({ action }) => action !== "remove")
    .sort((a, b) => b.path.length - a.path.length);
  const alone = changes.filter((edit) => isEmptyCollection(node, edit));
  const rounds = [
    changes.filter((edit) => !alone.includes(edit)),
    ...[...alone, ...removalsOf(edits)].map((edit) => [edit]),
  ];
  for (const [count, round] of rounds.entries()) {
    if (count > 0) ({ node } = readWhole(text));
    text = spliced(
      text,
      round.flatMap((edit) => splicesFor({ text, indentSeq }, node, edit)),
      lineBreak,
    );
  }
  return text;
}

/** The edited text is read back, so that a file is never changed into anything but what was meant. */
function verified(text: string, expected: unknown): string {
  try {
    if (isDeepStrictEqual(readWhole(text).value, expected)) return text;
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
  }
  throw new SharedTextError();
}

/** Applies to each document of a file the edits that `plan` gives for it. Throws a `ManifestError`. */
export function rewrite(text: string, plan: (document: EditableDocument) => readonly Edit[]): string {
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  let result = "";
  let at = 0;
  for (const span of documentSpans(text)) {
    const document = readEditableDocument(text, span);
    const edits = withParents(document.value, plan(document));
    if (edits.length === 0) continue;
    try {
      const edited = editedText(text.slice(span.start, span.end), edits, lineBreak);
      result += text.slice(at, span.start) + verified(edited, editedValue(document.value, edits));
      at = span.end;
    } catch (error) {
      if (!(error instanceof SharedTextError)) throw error;
      throw new ManifestError(document.offsetOf(edits[0]?.path ?? []), error.message);
    }
  }
  return result + text.slice(at);
}
