// A kind with a field of every type, for rules that no built-in kind has.
import fc from "fast-check";
import * as f from "../../src/index.js";
import { list, object, text } from "./arbitraries.js";

const { z } = f;
const strings = z.array(z.string());
const intOrString = z.union([z.string(), z.int()]);

const WIDGET = z.object({
  spec: z.object({
    name: z.string(),
    alias: z.string(),
    size: z.int(),
    limit: z.int(),
    ratio: z.number(),
    enabled: z.boolean(),
    port: intOrString,
    cpu: z.string(),
    memory: intOrString,
    timeout: z.string(),
    renewal: z.string(),
    version: z.string(),
    address: z.string(),
    range: z.string(),
    image: z.string(),
    link: z.string(),
    selector: f.labelSelector,
    tags: strings,
    ranges: strings,
    weights: z.array(z.int()),
    settings: z.record(z.string(), z.string()),
    quotas: z.record(z.string(), z.object({ size: z.int(), owners: strings })),
    scratch: f.emptyIsSet(z.object({ medium: z.string() })),
    template: z.object({ name: z.string(), args: strings }),
    mounts: z.array(z.object({ path: z.string(), readOnly: z.boolean(), options: strings })),
    containers: f.keyedList(
      z.object({
        name: z.string(),
        cpu: z.string(),
        revision: z.int(),
        privileged: z.boolean(),
        extra: z.object({}),
        args: strings,
        ports: f.keyedList(z.object({ port: z.int(), protocol: z.string(), name: z.string() }), [
          "port",
          "protocol",
        ]),
      }),
      "name",
    ),
    "odd-name": z.object({ namespace: z.string() }),
    sentinel: z.boolean(),
  }),
});

/** Every such validator refuses `spec.sentinel`, which shows when the API server has begun to enforce it. */
export function widgetValidator(kind, rules) {
  return f.defineValidator({
    group: "test.example",
    versions: ["v1"],
    kind,
    resource: `${kind.toLowerCase()}s`,
    schema: WIDGET,
    rules: (fields, context) => ({
      sentinel: f.must(f.not(fields.spec.sentinel), "is refused"),
      ...rules(fields, context),
    }),
  });
}

/** The OpenAPI schema of a shape. `bounds` go on every string, list and map. */
export function openApiOf(shape, { nullable = false, maxLength, maxItems } = {}, depth = 0) {
  const inner = (member) => openApiOf(member, { nullable, maxLength, maxItems }, depth + 1);
  const common = nullable && depth > 0 ? { nullable } : {};
  if (shape.kind === "list") return { ...common, type: "array", items: inner(shape.item), maxItems };
  if (shape.kind === "map")
    return { ...common, type: "object", additionalProperties: inner(shape.item), maxProperties: maxItems };
  if (shape.kind === "scalar") {
    if (shape.types.length > 1) return { ...common, "x-kubernetes-int-or-string": true };
    return { ...common, type: shape.types[0], ...(shape.types[0] === "string" && { maxLength }) };
  }
  const fields = [...shape.fields].filter(([name]) => name !== "metadata");
  if (fields.length === 0) return { ...common, type: "object", "x-kubernetes-preserve-unknown-fields": true };
  return {
    ...common,
    type: "object",
    properties: Object.fromEntries(fields.map(([name, member]) => [name, inner(member)])),
  };
}

