import { isIP, isIPv6 } from "node:net";
import { lazyRe2 } from "./re2.js";

/** Go does not accept a zone, such as `%eth0`, here. */
export function isIpv6(text: string): boolean {
  return text.length <= 45 && !text.includes("%") && isIPv6(text);
}

/** Returns 4 or 6, or 0 if the text is no address. Kubernetes still allows the leading zeros that Go once did. */
function sloppyFamily(text: string): number {
  const trimmed = text.replace(/(^|[.:])0+(?=[\da-f])/gi, "$1");
  if (trimmed.length > 45 || trimmed.includes("%")) return 0;
  return isIP(trimmed);
}

export function isIpv4(text: string): boolean {
  return text.includes(".") && sloppyFamily(text) !== 0;
}

export function isSloppyCidr(text: string): boolean {
  const [, address = "", prefix] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  const family = sloppyFamily(address);
  return family !== 0 && Number(prefix) <= (family === 4 ? 32 : 128);
}

export function isMac(text: string): boolean {
  const digits = text.replace(/[-:.]/g, "").length;
  return (
    [12, 16, 40].includes(digits) &&
    /^([\da-f]{2}([-:])([\da-f]{2}\2)+[\da-f]{2}|([\da-f]{4}\.)+[\da-f]{4})$/i.test(text)
  );
}

const SIGN = String.raw`[\d\p{S}\p{L}]`;
const LONE_LABEL = new RegExp(`^${SIGN}-?${SIGN}*$`, "u");
const INNER_LABEL = new RegExp(`^(?!-)(${SIGN}|-)+(?<!-)$`, "u");

/** A name without a dot may have a hyphen only as its second character. */
export function isHostname(text: string): boolean {
  if (Buffer.byteLength(text) > 255) return false;
  const labels = text.split(".");
  if (labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  const last = labels.pop() as string;
  if (labels.length === 0) return LONE_LABEL.test(last);
  return /^\p{L}{2,}$/u.test(last) && labels.every((label) => INNER_LABEL.test(label));
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
/** In a host, only a percent sign and what is not ASCII may be escaped. */
const BAD_IN_HOST = /[ #/?@\\^`{|}]|%(?!25|[89a-f][\da-f])/i;

/** Go ignores whatever comes before an opening bracket. */
function isHostAndPort(text: string): boolean {
  const bracket = text.lastIndexOf("[");
  if (bracket < 0) return !BAD_IN_HOST.test(text) && (!text.includes(":") || /:\d*$/.test(text));
  const [, address = "", zone = ""] = /^\[([^%]*)(%25.+)?\](:\d*)?$/s.exec(text.slice(bracket)) ?? [];
  return isIpv6(address) && !BAD_IN_HOST.test(zone.replace(/%[\da-f]{2}/gi, ""));
}

function isAuthority(text: string): boolean {
  const at = text.lastIndexOf("@");
  const user = text.slice(0, at + 1);
  return /^[-\w.:~!$&'()*+,;=%@]*$/.test(user) && !BAD_ESCAPE.test(user) && isHostAndPort(text.slice(at + 1));
}

/** What Go takes as the target of an HTTP request: an absolute URI or an absolute path. */
export function isRequestUri(text: string): boolean {
  if (text === "*") return true;
  if (/[^ -~\u0080-\uffff]/.test(text)) return false;
  const [, scheme, rest = ""] = /^([a-z][a-z\d+.-]*:)?([^?]*)/i.exec(text) ?? [];
  if (!rest.startsWith("/")) return scheme !== undefined;
  const [, authority, path = rest] = (scheme && /^\/\/([^/]*)(.*)$/s.exec(rest)) || [];
  return (authority === undefined || isAuthority(authority)) && !BAD_ESCAPE.test(path);
}

const SPACE = "[ \\t]*";
const ATOM = String.raw`[^\x00-\x20\x7f()<>\[\]:;@\\,".]+`;
const DOT_ATOM = String.raw`${ATOM}(\.${ATOM})*`;
const QUOTED_SIGN = String.raw`([^\x00-\x08\x0a-\x1f\x7f"\\]|\\[^\x00-\x08\x0a-\x1f\x7f])`;
/** Comments nest, which no pattern can follow, so this allows more than Go does. */
const COMMENTS = String.raw`${SPACE}(\(.*\)${SPACE})?`;
const OCTET = String.raw`(25[0-5]|(2[0-4]|1\d|[1-9])?\d)`;
const IPV4 = String.raw`${OCTET}(\.${OCTET}){3}`;
const IP = `(${IPV4}|([[:xdigit:]]{0,4}:){2,8}([[:xdigit:]]{0,4}|${IPV4}))`;
const ADDRESS = String.raw`${SPACE}(${DOT_ATOM}|"${QUOTED_SIGN}+")@${SPACE}(${DOT_ATOM}|\[${IP}\])`;
const NAME = String.raw`((${ATOM}|\.|"${QUOTED_SIGN}*")${COMMENTS})+`;
const MAILBOX = `${SPACE}(${ADDRESS}|(${NAME})?<${ADDRESS}>)${COMMENTS}`;

/** RFC 5322 as Go reads it: an address, one with a name, or a group of one. */
export const isEmail: (text: string) => boolean = lazyRe2(
  `(?s)^(${MAILBOX}|${SPACE}${NAME}:${MAILBOX};${COMMENTS})$`,
);
