import {
  and,
  changed,
  cidr,
  defineValidator,
  duration,
  each,
  eachEntry,
  emptyIsSet,
  entry,
  exactlyOneOf,
  fieldError,
  frozen,
  immutable,
  ipAddress,
  keyedList,
  labelSelector,
  legacyField,
  must,
  not,
  old,
  onConnect,
  onCreate,
  oneOf,
  onlyWhen,
  present,
  quantity,
  required,
  rule,
  same,
  selects,
  semver,
  text,
  transitionRule,
  uniqueToNamespace,
  url,
  when,
  workloadKind,
  z,
} from "../../../src/index.js";

// Compiled, never run: each directive below fails the compilation if its line is accepted.
defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Thing",
  resource: "things",
  schema: z.object({
    spec: z.object({
      replicas: z.int().optional(),
      ranges: z.array(z.string()),
      ports: keyedList(z.object({ name: z.string(), port: z.int() }), "name"),
      // @ts-expect-error the key is not a field of the item
      others: keyedList(z.object({ name: z.string() }), "nmae"),
    }),
  }),
  rules: ({ metadata, spec }) => ({
    good: cidr(each(spec.ranges), entry(metadata.annotations, "example.com/range")),
    fixed: immutable([each(spec.ports).port, each(spec.ports).name]),
    // @ts-expect-error a misspelt field
    misspelt: required(spec.replcias),
    // @ts-expect-error a misspelt field of an item
    item: required(each(spec.ports).prot),
    // @ts-expect-error a map's keys are reached with entry()
    label: required(metadata.labels.team),
    // @ts-expect-error a number is no CIDR
    number: cidr(spec.replicas),
    // @ts-expect-error a list is no CIDR
    list: cidr(spec.ranges),
    // @ts-expect-error a number has no items
    items: required(each(spec.replicas)),
    // @ts-expect-error the items have no such field
    legacy: legacyField(spec.ranges, { replacedBy: spec.ports, as: "external" }),
    plain: rule({
      description: "",
      reads: { replicas: spec.replicas, ports: spec.ports },
      check(values, context) {
        const port: number | undefined = values.ports?.[0]?.port;
        // @ts-expect-error any field may be not set
        const replicas: number = values.replicas;
        // @ts-expect-error only what is read is given
        values.ranges;
        // @ts-expect-error a state rule sees no user
        context.user;
        return fieldError.invalid(context.at.ports.index(0).child("port"), port, `${replicas}`);
      },
    }),
    eventual: transitionRule({
      description: "",
      reads: { replicas: spec.replicas },
      // @ts-expect-error a check is synchronous
      check: async () => undefined,
      cel: (now, old) => `${now.replicas} >= ${old.replicas}`,
    }),
  }),
});

const THING = { group: "test.example", versions: ["v1"], kind: "Thing", resource: "things" };

defineValidator({
  ...THING,
  schema: z.object({}),
  rules: ({ metadata }) => ({ held: must(metadata.finalizers.includes("a"), "") }),
});

defineValidator({
  ...THING,
  schema: z.object({ metadata: z.object({ own: z.int() }) }),
  rules: ({ metadata }) => ({ both: required(metadata.own, entry(metadata.labels, "team")) }),
});

const quantities = z.object({ cpu: z.union([z.string(), z.int()]) });

