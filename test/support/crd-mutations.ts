// Seeded changes to a CRD's schema, of every kind that `crd diff` knows.
import { definitionOf } from "../../src/k8s/crd/definition.js";
import { allNodes } from "../../src/k8s/structural/nodes.js";

const CEL = "x-kubernetes-validations";

export const nodesIn = (crd) => [...allNodes(definitionOf(crd).versions[0].root)];

/** One version of a CRD, without the descriptions that are most of its size. */
export function withOneVersion({ apiVersion, kind, metadata, spec }, name) {
  const version = { ...spec.versions.find((one) => (name ? one.name === name : one.storage)), storage: true };
  const crd = {
    apiVersion,
    kind,
    metadata: { name: metadata.name },
    spec: { ...spec, conversion: undefined, versions: [version] },
  };
  return JSON.parse(
    JSON.stringify(crd, (key, value) =>
      key === "description" && typeof value === "string" ? undefined : value,
    ),
  );
}

/** `random` is from `variationsFrom`. A mutation changes a schema in place, and may leave it as it is. */
function mutationsOf({ below, pick, valueFor }) {
  const set =
    (key, ...values) =>
    (schema) => {
      schema[key] = pick(values);
    };
  const toggle =
    (key, ...values) =>
    (schema) => {
      if (key in schema && below(3) > 0) delete schema[key];
      else schema[key] = pick(values);
    };
  const shift =
    (key, ...values) =>
    (schema) => {
      if (key in schema && below(3) > 0)
        schema[key] = pick([Math.floor(schema[key] / 2), schema[key] + 1, 2 * schema[key]]);
      else toggle(key, ...values)(schema);
    };
  const rule = (write) => (schema) => {
    schema[CEL] = [...(schema[CEL] ?? []), { rule: write(schema) }];
  };
  const name = (schema) =>
    pick(
      Object.keys(schema.properties ?? {}).filter((one) => /^[a-z]\w+$/i.test(one) && one !== "namespace"),
    ) ?? "extra";
  const field = (more) => (schema) => {
    if (!schema.additionalProperties)
      schema.properties = { ...schema.properties, extra: { type: "string", ...more } };
  };
  const require = (choose) => (schema) => {
    if (schema.properties) schema.required = [...new Set([...(schema.required ?? []), choose(schema)])];
  };
  const branch = (junctor) => (schema) => {
    if (schema.properties) schema[junctor] = [...(schema[junctor] ?? []), { required: [name(schema)] }];
  };
  const both =
    (...steps) =>
    (schema) => {
      for (const step of steps) step(schema);
    };
  const edited = (text, edits) =>
    text.replace(...(pick(edits.filter(([from]) => from.test(text))) ?? ["", ""]));

  const any = [
    toggle("nullable", true),
    (schema) => toggle("default", valueFor(schema))(schema),
    (schema) => {
      for (const key of ["enum", "required", "oneOf", "anyOf", CEL]) schema[key]?.reverse();
      schema.description = "Another.";
    },
    (schema) => schema[CEL]?.splice(below(schema[CEL].length), 1),
    (schema) => {
      const entry = schema[CEL]?.[below(schema[CEL].length)];
      if (entry)
        entry.rule = edited(entry.rule, [
          [/ == /, " != "],
          [/ \|\| /, " && "],
          [/ && /, " || "],
          [/: true/, ": false"],
          [/<= ?\d+/, "< 1"],
          [/'(\w+)'/, "'$1s'"],
        ]);
    },
  ];
  const scalar = [
    (schema) =>
      schema.enum
        ? schema.enum.splice(below(schema.enum.length), 1)
        : set("enum", [valueFor(schema)])(schema),
    (schema) => (below(2) ? schema.enum?.push(schema.type === "string" ? "Extra" : 77) : delete schema.enum),
    rule(() => "self == oldSelf"),
  ];
  const number = [
    ...scalar,
    shift("minimum", 0, 1, 10),
    shift("maximum", 10, 1000),
    set("multipleOf", 1, 2),
    set("type", "number", "integer", "string"),
    (schema) => "maximum" in schema && toggle("exclusiveMaximum", true)(schema),
    rule(() => "self != 80"),
  ];
  const byType = {
    integer: number,
    number,
    boolean: [set("enum", [true], [true, false]), rule(() => "self")],
    string: [
      ...scalar,
      shift("minLength", 1, 3),
      shift("maxLength", 4, 63, 5000),
      toggle("pattern", "^[a-z]+$", "^\\S*$", "^.*$"),
      toggle("format", "hostname", "date-time", "ipv4", "password"),
      (schema) => {
        if (schema.pattern)
          schema.pattern = edited(schema.pattern, [
            [/0-9/, "1-9"],
            [/a-z/, "a-zA-Z"],
            [/\*/, "{0,20}"],
            [/\$$/, ""],
            [/\)\?/, ")"],
          ]);
      },
      rule(() =>
        pick(["!self.startsWith('a')", "self.size() < 9", "self.matches('^[^.]*$')", "self != 'foo'"]),
      ),
      set("type", "integer"),
    ],
    array: [
      shift("minItems", 1, 2),
      shift("maxItems", 1, 20),
      (schema) => schema.items.type !== "object" && toggle("x-kubernetes-list-type", "set")(schema),
      (schema) => {
        const keys = schema.items.required?.slice(0, 1);
        const type = schema["x-kubernetes-list-type"] === "map" || !keys ? "atomic" : "map";
        Object.assign(schema, {
          "x-kubernetes-list-type": type,
          "x-kubernetes-list-map-keys": type === "map" ? keys : undefined,
        });
      },
      rule(() => "self.size() != 2"),
    ],
    object: [
      field({}),
      field({ default: "a" }),
      both(
        field({}),
        require(() => "extra"),
      ),
      both(
        field({ default: "a" }),
        require(() => "extra"),
      ),
      both(
        field({}),
        rule((schema) => `!has(self.extra) || has(self.${name(schema)})`),
      ),
      both(
        field({ default: "a" }),
        rule((schema) => `!has(self.extra) || has(self.${name(schema)})`),
      ),
      require(name),
      (schema) => schema.required?.pop(),
      (schema) => delete schema.properties?.[name(schema)],
      shift("minProperties", 1, 2),
      shift("maxProperties", 1, 3),
      toggle("x-kubernetes-preserve-unknown-fields", true),
      branch("oneOf"),
      branch("anyOf"),
      (schema) => schema.oneOf?.pop(),
      rule((schema) => `has(self.${name(schema)}) == has(self.${name(schema)})`),
      rule((schema) => `!(has(self.${name(schema)}) && has(self.${name(schema)}))`),
    ],
  };
  return { any, byType };
}

/** A copy of a CRD with one field's schema changed. `isWanted` chooses among the fields. */
export function mutated(crd, random, isWanted = () => true) {
  const { any, byType } = mutationsOf(random);
  for (;;) {
    const copy = structuredClone(crd);
    const nodes = nodesIn(copy).filter((node) => /^(spec|status)/.test(`${node.field}`) && isWanted(node));
    const { schema, field } = nodes[random.below(nodes.length)];
    const options = [...any, ...(byType[schema.type] ?? [])];
    const before = JSON.stringify(schema);
    options[random.below(options.length)](schema);
    if (JSON.stringify(schema) !== before) return { crd: JSON.parse(JSON.stringify(copy)), field };
  }
}
