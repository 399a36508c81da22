import { isDeepStrictEqual as isEqual } from "node:util";
import { type JsonPath, valueAt } from "../../../base/json/values.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { flowText } from "../../../k8s/editing/fragments.js";
import type { EditableDocument } from "../../../k8s/manifests/read-document.js";

export interface Note {
  readonly outcome: "kept" | "overridden" | "dropped" | "review";
  /** The CRD, the version and the field. */
  readonly subject: string;
  readonly text: string;
  /**
   * A `loss` fails `--check --strict`.
   * A `refusal` means that an API server would refuse the CRD, and always fails the command.
   */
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
  /** How many descriptions, titles and the like the generated CRD words differently. */
  reworded = 0;
  readonly #existing: EditableDocument;

  constructor(existing: EditableDocument, isThreeWay: boolean) {
    this.#existing = existing;
    this.isThreeWay = isThreeWay;
  }

  note(
    outcome: Note["outcome"],
    subject: string,
    text: string,
    harm: Note["harm"] = outcome === "kept" ? "none" : "loss",
  ): void {
    this.notes.push({ outcome, subject, text, harm });
  }

  /** Copies a value from the existing CRD into the generated one, or removes it there if the existing one has none. */
  carry({ existing, existingPath, generatedPath: path }: Omit<Trio, "generated" | "base">): void {
    // The author's comments and quoting can be copied only if the value is copied whole.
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
