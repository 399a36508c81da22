const MAX_VALUE_LENGTH = 120;

const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs}/gu;
const SHORT_ESCAPES: ReadonlyMap<string, string> = new Map([
  ["\x07", "\\a"],
  ["\b", "\\b"],
  ["\f", "\\f"],
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
  ["\v", "\\v"],
]);

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [prefix, digits] = code < 0x80 ? ["\\x", 2] : code <= 0xffff ? ["\\u", 4] : ["\\U", 8];
  return SHORT_ESCAPES.get(character) ?? prefix + code.toString(16).padStart(digits, "0");
}

/** Escapes what is not printable, as Go does, so that the text is one line and cannot control a terminal. */
export function printable(text: string): string {
  return /^[ -~]*$/.test(text) ? text : text.replace(UNPRINTABLE, escapeCharacter);
}

export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  // Do not cut between the halves of a surrogate pair.
  return `${text.slice(0, maxLength - 3).replace(/[\ud800-\udbff]$/, "")}...`;
}

/** Quotes text as Go's `%q` does, after shortening it. */
export function quote(text: string, maxLength: number = MAX_VALUE_LENGTH): string {
  if (text.length <= maxLength && /^[\w ./:-]*$/.test(text)) return `"${text}"`;
  return `"${printable(shorten(text, maxLength).replace(/["\\]/g, "\\$&"))}"`;
}

/** Prints the start of a value as JSON. It stops after about `room` characters, so a deep or large value is cheap. */
function jsonStart(value: unknown, room: number): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, Math.max(room, 0)));
  if (typeof value !== "object" || value === null) return String(value);
  const isList = Array.isArray(value);
  let text = "";
  for (const [key, member] of isList ? value.entries() : Object.entries(value)) {
    if (text.length >= room) break;
    if (text !== "") text += ",";
    if (!isList) text += `${jsonStart(key, room)}:`;
    text += jsonStart(member, room - text.length - 1);
  }
  return isList ? `[${text}]` : `{${text}}`;
}

/** A value as Kubernetes shows it in an error: strings quoted, the rest as JSON. */
export function showValue(value: unknown, maxLength: number = MAX_VALUE_LENGTH): string {
  if (typeof value === "string") return quote(value, maxLength);
  return printable(shorten(jsonStart(value, maxLength), maxLength));
}

/**
 * Escapes what `JSON.stringify` leaves and could control a terminal: DEL, C1 controls, line separators and
 * bidi marks.
 */
export function terminalSafeJson(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function stackOf(thrown: unknown): string {
  return shorten((thrown instanceof Error && thrown.stack) || messageOf(thrown), 4096);
}

export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === "string" ? thrown : showValue(thrown);
}
