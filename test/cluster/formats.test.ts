// Our parsers beside Kubernetes' own, on texts that are nearly right.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import { SEED } from "../support/arbitraries.js";
import { crdOf } from "../support/crds.js";
import { define } from "../support/things.js";
import { startCluster } from "./support/cluster.js";
import { installPolicies, PolicyAgreement } from "./support/policy-agreement.js";

const { z, each, must, present } = f;
const WRITES = Number(process.env.CASES ?? 700) / 2;
const PAIRS_A_WRITE = 12;

/** One choice from each list, joined. Now and then a piece is doubled or lost. */
function pieces(...choices) {
  const parts = fc.tuple(...choices.map((one) => fc.constantFrom(...one)));
  return fc
    .tuple(parts, fc.nat(6 * choices.length), fc.boolean())
    .map(([all, at, isDoubled]) =>
      all.map((piece, index) => (index !== at ? piece : isDoubled ? piece + piece : "")).join(""),
    );
}

const ordering =
  (parse) =>
  ({ a, b }) => ({
    parses: present(parse(a)),
    below: parse(a).below(parse(b)),
    equal: parse(a).eq(parse(b)),
  });
const IDENTIFIERS = [
  "",
  "",
  "-0",
  "-1",
  "-10",
  "-9",
  "-01",
  "-a",
  "-A",
  "-a.1",
  "-a.b",
  "-1.a",
  "--",
  "-a..b",
  "-18446744073709551616",
];
const ADDRESSES = [
  [
    "10.0.0.",
    "10.1.0.",
    "10.01.0.",
    "2001:db8::",
    "2001:DB8:0:0:0:0:0:",
    "::",
    "::ffff:10.0.0.",
    "::ffff:a00:",
    "::10.0.0.",
  ],
  ["0", "1", "255", "256", "01", "f", "1%eth0"],
];

