import { lazyRe2 } from "./re2.js";

export function isDate(text: string): boolean {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return false;
  // JavaScript takes the 30th of February for a day in March.
  return new Date(text).getUTCDate() === Number(text.slice(8));
}

/**
 * Looser than RFC 3339, like the API server: any character may start the fraction, any offset will do, and a
 * second T ends the text.
 */
export function isDateTime(text: string): boolean {
  const [date = "", time = ""] = text.toLowerCase().split("t", 2);
  return isDate(date) && /^([01]\d|2[0-3])(:[0-5]\d){2}([^\n]\d+)?(z|[-+]\d\d:\d\d)$/u.test(time);
}

const hasGoSyntax = lazyRe2(String.raw`^[-+]?(0|((\d+\.?\d*|\.\d+)([nuµμm]?s|m|h))+)$`);
const NANOSECONDS: Readonly<Record<string, number>> = { ns: 1, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 };
const MICROSECOND = 1e3;

function isGoDuration(text: string): boolean {
  if (!hasGoSyntax(text)) return false;
  let total = 0;
  for (const [, count, unit = ""] of text.matchAll(/([\d.]+)([^\d.]+)/g))
    total += Number(count) * (NANOSECONDS[unit] ?? MICROSECOND);
  return total <= 2 ** 63;
}

const UNIT = /^(([nuµm]?s|m|hr?|d|wk?)$|nano|micro|milli|sec|min|hour|day|week)/;

/** Go's syntax, or any text with a number and a unit somewhere in it, such as `3 days`. */
export function isDuration(text: string): boolean {
  const amounts = [...text.matchAll(/(?<!\d)(\d+)[ \t\n\f\r]*([A-Za-zµ]+)/g)];
  const hasUnit = amounts.some(([, , unit = ""]) => UNIT.test(unit.toLowerCase()));
  return (hasUnit && amounts.every(([, count]) => Number(count) <= 2 ** 63)) || isGoDuration(text);
}
