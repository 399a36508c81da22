export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The dashes come first, since a pattern that starts with a look behind is tried at every character. */
const SEPARATOR = /---(?<=(?:^|[\n\r])(\ufeff?)---)(?=\s|#|$)/g;
const JSON_START = /^\ufeff?\s*\{\s*"/;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;
const NEXT_OBJECT = /\s*\{/y;

/** JSON objects may simply follow each other, as `jq '.items[]'` prints them. */
function* jsonSpans(text: string, { start, end }: Span): Generator<Span> {
  const part = text.slice(start, end);
  let from = start;
  let depth = 0;
  for (const { 0: token, index } of JSON_START.test(part) ? part.matchAll(JSON_TOKEN) : []) {
    if (token === "{") depth++;
    if (token !== "}" || --depth > 0) continue;
    NEXT_OBJECT.lastIndex = index + 1;
    if (!NEXT_OBJECT.test(part)) continue;
    yield { start: from, end: start + index + 1 };
    from = start + index + 1;
  }
  yield { start: from, end };
}

/** Cuts a file into documents before parsing, as kubectl does. A broken one cannot swallow the next. */
export function* documentSpans(text: string): Generator<Span> {
  let start = 0;
  for (const { 0: separator, 1: mark = "", index } of text.matchAll(SEPARATOR)) {
    yield* jsonSpans(text, { start, end: index - mark.length });
    start = index + separator.length;
  }
  yield* jsonSpans(text, { start, end: text.length });
}
