import {
  cidr,
  defineValidator,
  each,
  entry,
  fieldError,
  immutable,
  keyedList,
  legacyField,
  required,
  rule,
  transitionRule,
  z,
} from "../../src/index.js";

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
