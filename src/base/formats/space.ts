const SPACE = /\p{White_Space}/u;

function isSpaceAt(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  // Nearly all text is visible ASCII, so the slower pattern is skipped for that.
  return (code <= 0x20 || code >= 0x7f) && SPACE.test(text.charAt(at));
}

/** Go's `strings.TrimSpace`. JavaScript's `trim` differs: it strips U+FEFF and keeps U+0085. */
export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isSpaceAt(text, start)) start++;
  while (end > start && isSpaceAt(text, end - 1)) end--;
  return text.slice(start, end);
}
