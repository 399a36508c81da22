import { and, not, or } from "../cel/logic.js";
import { celString } from "../cel/syntax.js";
import { fieldError } from "../field/error.js";
import { isCidr } from "../formats/cidr.js";
import { isDnsSubdomain, MAX_SUBDOMAIN_LENGTH, SUBDOMAIN_PATTERN } from "../formats/dns-name.js";
import type { Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { allOf } from "./combine.js";
import { stateRule } from "./custom.js";
import { mention, pathOf } from "./wording.js";

export interface Format {
  readonly name: string;
  readonly advice: string;
  test(text: string): boolean;
  cel(text: string): string;
}

export const CIDR_FORMAT: Format = {
  name: "a CIDR",
  advice: "must be a CIDR, such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros",
  test: isCidr,
  cel: (text) => `isCIDR(${text})`,
};

export const SUBDOMAIN_FORMAT: Format = {
  name: "a DNS-1123 subdomain",
  advice: `must be a DNS-1123 subdomain: at most ${MAX_SUBDOMAIN_LENGTH} of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit`,
  test: isDnsSubdomain,
  cel: (text) =>
    and(`size(${text}) <= ${MAX_SUBDOMAIN_LENGTH}`, `${text}.matches(${celString(SUBDOMAIN_PATTERN)})`),
};

function hasFormat({ name, advice, test, cel }: Format, fields: readonly Selected<string>[]): Rule {
  const description = `${mention(fields)} must be ${name}.`;
  const rules = fields.map((field) =>
    stateRule(
      {
        description,
        reads: { text: field },
        check: ({ text }, { at }) =>
          text === undefined || test(text) ? undefined : fieldError.invalid(at.text, text, advice),
        cel: ({ text }) => or(not(text.isSet), cel(`${text}`)),
      },
      { celError: fieldError.invalid(pathOf(field), undefined, advice) },
    ),
  );
  return allOf(description, rules);
}

/** Each field, if it is set, is what Kubernetes' `isCIDR` accepts. */
export function cidr(...fields: readonly Selected<string>[]): Rule {
  return hasFormat(CIDR_FORMAT, fields);
}

/** Each field, if it is set, is a valid name for most Kubernetes objects. */
export function dnsSubdomain(...fields: readonly Selected<string>[]): Rule {
  return hasFormat(SUBDOMAIN_FORMAT, fields);
}
