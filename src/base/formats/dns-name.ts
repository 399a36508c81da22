/**
 * A kind of name. JavaScript and CEL's RE2 share the pattern.
 * The length is tested first, to keep JavaScript's matching quick.
 */
export interface NameFormat {
  readonly maxLength: number;
  readonly pattern: RegExp;
}

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

export const DNS_LABEL: NameFormat = { maxLength: 63, pattern: new RegExp(`^${LABEL}$`) };
export const DNS_1035_LABEL: NameFormat = { maxLength: 63, pattern: /^[a-z]([-a-z0-9]*[a-z0-9])?$/ };
export const DNS_SUBDOMAIN: NameFormat = { maxLength: 253, pattern: new RegExp(`^${LABEL}([.]${LABEL})*$`) };

export function hasFormat(text: string, { maxLength, pattern }: NameFormat): boolean {
  return text.length <= maxLength && pattern.test(text);
}

export function isDnsSubdomain(text: string): boolean {
  return hasFormat(text, DNS_SUBDOMAIN);
}

export function isDnsLabel(text: string): boolean {
  return hasFormat(text, DNS_LABEL);
}
