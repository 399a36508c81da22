import type { Edit } from "../editing/edit.js";
import { flowText } from "../editing/fragments.js";
import type { JsonPath } from "../formats/json.js";
import type { EditableDocument } from "../manifests/read-document.js";
import { shorten } from "../text/printing.js";

export interface Note {
  readonly outcome: "kept" | "overridden" | "dropped" | "review";
  /** The CRD, the version and the field. */
  readonly place: string;
  readonly text: string;
}

/** One value in the three CRDs. `undefined` is absent; there is no `base` in a two-way merge. */
export interface Trio {
  readonly existing: unknown;
  readonly generated: unknown;
  readonly base: unknown;
  readonly existingPath: JsonPath;
  readonly generatedPath: JsonPath;
}

export function brief(value: unknown): string {
  return value === undefined ? "nothing" : shorten(flowText(value), 100);
}

/** What a merge decided: the edits to the generated CRD, and the report. */
export class MergeLog {
  readonly edits: Edit[] = [];
  readonly notes: Note[] = [];
  readonly isThreeWay: boolean;
  readonly #existing: EditableDocument;

  constructor(existing: EditableDocument, isThreeWay: boolean) {
    this.#existing = existing;
    this.isThreeWay = isThreeWay;
  }

  note(outcome: Note["outcome"], place: string, text: string): void {
    this.notes.push({ outcome, place, text });
  }

  /** Makes the generated CRD say what the existing one says, be that a value or its absence. */
  carry({ existing, existingPath, generatedPath: path }: Omit<Trio, "generated" | "base">): void {
    const from = { document: this.#existing, path: existingPath };
    this.edits.push(
      existing === undefined ? { action: "remove", path } : { action: "set", path, value: existing, from },
    );
  }

  set(path: JsonPath, value: unknown): void {
    this.edits.push({ action: "set", path, value });
  }
}