const FORMATS = {
  Amount: [
    pieces(
      ["", "", "", "+", "-"],
      ["", "0", "1", "1", "01", "9", "1000", "1024", "1536", "9223372036854775807", "9223372036854775808"],
      ["", "", "", ".", ".0", ".5", ".001", ".0000000001", ".9999999999"],
      [
        "",
        "",
        "n",
        "u",
        "m",
        "k",
        "K",
        "M",
        "E",
        "Ki",
        "Mi",
        "Ti",
        "Pi",
        "Ei",
        "e3",
        "E+3",
        "e-3",
        "e-10",
        "e",
        "i",
        " ",
      ],
    ),
    (item) => ({
      ...ordering(f.quantity)(item),
      scaled: f.quantity(item.a).times(1.5).atMost(f.quantity(item.b).times(7)),
      doubled: f.quantity(item.a).times(4).eq(f.quantity(item.a).times(2).times(2)),
    }),
  ],
  Duration: [
    pieces(
      ["", "", "", "-", "+"],
      ["", "", "1h", "1.5h", "999999h", "2562048h", ".1h"],
      ["", "0", "1", "30", "60", "90", "3600", "9999999", "999999999999999", "999999999999999999"],
      ["", "", ".", ".5", ".3333333333333333333333"],
      ["h", "m", "s", "ms", "us", "µs", "μs", "ns", "d", ""],
    ),
    ordering(f.duration),
  ],
  Version: [
    pieces(
      ["", "", "v", "V"],
      ["1.", "1.", "0.", "01."],
      ["2", "2", "10", "9223372036854775808"],
      [".3", ".3", ".0", ""],
      IDENTIFIERS,
      ["", "", "+b", "+01.x", "+", "+a_b"],
    ),
    (item) => ({ ...ordering(f.semver)(item), minor: f.semver(item.a).minor().above(2) }),
  ],
  Network: [
    pieces(...ADDRESSES, ["", "", "/0", "/8", "/08", "/16", "/32", "/33", "/104", "/128"]),
    ({ a, b }) => ({
      address: a.isIp(),
      range: a.isCidr(),
      within: f.or(f.ipAddress(a).within(f.ipRange(b)), f.ipRange(a).within(f.ipRange(b))),
      overlaps: f.ipRange(a).overlaps(f.ipRange(b)),
    }),
  ],
  Image: [
    pieces(
      ["", "", "docker.io/", "index.docker.io/", "localhost/", "a.b/", "a:1/", "A/", "a/", "/"],
      ["", "library/", "b/"],
      ["c", "c.d", ""],
      ["", ":1", ":"],
      ["", "@s:1", "@", "@a/b", "\n"],
    ),
    ({ a, b }) =>
      Object.fromEntries(
        ["registry", "repository", "tag", "digest"].map((part) => [
          part,
          f.imageReference(a)[part].orElse("-").eq(f.imageReference(b)[part].orElse("-")),
        ]),
      ),
  ],
  Link: [
    pieces(
      ["https", "https", "HTTP", "git+ssh", "1a", ""],
      ["://", "://", "://", ":/", ":"],
      ["", "", "me@", "me:a%40b@", "a@b@", "a\\@"],
      ["a.example", "A.Example", "[::1]", "[::1", "é.example", "😀", ""],
      ["", "", ":", ":80", ":080", ":65536", ":-1"],
      ["", "/", "/a/../b", "/%2F", "/😀", "/a b"],
      ["", "", "?a=/b", "#@c", "\n"],
    ),
    ({ a, b }) => ({
      ...Object.fromEntries(
        ["scheme", "host", "path"].map((part) => [part, f.url(a)[part].eq(f.url(b)[part])]),
      ),
      port: f.url(a).port.orElse(443).below(f.url(b).port.orElse(8080)),
    }),
  ],
  Pattern: [
    pieces(
      ["", "a", "A", "é", "É", "ſ", "\u212a", "😀", "1", "٣"],
      ["", " ", "\t", "\v", "\r", "\n", "\u00a0", "\u0085", "\ufeff"],
      ["", "k", "s", "_"],
    ),
    ({ a }) => ({
      dot: a.matches(/^..$/),
      classes: a.matches(/^\w\s|\d\b/),
      folding: a.matches(/^[é-ësk]/i),
      lines: a.matches(/^k$/m),
      trimmed: a.trim().size().eq(1),
    }),
  ],
};

let cluster;
let hasSemver;
beforeAll(async () => {
  cluster = await startCluster();
  hasSemver = Number((await cluster.api("/version")).json.minor) >= 34;
});
afterAll(() => cluster?.stop());

test.each(Object.entries(FORMATS))("%s", async (kind, [texts, conditionsOf]) => {
  const validator = define(
    { pairs: z.array(z.object({ a: z.string(), b: z.string() })) },
    ({ spec }) =>
      Object.fromEntries(
        Object.entries(conditionsOf(each(spec.pairs))).map(([id, condition]) => [
          id,
          must(condition, "is wrong"),
        ]),
      ),
    { kind, resource: `${kind.toLowerCase()}s` },
  );
  const registry = new Registry([validator]);
  const objectOf = (pairs) => ({
    apiVersion: "test.example/v1",
    kind,
    metadata: { name: "a" },
    spec: { pairs },
  });
  await cluster.installCrd(crdOf(kind));
  if (kind === "Version" && !hasSemver)
    return expect(installPolicies(cluster, registry)).rejects.toThrow("undeclared reference");
  await installPolicies(cluster, registry);
  await cluster.untilAnswers(objectOf([{ a: "?" }]), ({ status }) => status === 422);

  const agreement = new PolicyAgreement(cluster, registry, kind);
  const pairs = fc.array(fc.record({ a: texts, b: texts }), {
    minLength: 1,
    maxLength: PAIRS_A_WRITE,
    size: "max",
  });
  const agrees = fc.asyncProperty(pairs, (some) => agreement.expectOn({ object: objectOf(some) }));
  await fc.assert(agrees, { seed: SEED, numRuns: WRITES, unbiased: true, includeErrorInReport: true });
  expect(agreement.neverFailed).toEqual([]);
});
