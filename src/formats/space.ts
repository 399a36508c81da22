const SPACE = /\p{White_Space}/u;

/** Go's `strings.TrimSpace`. JavaScript's `trim` differs: it strips U+FEFF and keeps U+0085. */
export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (end > start && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
