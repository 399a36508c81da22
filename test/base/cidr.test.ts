import { isIP } from "node:net";
import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { isCidr, parseCidr, readingsOf } from "../../src/base/formats/cidr.js";
import { CidrIndex } from "../../src/base/formats/cidr-index.js";
import { SEED } from "../support/arbitraries.js";
import { manyRanges } from "../support/objects.js";

test.each(["0.0.0.0/0", "172.16.5.4/12", "FE80::/10", "::172.16.0.0/108", "a:b:c:d:e:f:1::/112"])(
  "%s is a CIDR",
  (text) => expect(isCidr(text)).toBe(true),
);

test.each([
  "",
  "172.16.0.0",
  "172.16.0.0/33",
  "172.016.0.0/12",
  "172.16.0.0/012",
  "172.16/12",
  "172.16.0.0/12\n",
  "::/129",
  "::FFFF:172.16.0.0/108",
  "0:0:0:0:0:ffff:1:1/128",
  "fe80::%1/10",
])("%j is not", (text) => expect(isCidr(text)).toBe(false));

test.each([
  ["192.168.1.5/24", "192.168.1.0/24", "192.168.1.5/32"],
  ["10.255.0.1/9", "10.128.0.0/9", "10.255.0.1/32"],
  ["2001:DB8::1/64", "2001:db8::/64", "2001:db8::1/128"],
  ["::10.0.0.1/104", "::a00:0/104", "::a00:1/128"],
])("%s could mean %s or %s", (text, network, host) =>
  expect(readingsOf(parseCidr(text))).toEqual({ network, host }),
);

test("an address is read as Node reads it, also with a piece put in or taken out", () => {
  const piece = fc.constantFrom(
    "",
    ":",
    "::",
    ".",
    "0",
    "f",
    "1:",
    ":1",
    "g",
    "256",
    "1.2.3.4",
    "\u0130",
    " ",
  );
  const edited = fc
    .tuple(fc.oneof(fc.ipV4(), fc.ipV6()), fc.nat(45), fc.nat(5), piece)
    .map(([text, at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));
  // A URL spells every IPv6 address in one way.
  const spelling = (text) => (text.includes(":") ? new URL(`http://[${text}]`).host : text);
  const seen = new Set();
  const agrees = fc.property(edited, (text) => {
    const cidr = parseCidr(`${text}/0`);
    seen.add(isIP(text));
    expect(cidr !== undefined).toBe(isIP(text) > 0 && !/^\[::ffff:\w+:\w+\]$/.test(spelling(text)));
    if (cidr) expect(spelling(readingsOf(cidr).host.split("/")[0])).toBe(spelling(text));
  });
  fc.assert(agrees, { seed: SEED, numRuns: 20_000 });
  expect(seen).toEqual(new Set([0, 4, 6]));
});

function indexOf(texts) {
  const index = new CidrIndex(texts);
  for (const entry of texts.map(parseCidr)) index.add(entry);
  return index;
}

test("the index finds the widest and earliest cover, or else the lowest range inside, as comparing every pair does", () => {
  const text = fc
    .tuple(fc.nat(2), fc.nat(255), fc.nat(8))
    .map(
      ([form, byte, bits]) =>
        [
          `${byte}.0.0.0/${bits}`,
          `${byte.toString(16)}00::/${bits}`,
          `::${(byte >> 4).toString(16)}:${(byte & 15).toString(16)}000/${108 + bits}`,
        ][form],
    );
  function overlap(...pair) {
    const [[a, prefixOfA], [b, prefixOfB]] = pair.map((one) => ipaddr.parseCIDR(one.text));
    return a.kind() === b.kind() && a.match(b, Math.min(prefixOfA, prefixOfB));
  }
  const networkOf = (one) => Buffer.from(ipaddr.parseCIDR(readingsOf(one).network)[0].toByteArray());
  const agrees = fc.property(fc.array(text, { maxLength: 20, size: "max" }), text, (texts, wanted) => {
    const [entries, one, index] = [texts.map(parseCidr), parseCidr(wanted), indexOf(texts)];
    const [first] = entries
      .filter((entry) => overlap(entry, one))
      .sort((a, b) => networkOf(a).compare(networkOf(b)) || a.prefix - b.prefix);
    expect(index.overlapping(one)).toEqual(first);
    expect(index.isDisjoint).toBe(!entries.some((a, at) => entries.slice(0, at).some((b) => overlap(a, b))));
  });
  fc.assert(agrees, { seed: SEED, numRuns: 2000 });
});

test("a long list keeps its widest and earliest entries", () => {
  const ranges = manyRanges(200_000);
  expect(indexOf(ranges).isDisjoint).toBe(true);

  const index = indexOf([...ranges, ranges[300], "10.0.0.0/24"]);
  expect(index.isDisjoint).toBe(false);
  expect([7, 300, 199_999].map((at) => index.overlapping(parseCidr(ranges[at])).index)).toEqual([
    200_001, 300, 199_999,
  ]);
});
