import fc from "fast-check";

const isContainer = (value) => typeof value === "object" && value !== null;
const isObject = (value) => isContainer(value) && !Array.isArray(value);
const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });

const TEXTS = ["", "a", "ab", "abcd", "A", "10Gi", "50%", "😀😀😀", "10.0.0.0/8", "2024-02-29T10:00:00Z"];
const NUMBERS = [0, 1, -1, 2, 3, 6, 65, 0.5, 1.5, 0.3, -2.5, 3.0000000001, 70000, 2 ** 31, 2 ** 60, 1e30];
const ANYTHING = [null, null, true, "x", 7, 1.5, [], {}, ["x"], [null], { a: { b: 1 } }, [[{ a: null }]]];
const KEYS = ["a", "b", "extra", "Name", "a.b/c~d", "0", "__proto__", "constructor", "toString"];
const METADATA = [
  { labels: { a: "b", c: null } },
  { labels: {}, annotations: null, finalizers: [], creationTimestamp: null },
  { labels: { a: 1 } },
  { annotations: ["a"] },
  { label: { a: "b" }, Name: "a" },
  { ownerReferences: [{ apiVersion: "v1", kind: "Pod", name: "a", uid: "1", extra: true }] },
];

/** Seeded changes to objects, which follow a schema so as to reach every part of it. `known` has likely values by a field's name. */
export function variationsFrom(seed, known = new Map()) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 100_003 });
  let next = 0;
  const below = (count) => numbers[next++ % numbers.length] % count;
  const pick = (list) => structuredClone(list[below(list.length)]);

  function objectFor(schema, depth) {
    const object = schema["x-kubernetes-embedded-resource"] ? { apiVersion: "v1", kind: "Pod" } : {};
    const properties = Object.entries(schema.properties ?? {});
    for (const [name, one] of properties) {
      const isWanted = schema.required?.includes(name) || (depth < 3 && below(properties.length + 1) < 2);
      if (isWanted) put(object, name, valueFor(one, depth + 1, name));
    }
    for (let left = schema.additionalProperties ? below(4) : 0; left > 0; left--)
      put(object, pick(KEYS), valueFor(schema.additionalProperties, depth + 1));
    return object;
  }

  function valueFor(schema, depth = 0, name = undefined) {
    if (known.has(name) && !schema?.enum && below(4) > 0) return pick(known.get(name));
    if (schema?.enum && below(8) > 0) return pick(schema.enum);
    if (schema?.["x-kubernetes-int-or-string"]) return pick([...TEXTS, ...NUMBERS]);
    const makers = {
      object: () => objectFor(schema, depth),
      array: () => Array.from({ length: below(4) }, () => valueFor(schema.items, depth + 1)),
      string: () => pick(TEXTS),
      integer: () => pick(below(4) ? [1, 2, 3, 80] : NUMBERS),
      number: () => pick(NUMBERS),
      boolean: () => below(2) === 0,
    };
    return makers[schema?.type]?.() ?? pick(ANYTHING);
  }

  const schemaAt = (schema, holder, key) => {
    if (Array.isArray(holder)) return schema?.items;
    return Object.hasOwn(schema?.properties ?? {}, key)
      ? schema.properties[key]
      : schema?.additionalProperties;
  };

  /** Metadata is varied apart, since the API server has rules for its names that are not the CRD's. */
  function containersOf(value, schema, path = []) {
    const keys = Object.keys(value).filter((key) => key !== "metadata" && isContainer(value[key]));
    const inner = keys.flatMap((key) =>
      containersOf(value[key], schemaAt(schema, value, key), [...path, key]),
    );
    return [{ value, schema, isRoot: path.length === 0 }, ...inner];
  }

  function changeList(list, schema) {
    const at = below(list.length + 1);
    const changes = [
      () => list.push(valueFor(schema?.items)),
      () => list.push(list.length > 0 ? pick(list) : null),
      () => list.splice(at, 1),
      () => list.splice(at, 1, pick(ANYTHING)),
      () => list.reverse(),
    ];
    changes[below(changes.length)]();
  }

  function changeObject(object, schema, isRoot) {
    const isFree = (key) => key !== "metadata" && !(isRoot && ["apiVersion", "kind"].includes(key));
    const present = pick(Object.keys(object).filter(isFree)) ?? "a";
    const described = pick(Object.keys(schema?.properties ?? {}).filter(isFree)) ?? pick(KEYS);
    const fill = () => put(object, described, valueFor(schemaAt(schema, object, described), 0, described));
    const changes = [
      fill,
      fill,
      fill,
      fill,
      () => put(object, described, null),
      () => put(object, below(2) ? present : described, pick(ANYTHING)),
      () => put(object, pick(KEYS), pick(ANYTHING)),
      () => delete object[present],
    ];
    if (isRoot || schema?.["x-kubernetes-embedded-resource"])
      changes.push(
        ...Array(3).fill(() => put(object, "metadata", { ...object.metadata, ...pick(METADATA) })),
      );
    changes[below(changes.length)]();
  }

  function vary(sample, rootSchema, count = 1 + below(3)) {
    const object = JSON.parse(JSON.stringify(sample));
    for (let left = count; left > 0; left--) {
      const containers = containersOf(object, rootSchema);
      const { value, schema, isRoot } = containers[below(containers.length)];
      if (isObject(value)) changeObject(value, schema, isRoot);
      else changeList(value, schema);
    }
    return object;
  }

  return { below, pick, valueFor, vary };
}
