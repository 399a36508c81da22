import type { JsonPath } from "../../base/json/values.js";
import type { Document } from "./document.js";
import { hasPlainCharacters } from "./refused-forms.js";
import type { Span } from "./spans.js";

/** A string, with its colon if it is a key; a bracket; or another scalar. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|[^\s,[\]{}]+/g;

interface ValueStart {
  readonly offset: number;
  readonly members: Map<string | number, ValueStart> | undefined;
}

/** Where each value of valid JSON starts. */
function startsIn(json: string): ValueStart | undefined {
  const top = new Map<string | number, ValueStart>();
  const open = [top];
  let key: string | undefined;
  for (const { 0: token, 1: text, 2: colon, index: offset } of json.matchAll(TOKEN)) {
    if (colon !== undefined) {
      key = JSON.parse(text as string);
    } else if ("]}".includes(token)) {
      open.pop();
    } else {
      const siblings = open.at(-1) ?? top;
      const members = "[{".includes(token) ? new Map() : undefined;
      siblings.set(key ?? siblings.size, { offset, members });
      if (members !== undefined) open.push(members);
      key = undefined;
    }
  }
  return top.get(0);
}

/** JSON is YAML too, but `JSON.parse` is many times faster. Gives `undefined` for any other text. */
export function readJsonDocument(text: string, { start, end }: Span): Document | undefined {
  // A space replaces the byte-order mark, so that the offsets stay the same.
  const json = text.slice(start, end).replace(/^\ufeff/, " ");
  if (!/^\s*\{\s*"/.test(json)) return undefined;
  // kubectl uses its JSON parser only if the file starts with `{`.
  // Otherwise it reads JSON as YAML, where some characters have another meaning.
  if (start > 0 && !/^\s*\{/.test(text) && !hasPlainCharacters(json)) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return undefined;
  }

  let root: ValueStart | undefined;
  function offsetOf(path: JsonPath): number {
    root ??= startsIn(json);
    let found = root;
    for (const step of path) {
      const member = found?.members?.get(step);
      if (member === undefined) break;
      found = member;
    }
    return start + (found?.offset ?? 0);
  }
  return { value, offsetOf };
}
