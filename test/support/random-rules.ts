// Random, well-typed rules on the fields of a widget.
import * as f from "../../src/index.js";
import { POOLS } from "./widget.js";

function randomNumbers(seed) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32;
  };
}

const RELATIONS = ["eq", "notEq", "below", "atMost", "atLeast", "above"];
const PATTERNS = [/^a/, /b$/i, /^.{2}$/, /\s/, "^[a-z]+$", /^pL+$/];

/** The values that an item gives a rule, by type. */
const OF_CONTAINER = (one) => ({
  texts: [one.name],
  integers: [one.revision],
  flags: [one.privileged],
  lists: [one.args],
  objects: [one.extra],
  cpus: [one.cpu],
  collections: [[one.ports, OF_PORT]],
});
const OF_PORT = (one) => ({ texts: [one.protocol, one.name], integers: [one.port] });
const OF_MOUNT = (one) => ({ texts: [one.path], flags: [one.readOnly], lists: [one.options] });
const OF_QUOTA = (one, key) => ({ texts: [key], integers: [one.size], lists: [one.owners] });
const OF_TEXT = (one, key) => ({ texts: key ? [one, key] : [one] });
const OF_INTEGER = (one) => ({ integers: [one] });

/** An item's values come first and often, since a rule that ignores its item shows little. */
function within(scope, added) {
  const names = Object.keys(added);
  return {
    ...scope,
    ...Object.fromEntries(
      names.map((name) => [name, [...Array(5).fill(added[name]).flat(), ...scope[name]]]),
    ),
  };
}

class Author {
  /** `pointing` is the share of rules that say where their error points. It changes nothing else. */
  constructor(seed, { hasSemver, pointing = 0.2 }) {
    this.pointing = pointing;
    this.random = randomNumbers(seed);
    this.hasSemver = hasSemver;
  }

  pick(values) {
    return values[Math.floor(this.random() * values.length)];
  }

  choose(depth, leaves, branches) {
    return this.pick(depth > 0 && this.random() < 0.6 ? branches : leaves)();
  }

  field(scope, type) {
    const value = this.pick(scope[type]);
    return scope.mayReadOld(value) && this.random() < 0.4 ? f.old(value) : value;
  }

  text(scope, depth) {
    const text = () => this.text(scope, depth - 1);
    return this.choose(
      depth,
      [() => this.field(scope, "texts")],
      [
        () => text()[this.pick(["trim", "lowerCase", "upperCase"])](),
        () =>
          text()[this.pick(["orElse", "concat", "withoutPrefix", "withoutSuffix"])](
            this.textOperand(scope, depth - 1),
          ),
        () => f.ifSet(text()),
        () => text().replace(this.pick(["a", "😀"]), this.pick(["", "bb"])),
        () => this.field(scope, "lists").at(this.pick([0, 1, -1, -2])),
        () => f.url(scope.spec.link)[this.pick(["scheme", "host", "path"])],
        () => text().onlyIf(this.condition(scope, depth - 1)),
        () => this.integer(scope, depth - 1).toText(),
        () => f.entry(scope.spec.settings, text()),
        () => f.imageReference(scope.spec.image)[this.pick(["registry", "repository", "tag", "digest"])],
      ],
    );
  }

  textOperand(scope, depth) {
    return this.random() < 0.6 ? this.pick(["a", "b", "web", ""]) : this.text(scope, depth);
  }

  walk(scope, methods, body) {
    const [collection, valuesOf] = this.pick(scope.collections);
    const walked = scope.mayReadOld(collection) && this.random() < 0.3 ? f.old(collection) : collection;
    return (this.random() < 0.4 ? walked.orEmpty() : walked)[this.pick(methods)]((item, key) =>
      body(within(scope, valuesOf(item, key))),
    );
  }

