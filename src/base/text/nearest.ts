/** The number of letters to add, drop, change or swap. */
function distance(a: string, b: string): number {
  let [older, above] = [[] as number[], Array.from({ length: b.length + 1 }, (_, at) => at)];
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swapped = a[i] === b[j - 1] && a[i - 1] === b[j] ? older[j - 1] : undefined;
      const others = [above[j + 1], row[j], swapped].map((cost) => (cost ?? Number.POSITIVE_INFINITY) + 1);
      row.push(Math.min((above[j] as number) + Number(a[i] !== b[j]), ...others));
    }
    [older, above] = [above, row];
  }
  return above[b.length] as number;
}

/** The word of which `text` is most likely a misspelling, if there is one. The letter case does not count. */
export function nearest(text: string, words: Iterable<string>): string | undefined {
  let [best, least] = [undefined as string | undefined, text.length < 6 ? 2 : 3];
  for (const word of words) {
    const steps =
      Math.abs(word.length - text.length) < least ? distance(text.toLowerCase(), word.toLowerCase()) : least;
    if (steps < least) [best, least] = [word, steps];
  }
  return best;
}
