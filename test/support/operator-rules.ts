// A rule for every function, method and block of the language, on the fields of a widget.
import * as f from "../../src/index.js";

const { and, each, eachEntry, entry, not, old, or, present, when } = f;

const musts = (conditions) =>
  Object.fromEntries(
    Object.entries(conditions).map(([id, condition]) => [id, f.must(condition, "is wrong")]),
  );

const compared = (name, a, b) =>
  Object.fromEntries(
    ["eq", "notEq", "below", "atMost", "atLeast", "above"].map((relation) => [
      `${name}-${relation.toLowerCase()}`,
      a[relation](b),
    ]),
  );

export const OPERATOR_RULES = {
  Logic: ({ metadata, spec }, { user }) => ({
    ...musts({
      present: present(spec.name),
      "present-object": not(present(each(spec.containers).extra)),
      "is-set": f.isSet(spec.tags),
      "is-set-object": f.isSet(spec.template),
      flag: spec.enabled,
      "odd-name": spec["odd-name"].namespace.eq("a"),
      and: and(spec.enabled, spec.size.above(0)),
      or: or(spec.enabled, not(spec.name.eq("a"))),
      "or-else": spec.size.orElse(spec.limit).atMost(2),
      "if-set": f.ifSet(spec.name).orElse("a").eq("a"),
      "only-if": present(spec.size.onlyIf(spec.enabled)),
      annotation: entry(metadata.annotations, "team").notEq("a"),
    }),
    group: when(spec.size.above(1), f.must(user.groups.includes("restorers"), "is wrong")),
    user: when(each(spec.containers).privileged, f.must(user.username.startsWith("rest"), "is wrong")),
  }),
  Figure: ({ spec }) =>
    musts({
      eq: spec.size.eq(spec.limit),
      "not-eq": spec.ratio.notEq(1),
      below: spec.size.below(spec.ratio),
      "at-most": spec.ratio.atMost(0.5),
      "at-least": spec.size.atLeast(spec.limit),
      above: spec.size.above(1.5),
      in: spec.ratio.in([1, 2.5]),
      "in-mixed": spec.port.in([80, "web"]),
      "in-list": spec.size.in(spec.weights),
      plus: spec.size.plus(spec.ratio).eq(1),
      minus: spec.size.minus(-1).atMost(spec.limit),
      times: spec.ratio.times(2).eq(spec.size),
      "to-text": spec.port.toText().eq("80"),
      "to-integer": spec.name.toInteger().in([7, -7]),
    }),
  Text: ({ spec }) =>
    musts({
      "starts-with": spec.name.startsWith(spec.alias),
      "ends-with": spec.name.endsWith("b"),
      includes: spec.name.includes(","),
      matches: spec.name.matches(/^w.b$|^a.$|x\sy/i),
      size: spec.name.size().eq(2),
      "lower-case": spec.name.lowerCase().in(["web", "é😀"]),
      "upper-case": spec.name.upperCase().eq("WEB"),
      trim: spec.name.trim().eq("a"),
      "without-prefix": spec.name.withoutPrefix("a").size().below(2),
      concat: spec.name.concat(spec.alias).size().above(4),
      split: each(spec.name.split(",")).eq("a"),
      "dns-label": spec.name.isDnsLabel(),
      "dns-1035-label": spec.name.isDns1035Label(),
      "dns-subdomain": spec.name.isDnsSubdomain(),
    }),
  Format: ({ spec }) => {
    const image = f.imageReference(spec.image);
    return musts({
      quantity: f.quantity(spec.cpu).atMost(f.quantity(spec.memory)),
      "quantity-times": f.quantity(spec.cpu).atMost(f.quantity(each(spec.containers).cpu).times(3)),
      "quantity-fraction": f.quantity(spec.memory).times(0.75).above("1Ki"),
      duration: f.duration(spec.renewal).below(f.duration(spec.timeout)),
      "is-ip": spec.address.isIp(),
      "is-cidr": spec.range.isCidr(),
      "address-within": f.ipAddress(spec.address).within(f.ipRange(spec.range)),
      "address-family": f.ipAddress(spec.address).family().eq(4),
      "range-within": f.ipRange(spec.range).within("10.0.0.0/8"),
      "range-overlaps": f.ipRange(each(spec.ranges)).overlaps(f.ipRange(spec.range)),
      "range-family": f.ipRange(spec.range).family().eq(6),
      "prefix-length": f.ipRange(spec.range).prefixLength().atLeast(16),
      registry: image.registry.eq("docker.io"),
      repository: image.repository.eq("library/nginx"),
      tag: image.tag.orElse("latest").notEq("latest"),
      digest: present(image.digest),
    });
  },
  Ordering: ({ spec }) =>
    musts({
      ...compared("quantity", f.quantity(spec.cpu), "1"),
      ...compared("duration", f.duration(spec.timeout), "1h30m"),
    }),
  Collection: ({ spec }) => {
    const setting = eachEntry(spec.settings);
    return musts({
      size: spec.tags.size().atMost(2),
      some: spec.containers.some(({ privileged }) => privileged),
      every: spec.containers.every(({ ports }) => ports.orEmpty().every(({ port }) => port.eq(80))),
      count: spec.mounts.count(({ readOnly }) => readOnly).atLeast(1),
      sum: spec.containers.sum(({ revision }) => revision).atMost(3),
      includes: spec.tags.includes(spec.name.orElse("")),
      map: spec.mounts.map(({ path }) => path).includes(each(spec.containers).name),
      filter: spec.tags
        .filter((tag) => tag.notEq("a"))
        .size()
        .eq(1),
      "only-if": each(spec.tags.onlyIf(spec.enabled)).isDnsLabel(),
      nested: each(each(spec.containers).ports).port.notEq(each(spec.containers).revision),
      "entry-key": setting.key.isDnsLabel(),
      "entry-value": setting.value.notEq(spec.name),
      "entry-field": each(eachEntry(spec.quotas).value.owners).notEq("a"),
      "entry-by-key": entry(spec.settings, spec.name).notEq("a"),
      "map-some": spec.settings.some((value, key) => value.eq(key)),
      keys: spec.quotas.keys().includes("a"),
    });
  },
  Word: ({ spec }, { request }) => {
    const link = f.url(spec.link);
    const container = each(spec.containers);
    return {
      ...musts({
        "without-suffix": spec.name.withoutSuffix(spec.alias.orElse("😀")).size().below(2),
        replace: spec.name.replace("b", "$&😀").size().below(3),
        "byte-size": spec.name.byteSize().eq(spec.name.size()),
        modulo: spec.size.modulo(spec.limit).in([0, -1]),
        "modulo-of-sum": spec.size.plus(spec.ratio).modulo(-2).eq(1),
        scheme: link.scheme.eq("https"),
        host: link.host.in(["example.com", "2001:db8::1", "::1"]),
        port: link.port.orElse(443).eq(443),
        path: link.path.in(["/a", "/a/😀", ""]),
        first: spec.tags.at(0).eq("a"),
        last: spec.name.split(",").at(-1).eq("a"),
        "item-field": spec.containers.at(-2).privileged,
        "item-in-item": spec.containers.at(0).ports.at(-1).port.eq(80),
        "item-list": spec.containers.at(0).args.includes("a"),
        "quantity-sum": spec.containers.sum(({ cpu }) => f.quantity(cpu)).atMost("0.9"),
        "same-lists": f.same(spec.tags, spec.template.args),
        "same-maps": f.same(spec.settings, spec.selector.matchLabels),
        "same-objects": f.same(spec.template, spec.scratch),
        selects: f.selects(spec.selector, spec.settings),
        "selects-map": f.selects(spec.selector.matchLabels, spec.settings),
        "selects-fixed": f.selects(
          { matchExpressions: [{ key: "a", operator: "NotIn", values: ["a", "b"] }] },
          spec.settings,
        ),
        "empty-list": not(or(not(f.isSet(spec.tags)), each(spec.tags).eq("b"))),
      }),
      version: when(request.apiVersion.eq("test.example/v1"), f.required(spec.alias)),
      "on-create": f.onCreate(f.must(not(container.privileged), "is wrong")),
      "one-place": f.must(and(spec.enabled, f.isSet(spec.tags), each(spec.tags).eq("a")), "is wrong", {
        field: spec.tags,
      }),
      text: f.must(spec.enabled, f.text`${spec.name}|${spec.size.times(1e6)}|${spec.tags}|${old(spec.port)}`),
      "frozen-but": f.frozen(spec.template, spec.settings, {
        except: [spec.template.args, entry(spec.settings, "a")],
      }),
      "frozen-items": f.frozen(spec.mounts, spec.quotas, {
        except: [each(spec.mounts).readOnly, eachEntry(spec.quotas).value.size],
      }),
    };
  },
  Change: ({ spec }) => {
    const container = each(spec.containers);
    const port = each(container.ports);
    return {
      ...musts({
        rises: spec.size.above(old(spec.size)),
        "item-rises": container.revision.above(old(container.revision)),
        "nested-item": port.name.eq(old(port).name),
        "beside-old": each(spec.weights).atMost(old(spec.limit)),
        "entry-stays": not(f.changed(eachEntry(spec.settings).value)),
        "keys-stay": spec.settings.keys().size().above(old(spec.limit)),
        kept: old(spec.tags)
          .orEmpty()
          .every((tag) => spec.tags.includes(tag)),
      }),
      frozen: f.frozen(spec.template, container.extra),
      "append-only": f.appendOnly(spec.tags, spec.mounts),
      immutable: f.immutable([spec.template, spec.quotas], { declaredOnly: true }),
      "immutable-items": f.immutable([container.cpu, container.args], { mayFill: [[container.cpu]] }),
    };
  },
  Block: ({ spec }) => {
    const port = each(each(spec.containers).ports);
    return {
      required: f.required(spec.scratch, each(spec.mounts).path),
      "at-least": f.atLeastOneOf(spec.name, spec.scratch),
      "at-most": f.atMostOneOf(spec.scratch, spec.template, spec.mounts),
      exactly: f.exactlyOneOf(spec.scratch, spec.settings),
      "only-when": f.onlyWhen(spec.tags, spec.enabled, false),
      "only-when-number": f.onlyWhen(spec.quotas, spec.size, 2),
      label: f.dnsLabel(spec.name),
      subdomain: f.dnsSubdomain(each(spec.tags)),
      cidr: f.cidr(each(spec.ranges)),
      unique: f.unique(each(spec.weights)),
      "unique-pair": f.unique(port.port, port.protocol.orElse("TCP")),
      "unique-when": when(spec.enabled, f.unique(each(spec.mounts).path)),
      overlap: f.noOverlap(spec.ranges, spec.range.split(",")),
    };
  },
  Choice: ({ spec }) => ({
    text: f.oneOf(each(spec.mounts).path, ["a", "b"]),
    number: f.oneOf(spec.size, [0, 1, 2, 3]),
    flag: f.oneOf(spec.enabled, [true]),
    item: f.oneOf(each(spec.weights), [1, 2, 80]),
  }),
  Version: ({ spec }) => {
    const version = f.semver(spec.version);
    return musts({
      "at-least": version.atLeast("v1.2.3"),
      ...compared("version", version, "1.2.3"),
      "no-downgrade": version.atLeast(f.semver(old(spec.version))),
      major: version.major().eq(1),
      minor: version.minor().below(10),
      patch: version.patch().eq(spec.size),
    });
  },
};
