const WORDS: ReadonlyMap<string, boolean | null> = new Map([
  ..."y Y yes Yes YES true True TRUE on On ON".split(" ").map((word) => [word, true] as const),
  ..."n N no No NO false False FALSE off Off OFF".split(" ").map((word) => [word, false] as const),
  ...["", "~", "null", "Null", "NULL"].map((word) => [word, null] as const),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const MAX_WORD_LENGTH = 5;
const MAX_NUMBER_LENGTH = 400;

export const NOT_IN_JSON: RegExp = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/** An unquoted scalar as kubectl's go-yaml reads it. An integer that a number would round is a bigint. */
export function resolvePlain(text: string): string | number | bigint | boolean | null {
  const word = text.length > MAX_WORD_LENGTH ? undefined : WORDS.get(text);
  if (word !== undefined) return word;
  if (!"-+.0123456789".includes(text[0] as string) || text.length > MAX_NUMBER_LENGTH) return text;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);

  const plain = text.startsWith(".") ? text : text.replaceAll("_", "");
  const [, sign, digits] = INTEGER.exec(plain) ?? [];
  if (digits !== undefined) {
    const integer = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  }
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : text;
}
