import { isDeepStrictEqual as isEqual } from "node:util";
import { type JsonPath, valueAt } from "../../base/json/values.js";
import type { Edit } from "../../k8s/editing/edit.js";
import { flowText } from "../../k8s/editing/fragments.js";
import type { EditableDocument } from "../../k8s/manifests/read-document.js";

export interface Note {
  readonly outcome: "kept" | "overridden" | "dropped" | "review";
  /** The CRD, the version and the field. */
  readonly place: string;
  readonly text: string;
  /** A `loss` fails a strict check. A `refusal`, which is an API server's, fails any run. */
  readonly harm: "none" | "loss" | "refusal";
}

/** One value in the three CRDs. `undefined` is absent; there is no `base` in a two-way merge. */
export interface Trio {
  readonly existing: unknown;
  readonly generated: unknown;
  readonly base: unknown;
  readonly existingPath: JsonPath;
  readonly generatedPath: JsonPath;
}

export function shown(value: unknown): string {
  return value === undefined ? "nothing" : flowText(value);
}

/** What a merge decided: the edits to the generated CRD, and the report. */
export class MergeLog {
  readonly edits: Edit[] = [];
  readonly notes: Note[] = [];
  readonly isThreeWay: boolean;
  /** Descriptions and their kin that the generated CRD words differently. */
  reworded = 0;
  readonly #existing: EditableDocument;

  constructor(existing: EditableDocument, isThreeWay: boolean) {
    this.#existing = existing;
    this.isThreeWay = isThreeWay;
  }

  note(
    outcome: Note["outcome"],
    place: string,
    text: string,
    harm: Note["harm"] = outcome === "kept" ? "none" : "loss",
  ): void {
    this.notes.push({ outcome, place, text, harm });
  }

  /** Makes the generated CRD say what the existing one says, be that a value or its absence. */
  carry({ existing, existingPath, generatedPath: path }: Omit<Trio, "generated" | "base">): void {
    // The author's text serves only for a value that comes along whole.
    const isWhole = isEqual(existing, valueAt(this.#existing.value, existingPath));
    const from = isWhole ? { document: this.#existing, path: existingPath } : undefined;
    this.edits.push(
      existing === undefined ? { action: "remove", path } : { action: "set", path, value: existing, from },
    );
  }

  set(path: JsonPath, value: unknown): void {
    this.edits.push({ action: "set", path, value });
  }
}