defineValidator({
  ...THING,
  schema: z.object({
    spec: z.object({
      containers: keyedList(
        z.object({
          name: z.string(),
          image: z.string(),
          resources: z.object({ limits: quantities, requests: quantities }),
        }),
        "name",
      ),
      volumes: z.array(z.object({ emptyDir: emptyIsSet(z.object({})), hostPath: z.object({}).optional() })),
      tier: z.string(),
      renewBefore: z.string(),
      duration: z.string(),
      version: z.string(),
      replicas: z.int(),
      paused: z.boolean().optional(),
      // An object's fields may have the names of our methods.
      limits: z.object({ size: z.int(), in: z.string() }),
    }),
  }),
  rules: ({ metadata, spec }, { user }) => {
    const {
      image,
      resources: { limits, requests },
    } = each(spec.containers);
    const nameOf = ({ name }: { name: typeof spec.tier }) => name;
    const volume = each(spec.volumes);
    return {
      registry: must(image.startsWith("registry.example.com/"), ""),
      "cpu-burst": when(
        present(limits.cpu),
        must(quantity(limits.cpu).atMost(quantity(requests.cpu).times(2)), ""),
      ),
      team: must(entry(metadata.labels, "team").matches(/^[a-z]+$/), ""),
      tier: must(spec.tier.in(["gold", "silver"]), ""),
      "no-scratch": must(not(present(volume.emptyDir)), ""),
      renewal: must(duration(spec.renewBefore).below(duration(spec.duration)), ""),
      "no-downgrade": must(semver(spec.version).atLeast(semver(old(spec.version))), ""),
      large: when(spec.replicas.above(20), must(user.groups.includes("platform"), "")),
      fine: must(
        and(not(spec.paused), changed(old(spec).limits), spec.limits.size.above(1), spec.limits.in.eq("a")),
        "",
      ),
      entries: must(eachEntry(metadata.labels).key.startsWith(metadata.name), "", {
        field: spec,
        reason: "Forbidden",
      }),
      blocks: when(
        spec.paused,
        oneOf(spec.replicas, [1, 3]),
        onlyWhen(spec.tier, spec.paused, true),
        exactlyOneOf(volume.emptyDir, volume.hostPath),
      ),
      // @ts-expect-error a number has no prefix
      a: must(spec.replicas.startsWith("1"), ""),
      // @ts-expect-error a string is no number
      b: must(spec.replicas.atMost("20"), ""),
      // @ts-expect-error nor is a field that holds one
      c: must(spec.replicas.eq(spec.tier), ""),
      // @ts-expect-error a string is no condition
      d: must(spec.tier, ""),
      // @ts-expect-error JavaScript's ! gives no condition
      e: must(!present(spec.tier), ""),
      // @ts-expect-error a duration is no quantity
      f: must(quantity(limits.cpu).atMost(duration(spec.duration)), ""),
      // @ts-expect-error a callback must give a condition
      g: when(spec.containers.some(nameOf), required(spec.tier)),
      // @ts-expect-error an object has no methods
      h: must(volume.emptyDir.size().eq(0), ""),
      // @ts-expect-error the values have another type
      i: oneOf(spec.replicas, ["1"]),
      // @ts-expect-error an address is no range
      j: must(ipAddress(spec.tier).within(ipAddress(spec.tier)), ""),
      // @ts-expect-error a misspelt option
      k: immutable(spec.tier, { onec: spec.tier }),
      // @ts-expect-error a condition is no rule
      l: when(spec.paused, present(spec.tier)),
    };
  },
});

defineValidator({
  ...THING,
  schema: z.object({
    spec: z.object({
      selector: labelSelector,
      hosts: z.array(z.string()),
      steps: z.array(z.object({ weight: z.int(), cpu: z.string() })),
      link: z.string(),
      replicas: z.int(),
    }),
  }),
  rules: ({ metadata, spec }, { request }) => ({
    selected: must(selects(spec.selector, metadata.labels), text`${spec.hosts} of ${spec.replicas.plus(1)}`),
    kept: must(same(spec.selector, old(spec.selector)), ""),
    fixed: frozen(spec, { except: [spec.replicas, each(spec.steps).weight] }),
    last: must(spec.steps.at(-1).weight.eq(100), ""),
    weights: must(spec.steps.sum(({ weight }) => weight).atMost(100), ""),
    cpu: must(spec.steps.sum(({ cpu }) => quantity(cpu)).atMost("2"), ""),
    link: must(and(url(spec.link).scheme.eq("https"), url(spec.link).port.orElse(443).eq(443)), ""),
    short: must(spec.link.withoutSuffix("/").replace("//", "/").byteSize().atMost(63), ""),
    odd: onCreate(must(spec.replicas.modulo(2).eq(1), text`in ${request.apiVersion}`)),
    exec: onConnect("exec", must(request.command.at(0).notEq(request.container), "")),
    owned: uniqueToNamespace(each(spec.hosts), { wildcards: true }),
    // @ts-expect-error a message cannot show an object
    a: must(present(spec.link), text`${spec.selector}`),
    // @ts-expect-error a list is no selector
    b: must(selects(spec.hosts, metadata.labels), ""),
    // @ts-expect-error a constant is compared with eq()
    c: must(same(spec.link, "a"), ""),
    // @ts-expect-error an index is a constant
    d: must(present(spec.hosts.at(spec.replicas)), ""),
    // @ts-expect-error strings have no sum
    e: must(present(spec.steps.sum(({ cpu }) => cpu)), ""),
    // @ts-expect-error a port is a number
    f: must(url(spec.link).port.eq("443"), ""),
    // @ts-expect-error a condition is no rule
    g: onCreate(present(spec.link)),
  }),
});

// @ts-expect-error a workload needs the path of its template
workloadKind(THING);
