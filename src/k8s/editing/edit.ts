import { isObject, type JsonPath, valueAt } from "../../base/json/values.js";
import type { EditableDocument } from "../manifests/read-document.js";

/** A change to one document. Paths are those of the document before any change. */
export type Edit = SetEdit | RemoveEdit | NestEdit;

/** Replaces a value, or adds it. An index past the end of a list appends. */
export interface SetEdit {
  readonly action: "set";
  readonly path: JsonPath;
  readonly value: unknown;
  /** Where the value was written, so that its comments and quoting come along. */
  readonly from?: { readonly document: EditableDocument; readonly path: JsonPath } | undefined;
}

export interface RemoveEdit {
  readonly action: "remove";
  readonly path: JsonPath;
}

/** Renames a list's key to `key`, replacing any member of that name, and turns each `item` into `{itemKey: item}`. */
export interface NestEdit {
  readonly action: "nest";
  readonly path: JsonPath;
  readonly key: string;
  readonly itemKey: string;
}

/** Returns the removals with later items first, so that one removal does not shift the index of the next. */
export function removalsOf(edits: readonly Edit[]): RemoveEdit[] {
  const lastIndex = ({ path }: Edit): number => Number(path.at(-1)) || 0;
  return edits
    .filter((edit) => edit.action === "remove")
    .sort((a, b) => b.path.length - a.path.length || lastIndex(b) - lastIndex(a));
}

function changeMember(container: unknown, step: string | number, edit: Edit): unknown {
  if (Array.isArray(container)) {
    return container.toSpliced(Number(step), 1, ...(edit.action === "set" ? [edit.value] : []));
  }
  const { [step]: old, ...rest } = isObject(container) ? container : {};
  if (edit.action === "remove") return rest;
  if (edit.action === "set") return { ...rest, [step]: edit.value };
  return { ...rest, [edit.key]: (old as unknown[]).map((item) => ({ [edit.itemKey]: item })) };
}

/**
 * Applies edits to a copy.
 * Each container on an edit's path is copied once, so that values shared through an alias do not change.
 */
export function editedValue(root: unknown, edits: readonly Edit[]): unknown {
  const copies = new Set<unknown>();
  function apply(value: unknown, [step = "", ...rest]: JsonPath, edit: Edit): unknown {
    if (rest.length === 0) return changeMember(value, step, edit);
    const copy = copies.has(value) ? value : Array.isArray(value) ? [...value] : { ...(value as object) };
    copies.add(copy);
    return Object.assign(copy as object, { [step]: apply(valueAt(value, [step]), rest, edit) });
  }
  const ordered = [...edits.filter(({ action }) => action !== "remove"), ...removalsOf(edits)];
  return ordered.reduce((value, edit) => apply(value, edit.path, edit), root);
}

/** Folds the edits whose parent does not exist into one edit that adds that parent. */
export function withParents(root: unknown, edits: readonly Edit[]): Edit[] {
  const added = new Map<string, SetEdit>();
  const direct = edits.filter((edit) => {
    const depth = edit.path.findIndex((_, at) => valueAt(root, edit.path.slice(0, at + 1)) === undefined) + 1;
    if (edit.action !== "set" || depth === 0 || depth === edit.path.length) return true;
    const path = edit.path.slice(0, depth);
    const below = { ...edit, path: edit.path.slice(depth) };
    const empty = typeof below.path[0] === "number" ? [] : {};
    const value = editedValue(added.get(JSON.stringify(path))?.value ?? empty, [below]);
    added.set(JSON.stringify(path), { action: "set", path, value });
    return false;
  });
  return [...direct, ...added.values()];
}

/** Joins two rounds of edits. One of the second round that changes what the first one set is folded into that. */
export function withinAdded(first: readonly Edit[], second: readonly Edit[]): Edit[] {
  const isInside = (edit: Edit, { action, path }: Edit): boolean =>
    action === "set" && path.length < edit.path.length && path.every((step, at) => step === edit.path[at]);
  const folded = first.map((outer) => {
    if (outer.action !== "set") return outer;
    const inner = second
      .filter((edit) => isInside(edit, outer))
      .map((edit) => ({ ...edit, path: edit.path.slice(outer.path.length) }));
    return { ...outer, value: editedValue(outer.value, withParents(outer.value, inner)) };
  });
  return [...folded, ...second.filter((edit) => !first.some((outer) => isInside(edit, outer)))];
}
