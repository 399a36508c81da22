// Kubernetes' libraries for IP addresses, CIDRs and URLs.
import { groupedBy } from "../../base/distinct.js";
import { type Cidr, contains, isIPv6, parseAddress, parseCidr, readingsOf } from "../../base/formats/cidr.js";
import { addressText } from "../../base/formats/ip-address.js";
import { quote } from "../../base/text/printing.js";
import { isRequestUri } from "../structural/network-formats.js";
import { type Overload, overload } from "./overload.js";
import { CannotRun, Dict, fail, List, Opaque } from "./values.js";

const addressOf = (text: string): Cidr => parseAddress(text) ?? fail(`${quote(text)} is no IP address`);
const rangeOf = (text: string): Cidr => parseCidr(text) ?? fail(`${quote(text)} is no CIDR`);

const isIn =
  (...ranges: readonly string[]) =>
  (address: Cidr): boolean =>
    ranges.some((range) => contains(rangeOf(range), address));

const SORTS: Readonly<Record<string, (address: Cidr) => boolean>> = {
  isUnspecified: isIn("0.0.0.0/32", "::/128"),
  isLoopback: isIn("127.0.0.0/8", "::1/128"),
  isLinkLocalUnicast: isIn("169.254.0.0/16", "fe80::/10"),
  isLinkLocalMulticast: (one) =>
    isIPv6(one) ? ((one.address[0] as number) & 0xff0f) === 0xff02 : isIn("224.0.0.0/24")(one),
  isGlobalUnicast: (one) =>
    !isIn(
      "0.0.0.0/32",
      "255.255.255.255/32",
      "127.0.0.0/8",
      "169.254.0.0/16",
      "224.0.0.0/4",
      "::/127",
      "fe80::/10",
      "ff00::/8",
    )(one),
};

const URL_PARTS =
  /^(?:(?<scheme>[a-z][a-z\d+.-]*):)?(?:\/\/(?:[^/?#]*@)?(?<host>[^/?#]*))?(?<path>[^?#]*)(?:\?(?<query>[^#]*))?/i;

function partOf(url: string, name: "scheme" | "host" | "path" | "query"): string {
  const parts = URL_PARTS.exec(url)?.groups ?? {};
  if (parts.host?.includes("%") || url.startsWith("///"))
    throw new CannotRun("it reads a URL with an unusual host");
  // What follows `mailto:` is no path.
  return name === "path" && parts.scheme && !parts.path?.startsWith("/") ? "" : (parts[name] ?? "");
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new CannotRun("it reads a URL with a broken escape");
  }
}

function escapedPath(url: string): string {
  const path = partOf(url, "path");
  if (/^[\w.~!$&'()*+,;=:@[\]%/-]*$/.test(path)) return path;
  const hex = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return Buffer.from(unescaped(path))
    .toString("latin1")
    .replace(/[^\w.~$&+,/:;=@-]/g, hex);
}

function queryOf(url: string): Dict {
  const pairs = partOf(url, "query")
    .split("&")
    .filter((pair) => pair !== "" && !pair.includes(";"))
    .map((pair) =>
      (/^([^=]*)=?(.*)$/s.exec(pair) as string[]).slice(1).map((one) => unescaped(one.replaceAll("+", " "))),
    );
  const byName = groupedBy(pairs, ([name]) => name as string);
  return new Dict(
    new Map(Array.from(byName, ([name, own]) => [name, new List(own.map(([, value]) => value as string))])),
  );
}

export const ADDRESSES: readonly Overload[] = [
  overload("isIP", ["string"], (text) => parseAddress(text) !== undefined),
  overload("ip", ["string"], (text) => new Opaque("ip", addressOf(text))),
  overload("ip.isCanonical", ["string"], (text) => addressText(addressOf(text).address) === text),
  overload(".family", ["ip"], (address) => (isIPv6(address) ? 6n : 4n)),
  ...Object.entries(SORTS).map(([name, test]) => overload(`.${name}`, ["ip"], test)),
  overload("string", ["ip"], ({ address }) => addressText(address)),

  overload("isCIDR", ["string"], (text) => parseCidr(text) !== undefined),
  overload("cidr", ["string"], (text) => new Opaque("cidr", rangeOf(text))),
  overload(".containsIP", ["cidr", "ip"], contains),
  overload(".containsIP", ["cidr", "string"], (range, text) => contains(range, addressOf(text))),
  overload(".containsCIDR", ["cidr", "cidr"], contains),
  overload(".containsCIDR", ["cidr", "string"], (range, text) => contains(range, rangeOf(text))),
  overload(".ip", ["cidr"], ({ address }) => new Opaque("ip", addressOf(addressText(address)))),
  overload(".masked", ["cidr"], (range) => new Opaque("cidr", rangeOf(readingsOf(range).network))),
  overload(".prefixLength", ["cidr"], ({ prefix }) => BigInt(prefix)),
  overload("string", ["cidr"], ({ address, prefix }) => `${addressText(address)}/${prefix}`),

  overload("isURL", ["string"], isRequestUri),
  overload("url", ["string"], (text) =>
    isRequestUri(text) ? new Opaque("url", text) : fail(`${quote(text)} is no URL`),
  ),
  overload(".getScheme", ["url"], (url) => partOf(url, "scheme").toLowerCase()),
  overload(".getHost", ["url"], (url) => partOf(url, "host")),
  overload(".getHostname", ["url"], (url) =>
    partOf(url, "host")
      .replace(/:\d*$/, "")
      .replace(/^\[(.*)\]$/, "$1"),
  ),
  overload(".getPort", ["url"], (url) => /:(\d*)$/.exec(partOf(url, "host"))?.[1] ?? ""),
  overload(".getEscapedPath", ["url"], escapedPath),
  overload(".getQuery", ["url"], queryOf),
];
