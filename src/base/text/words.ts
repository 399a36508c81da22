/** `1 error`, `2 errors`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b and c`. */
export function listed(words: readonly string[], conjunction: "and" | "or"): string {
  return words.length < 2
    ? words.join("")
    : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** Quotes one argument of a command that a user may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w@./=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