  list(scope, depth) {
    const list = () => this.list(scope, depth - 1);
    return this.choose(
      depth,
      [() => this.field(scope, "lists")],
      [
        () => this.text(scope, depth - 1).split(","),
        () => this.walk(scope, ["map"], (inner) => this.text(inner, depth - 1)),
        () => list().filter((item) => this.condition(within(scope, OF_TEXT(item)), depth - 1)),
        () => list().onlyIf(this.condition(scope, depth - 1)),
        () => list().orEmpty(),
        () => scope.spec.quotas.keys(),
      ],
    );
  }

  integer(scope, depth) {
    return this.choose(
      depth,
      [() => this.field(scope, "integers")],
      [
        () => this.text(scope, depth - 1)[this.pick(["size", "byteSize", "toInteger"])](),
        () => this.integer(scope, depth - 1).modulo(this.pick([2, -3, scope.spec.limit])),
        () => this.list(scope, depth - 1).size(),
        () => this.walk(scope, ["count"], (inner) => this.condition(inner, depth - 1)),
        () => this.integer(scope, depth - 1).orElse(this.pick([0, 2])),
      ],
    );
  }

  number(scope, depth) {
    return this.choose(
      depth,
      [() => this.integer(scope, depth), () => this.integer(scope, depth), () => scope.spec.ratio],
      [
        () =>
          this.number(scope, depth - 1)[this.pick(["plus", "minus", "times", "orElse"])](
            this.numberOperand(scope, depth - 1),
          ),
        () => this.walk(scope, ["sum"], (inner) => this.integer(inner, depth - 1)),
        () => this.integer(scope, depth),
      ],
    );
  }

  numberOperand(scope, depth) {
    return this.random() < 0.6 ? this.pick([0, 1, 2, 0.5, -1]) : this.number(scope, depth);
  }

  parsedTest(scope) {
    const { spec } = scope;
    const relation = this.pick(RELATIONS);
    const quantity = () => {
      const value = f.quantity(this.field(scope, "cpus"));
      return this.random() < 0.5 ? value : value.times(this.pick([2, 3, 0.5, 1.25]));
    };
    const range = () => this.pick([f.ipRange(spec.range), POOLS.ranges[0]]);
    return this.pick([
      () => quantity()[relation](this.pick([quantity, () => "900m", () => 1])()),
      () => spec.containers.sum(({ cpu }) => f.quantity(cpu))[relation](this.pick([quantity, () => "1.2"])()),
      () => f.duration(spec.timeout)[relation](this.pick([f.duration(spec.renewal), "1h"])),
      () => f.ipAddress(spec.address).within(range()),
      () => spec.ranges.some((one) => f.ipRange(one)[this.pick(["within", "overlaps"])](range())),
      ...(this.hasSemver ? [() => f.semver(spec.version)[relation]("1.2.3")] : []),
    ])();
  }

  condition(scope, depth) {
    const inner = () => this.condition(scope, depth - 1);
    const text = () => this.text(scope, depth - 1);
    const anyField = () => this.field(scope, this.pick(["texts", "integers", "lists", "objects"]));
    const changed = () => {
      const value = this.pick(scope[this.pick(["texts", "integers", "lists", "objects"])]);
      return scope.mayReadOld(value) ? f.changed(value) : f.present(value);
    };
    const leaves = [
      () => this.field(scope, "flags"),
      () => this.pick([f.present, f.isSet])(anyField()),
      () =>
        text()[this.pick(["eq", "notEq", "startsWith", "endsWith", "includes"])](
          this.textOperand(scope, depth - 1),
        ),
      () => text().in(["a", "web"]),
      () => text().matches(this.pick(PATTERNS)),
      () => text()[this.pick(["isDnsLabel", "isDnsSubdomain"])](),
      () => this.number(scope, depth - 1)[this.pick(RELATIONS)](this.numberOperand(scope, depth - 1)),
      () => this.list(scope, depth - 1).includes(this.textOperand(scope, depth - 1)),
      () => this.parsedTest(scope),
      () => f.same(this.field(scope, "lists"), this.field(scope, "lists")),
      () => f.selects(scope.spec.selector, scope.spec.settings),
      changed,
    ];
    return this.choose(depth, leaves, [
      () => f.not(inner()),
      () => f.and(inner(), inner()),
      () => f.or(inner(), inner()),
      () => this.walk(scope, ["some", "every"], (items) => this.condition(items, depth - 1)),
      () =>
        this.list(scope, depth - 1)[this.pick(["some", "every"])]((item) =>
          this.condition(within(scope, OF_TEXT(item)), depth - 1),
        ),
    ]);
  }

