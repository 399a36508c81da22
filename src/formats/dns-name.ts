export const MAX_SUBDOMAIN_LENGTH = 253;

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

/** The same text is a pattern for JavaScript and for CEL's RE2. */
export const SUBDOMAIN_PATTERN: string = `^${LABEL}([.]${LABEL})*$`;

const SUBDOMAIN = new RegExp(SUBDOMAIN_PATTERN);

export function isDnsSubdomain(text: string): boolean {
  return text.length <= MAX_SUBDOMAIN_LENGTH && SUBDOMAIN.test(text);
}

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && !text.includes(".") && SUBDOMAIN.test(text);
}
