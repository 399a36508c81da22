// What Kubernetes demands of names, labels and the like. Each test gives the reason for a refusal, if there is one.
import {
  DNS_1035_LABEL,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  hasFormat,
  isDnsSubdomain,
  type NameFormat,
} from "../../base/formats/dns-name.js";

export type NameTest = (text: string) => string | undefined;

const WORD: NameFormat = { maxLength: 63, pattern: /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/ };
const WORD_TEXT = 'at most 63 letters, digits, "-", "_" and ".", with a letter or a digit at each end';

const demanding =
  (format: NameFormat, what: string): NameTest =>
  (text) =>
    hasFormat(text, format) ? undefined : `must be ${what}`;

export const whyNotLabel: NameTest = demanding(
  DNS_LABEL,
  'a DNS label: at most 63 of a-z, 0-9 and "-", with no "-" at either end',
);
export const whyNot1035Label: NameTest = demanding(
  DNS_1035_LABEL,
  'a DNS-1035 label: at most 63 of a-z, 0-9 and "-", which starts with a letter and does not end with "-"',
);
export const whyNotSubdomain: NameTest = demanding(
  DNS_SUBDOMAIN,
  'a DNS subdomain: at most 253 of a-z, 0-9, "-" and ".", with a letter or a digit at each end of each part',
);

export const whyNotLabelValue: NameTest = (text) =>
  text === "" || hasFormat(text, WORD) ? undefined : `must be empty, or ${WORD_TEXT}`;

export const whyNotQualified: NameTest = (text) => {
  const slash = text.indexOf("/");
  const isValid =
    hasFormat(text.slice(slash + 1), WORD) && (slash < 0 || isDnsSubdomain(text.slice(0, slash)));
  return isValid ? undefined : `must be ${WORD_TEXT}; a DNS subdomain and "/" may stand before that`;
};

export const whyNotPathSegment: NameTest = (text) =>
  /^\.\.?$|[/%]/.test(text) ? 'must not be "." or "..", and must not contain "/" or "%"' : undefined;

/** For the start of a name, which may end in a dash. Kubernetes replaces that dash and the character before it. */
export function asPrefix(test: NameTest): NameTest {
  return (text) => test(text.length > 1 && text.endsWith("-") ? `${text.slice(0, -2)}a` : text);
}
