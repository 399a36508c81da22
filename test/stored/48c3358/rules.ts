import * as f from "fieldgate";

export * from "fieldgate/pod-security/restricted";

const { z } = f;

export const things = f.defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Thing",
  resource: "things",
  schema: z.object({
    spec: z.object({
      tier: z.string(),
      "log.level": z.string(),
      size: z.int(),
      config: z.string(),
      ports: f.keyedList(z.object({ name: z.string(), protocol: z.string() }), "name"),
    }),
  }),
  rules: ({ spec }) => ({
    tier: f.oneOf(spec.tier, ["gold", "silver"]),
    level: f.oneOf(spec["log.level"], ["info", "warn"]),
    protocol: f.oneOf(f.each(spec.ports).protocol, ["TCP"]),
    size: f.must(spec.size.atMost(10), "must be at most 10"),
    "tier-kept": f.immutable(spec.tier),
    config: f.rule({
      description: "spec.config must not be empty JSON.",
      reads: { config: spec.config },
      check: ({ config }, { at }) => (config === "{}" ? f.fieldError.invalid(at.config, config, "is empty") : undefined),
    }),
  }),
});

export const exception = f.except({ rule: "config", namespace: "sandbox" });