export const POOLS = {
  words: ["a", "b", "web", "Web", " a ", "a,b", "b, a", "É😀", "a.b", "7", "-07", "a\r", "x\u00a0y"],
  quantities: [
    "1",
    "300m",
    "900m",
    "0.9",
    "1e3",
    "1k",
    "1Ki",
    "1.5Gi",
    "3Gi",
    ".5",
    "Mi",
    "0.1n",
    "1n",
    "1K",
    "1Ki ",
  ],
  durations: ["1h", "60m", "90m", "1.5h", "2160h", "0", "-5s", "1h30m", "90d", "5", "1µs"],
  versions: [
    "1.2.3",
    "v1.2.3",
    "1.10.0",
    "2.0.0",
    "1.2.3-rc.1",
    "1.2.3-rc.10",
    "1.2.3+build",
    "1.2",
    "01.2.3",
  ],
  addresses: [
    "10.1.2.3",
    "10.0.0.1",
    "192.168.0.1",
    "2001:db8::1",
    "::ffff:10.0.0.1",
    "010.0.0.1",
    "fe80::1%eth0",
  ],
  ranges: [
    "10.0.0.0/8",
    "10.1.0.0/16",
    "10.1.2.3/16",
    "192.168.0.0/24",
    "2001:db8::/32",
    "::/0",
    "10.0.0.0",
    "010.0.0.0/8",
  ],
  images: [
    "nginx",
    "nginx:latest",
    "team/app:1",
    "registry.example.com/app:1@sha256:ab",
    "localhost:5000/app",
    "docker.io/nginx:1",
    "app@sha256:ab",
    "Registry-1.Docker.IO/nginx",
    "registry.hub.docker.com:443/team/app",
    "QUAY.io/app",
  ],
  urls: [
    "https://example.com",
    "HTTPS://User:1@Example.COM:8443/a/😀?b=/c#d",
    "https://example.com:443@evil.example/a",
    "https://evil.example#@example.com/",
    "https://example.com\\@evil.example/",
    "http://[2001:DB8::1]:80/",
    "http://[::1]",
    "file:///a",
    "example.com/a",
    "https://example.com/\n",
    "https://example.com:/",
  ],
};

const pick = (...values) => fc.constantFrom(...values, ...values, undefined, null);
const word = text(...POOLS.words);
const name = text("a", "b", "web");
const whole = pick(0, 1, 2, 3, 80, -1, -3);
const flag = pick(true, false);
const words = list(fc.constantFrom("a", "b", "web", "Web", ""));
const mapOf = (value) =>
  fc.oneof(
    {
      weight: 6,
      arbitrary: fc.dictionary(fc.constantFrom("a", "b", "web", "x/y.z"), value, {
        maxKeys: 3,
        noNullPrototype: true,
      }),
    },
    pick(undefined),
  );

const spec = object({
  name: word,
  alias: word,
  size: whole,
  limit: whole,
  ratio: pick(0, 0.5, 1, 2.5, 80),
  enabled: flag,
  port: pick(80, 0, "80", "web", ""),
  cpu: text(...POOLS.quantities),
  memory: pick(1, 1000, ...POOLS.quantities),
  timeout: text(...POOLS.durations),
  renewal: text(...POOLS.durations),
  version: text(...POOLS.versions),
  address: text(...POOLS.addresses),
  range: text(...POOLS.ranges),
  image: text(...POOLS.images),
  link: text(...POOLS.urls),
  selector: object({
    matchLabels: pick({}, { a: "a" }, { web: "b", b: "" }),
    matchExpressions: list(
      object({ key: name, operator: text("In", "NotIn", "Exists", "DoesNotExist", "Like"), values: words }),
      1,
    ),
  }),
  tags: words,
  ranges: list(fc.constantFrom(...POOLS.ranges)),
  weights: list(fc.constantFrom(0, 1, 2, 80)),
  settings: mapOf(name),
  quotas: mapOf(object({ size: whole, owners: words })),
  "odd-name": object({ namespace: name }),
  scratch: pick({}, { medium: "Memory" }, undefined),
  template: object({ name, args: words, undeclared: pick(1, 2) }),
  mounts: list(object({ path: name, readOnly: flag, options: words })),
  containers: list(
    object({
      name,
      cpu: text("1", "300m", "0.3", "900m", "1K", "-1n", "1.5Ti", "1P"),
      revision: whole,
      privileged: flag,
      extra: pick({}, { a: 1 }, { a: [1, { b: 2 }] }, undefined),
      args: words,
      ports: list(object({ port: pick(80, 443), protocol: text("TCP", "UDP"), name }), 2),
    }),
  ),
});

const annotations = fc.constantFrom(undefined, { team: "a" }, { team: "" }, { team: "Web", "x/y.z": "a" });

export function widgets(kind) {
  return fc.record({ spec, annotations }).map((parts) =>
    JSON.parse(
      JSON.stringify({
        apiVersion: "test.example/v1",
        kind,
        metadata: { name: "sample", annotations: parts.annotations },
        spec: parts.spec,
      }),
    ),
  );
}
