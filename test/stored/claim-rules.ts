// Rules of uniqueness that use every word of the language, since the name of a claim's Lease is made from their words.
import * as f from "../../src/index.js";
import { THING } from "../support/things.js";

const { z, each, entry, uniqueInCluster: unique, when } = f;
const texts = z.array(z.string());

const schema = z.object({
  spec: z.object({
    host: z.string(),
    port: z.int(),
    ratio: z.number(),
    on: z.boolean(),
    image: z.string(),
    tags: texts,
    settings: z.record(z.string(), z.string()),
    routes: z.array(z.object({ host: z.string(), weight: z.int(), paths: texts })),
    "odd.name": z.string(),
  }),
});

export const CLAIMING_OBJECT = {
  apiVersion: "test.example/v1",
  kind: "Thing",
  metadata: { name: "a", namespace: "shop", labels: { "example.com/team": "web" } },
  spec: {
    host: "Shop.example.com",
    port: 443,
    ratio: 0.5,
    on: true,
    image: "nginx:1.29@sha256:ab",
    tags: ["a", "b"],
    settings: { a: "1", "x/y.z": 'é"\n' },
    routes: [{ host: "a.example", weight: 1, paths: ["/", "/b"] }],
    "odd.name": "odd",
  },
};

function valueRules({ metadata, spec }) {
  const [{ host, port, tags, settings }, route] = [spec, each(spec.routes)];
  const { key, value } = f.eachEntry(settings);
  return [
    ...[host, port, spec.ratio, spec.on, spec["odd.name"], each(tags), route.host, key, value].map((one) =>
      unique(one),
    ),
    f.uniqueInNamespace(host),
    f.uniqueInNamespace(host, port),
    unique(route.host, each(route.paths)),
    unique(entry(metadata.labels, "example.com/team")),
    unique(entry(settings, each(tags))),
    unique(each(host.split("."))),
    unique(each(tags.orEmpty().filter((tag) => tag.notEq("a")))),
    unique(each(f.ifSet(tags))),
    unique(each(tags.onlyIf(spec.on))),
    unique(each(settings.keys())),
    unique(each(spec.routes.map((one) => one.host))),
    unique(f.ifSet(host).orElse("none").onlyIf(spec.on)),
    unique(host.lowerCase().upperCase().trim().withoutPrefix("S").concat(host)),
    unique(port.plus(1).minus(0.5).times(2), port.toText().toInteger(), host.size(), tags.size()),
    unique(
      spec.routes.sum((one) => one.weight),
      spec.routes.count((one) => one.paths.some((path) => tags.every((tag) => tag.notEq(path)))),
    ),
    ...Object.values(f.imageReference(spec.image)).map((part) => unique(part)),
  ];
}

function conditions({ spec }, { user, namespace }) {
  const { host, port, tags } = spec;
  const [size, version, address, range] = [f.quantity, f.semver, f.ipAddress, f.ipRange].map((as) =>
    as(host),
  );
  const comparisons = (value, other) =>
    ["eq", "notEq", "below", "atMost", "atLeast", "above"].map((name) => value[name](other));
  const alternatives = [
    [f.present(host), f.isSet(host), f.isSet(f.ifSet(host)), f.isSet(port), f.not(f.isSet(tags))],
    [host.startsWith("a"), host.endsWith('"'), host.includes("é"), host.matches(/^a/i), host.matches("b$")],
    [host.isDnsLabel(), host.isDns1035Label(), host.isDnsSubdomain(), host.isIp(), host.isCidr()],
    [host.in(["a", "b"]), host.in(tags), tags.includes("a"), port.in([1, 2]), spec.on.eq(true)],
    comparisons(port, 1),
    [...comparisons(size, "1Gi"), size.times(1.5).atMost(f.quantity(port).times(2))],
    comparisons(f.duration(host), "1h"),
    [...comparisons(version, "1.2.3"), ...["major", "minor", "patch"].map((name) => version[name]().eq(1))],
    [address.within("10.0.0.0/8"), address.family().eq(4), range.within(range), range.family().eq(6)],
    [range.overlaps("::/0"), range.prefixLength().eq(8), f.and(), f.or()],
    [spec.settings.some((value, key) => f.and(key.eq("a"), value.eq("b")))],
  ];
  return [
    ...alternatives.map((some) => f.or(spec.on, ...some)),
    spec.on,
    f.and(spec.on, f.and(port.above(1), f.not(user.groups.includes("admins")))),
    f.not(entry(namespace.labels, "stage").eq("test")),
  ];
}

export const claimRules = f.defineValidator({
  ...THING,
  scope: "Namespaced",
  schema,
  rules: (fields, context) => {
    const { host, on, port } = fields.spec;
    const rules = [
      ...valueRules(fields),
      ...conditions(fields, context).map((condition) => when(condition, unique(host))),
      when(on, when(port.above(0), unique(port))),
      unique(host, on),
    ];
    return Object.fromEntries(rules.map((rule, at) => [`r${at}`, rule]));
  },
});

/** An exception must not rename a claim. */
export const exception = f.except({ rule: `r${claimRules.rules.size - 1}`, namespace: "other" });
