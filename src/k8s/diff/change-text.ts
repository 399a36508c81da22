import { isObject } from "../../base/json/values.js";
import { printable, showValue } from "../../base/text/printing.js";
import { counted } from "../../base/text/words.js";
import type { Change } from "./change.js";
import { UNAFFECTED } from "./difference.js";

const MAX_VALUE_LENGTH = 100;

/** `undefined` for a value that is too long for a line, unless its size is the point. */
function valueText(value: unknown): string | undefined {
  if (typeof value === "string" && value.length > 40)
    return `a string of ${counted([...value].length, "character")}`;
  if (Array.isArray(value) && value.length > 4) return `a list of ${counted(value.length, "item")}`;
  if (isObject(value) && Object.keys(value).length > 8)
    return `an object of ${counted(Object.keys(value).length, "member")}`;
  return JSON.stringify(value).length < MAX_VALUE_LENGTH ? showValue(value) : undefined;
}

function refusalText({ refused, field }: Change): string[] {
  if (refused === undefined) return [];
  const values = [refused.before, refused.value].filter((value) => value !== undefined).map(valueText);
  if (refused.field.segments.length === 0 || values.includes(undefined))
    return ["`crd diff --show-witnesses` shows what it refuses"];
  const place = refused.field.id === field?.id ? "" : ` as ${refused.field}`;
  return [`it refuses ${values.length > 1 ? "a change from " : ""}${values.join(" to ")}${place}`];
}

/** The CRD, the version and the field. */
export function subjectOf({ crd, version, field }: Change): string {
  return printable([crd, version, field && (`${field}` || "(root)")].filter(Boolean).join(" "));
}

/** A change as one line, without its severity. */
export function changeLine(change: Change): string {
  const { stored, message, id } = change;
  const isQuiet = stored === UNAFFECTED;
  const parts = [message, ...refusalText(change), ...(isQuiet ? [] : [`a stored object ${stored.text}`])];
  return `${subjectOf(change)}: ${printable(parts.join("; "))} [${id}]`;
}