  /** The loops of a rule, and whether their items have keys. */
  items({ spec }) {
    const container = f.each(spec.containers);
    const entries = (map, valuesOf) => valuesOf(f.eachEntry(map).value, f.eachEntry(map).key);
    return this.pick([
      [[], true],
      [[], true],
      [[OF_CONTAINER(container)], true],
      [[OF_CONTAINER(container), OF_PORT(f.each(container.ports))], true],
      [[OF_CONTAINER(container), OF_TEXT(f.each(container.args))], false],
      [[OF_MOUNT(f.each(spec.mounts))], false],
      [[OF_MOUNT(f.each(spec.mounts)), OF_TEXT(f.each(f.each(spec.mounts).options))], false],
      [[OF_TEXT(f.each(spec.tags))], false],
      [[OF_TEXT(f.each(spec.alias.split(",")))], false],
      [[entries(spec.settings, OF_TEXT)], true],
      [[entries(spec.quotas, OF_QUOTA)], true],
    ]);
  }

  rule({ metadata, spec }, { user }) {
    const root = {
      texts: [
        spec.name,
        spec.alias,
        spec.template.name,
        spec["odd-name"].namespace,
        f.entry(spec.settings, "x/y.z"),
      ],
      integers: [spec.size, spec.limit],
      flags: [spec.enabled],
      lists: [spec.tags, spec.template.args],
      objects: [spec.template, spec.scratch, spec.mounts, spec.settings, spec.quotas, spec.port],
      cpus: [spec.cpu, spec.memory],
      collections: [
        [spec.containers, OF_CONTAINER],
        [spec.mounts, OF_MOUNT],
        [spec.weights, OF_INTEGER],
        [spec.settings, OF_TEXT],
        [spec.quotas, OF_QUOTA],
      ],
    };
    if (this.random() < 0.1) root.texts.push(f.entry(metadata.annotations, "team"));
    const [items, isKeyed] = this.items({ spec });
    const pairable = new Set(
      [root, ...(isKeyed ? items : [])].flatMap((values) => Object.values(values).flat(2)),
    );
    const isAboutChange = this.random() < 0.3;
    const scope = {
      ...items.reduce(within, root),
      spec,
      mayReadOld: (value) => isAboutChange && pairable.has(value),
    };

    const places = [spec.name, spec.containers, f.each(spec.weights), ...items.flatMap(({ texts }) => texts)];
    const single = () => {
      const [condition, field] = [this.condition(scope, 3), this.pick(places)];
      return f.must(condition, "is wrong", this.random() < this.pointing ? { field } : {});
    };
    return this.pick([
      single,
      single,
      single,
      () => f.when(this.condition(scope, 1), single()),
      () => (isAboutChange ? single() : f.onCreate(single())),
      () => f.when(this.condition(scope, 1), single(), single()),
      () => f.when(this.condition(scope, 1), f.atMostOneOf(this.pick(scope.objects), this.pick(scope.lists))),
      () =>
        f.when(
          this.condition(scope, 2),
          f.must(f.or(user.groups.includes("restorers"), this.condition(scope, 0)), "is wrong"),
        ),
    ])();
  }
}

/** The `rules` option of a widget's validator. */
export function randomRules(seed, count, options) {
  return (fields, context) => {
    const author = new Author(seed, options);
    return Object.fromEntries(
      Array.from({ length: count }, (_, at) => [`r${at}`, author.rule(fields, context)]),
    );
  };
}
