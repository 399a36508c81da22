import fc from "fast-check";
import * as f from "../../src/index.js";
import { kind, list, object, text } from "./arbitraries.js";

const { z } = f;

/** A user's validator that takes every building block where the built-in kinds do not. */
export const gadget = f.defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Gadget",
  resource: "gadgets",
  schema: z.object({
    spec: z.object({
      size: z.int(),
      enabled: z.boolean(),
      "odd-name": z.string(),
      namespace: z.string(),
      tags: z.array(z.string()),
      template: z.object({ args: z.array(z.string()), inner: z.object({ id: z.string() }) }),
      ports: f.keyedList(
        z.object({ port: z.int(), public: z.boolean(), owner: z.string(), hosts: z.array(z.string()) }),
        "port",
      ),
    }),
  }),
  rules: ({ metadata, spec }) => {
    const port = f.each(spec.ports);
    return {
      "size-limit": f.rule({
        description: 'at most 5, "quoted" \\ and ünïcode',
        reads: { size: spec.size },
        check: ({ size = 0 }, { at }) =>
          size > 5 ? f.fieldError.invalid(at.size, size, "too big") : undefined,
        cel: ({ size }) => `// a comment\n${size} <= 5`,
      }),
      "size-grows": f.transitionRule({
        description: "may only grow",
        reads: { size: spec.size },
        check: ({ size = 0 }, { old, at }) =>
          size < (old.size ?? 0) ? f.fieldError.forbidden(at.size, "shrank") : undefined,
        cel: ({ size }, old) => `${size} >= ${old.size}`,
      }),
      "first-tag": f.rule({
        description: "the first tag is not b",
        reads: { tags: spec.tags },
        check: ({ tags }, { at }) =>
          tags?.[0] === "b" ? f.fieldError.forbidden(at.tags, "starts with b") : undefined,
        cel: ({ tags }) => `!${tags.isSet} || ${tags}[0] != "b"`,
      }),
      "public-needs-enabled": f.rule({
        description: "a public port needs spec.enabled",
        reads: { isPublic: port.public, enabled: spec.enabled },
        check: ({ isPublic, enabled }, { at }) =>
          isPublic && !enabled ? f.fieldError.forbidden(at.isPublic, "disabled") : undefined,
        cel: ({ isPublic, enabled }) => `!${isPublic} || ${enabled}`,
      }),
      "enabled-set": f.required(spec.enabled),
      "odd-name": f.oneOf(spec["odd-name"], ["no", 'say "on"']),
      "namespace-name": f.dnsSubdomain(spec.namespace),
      team: f.oneOf(f.entry(metadata.annotations, "example.com/team"), ["a"]),
      "tags-unique": f.unique(f.each(spec.tags)),
      "host-names": f.dnsSubdomain(f.each(port.hosts)),
      "template-fixed": f.immutable(spec.template),
      "port-fixed": f.immutable([port.public, port.owner], { mayFill: [[port.public]] }),
    };
  },
});

export const gadgets = kind(
  "test.example/v1",
  "Gadget",
  object({
    size: fc.constantFrom(0, 1, 2, 6, 7, undefined, null),
    enabled: fc.constantFrom(true, true, false, undefined, null),
    "odd-name": text("no", 'say "on"', "yes"),
    namespace: text("good", "good", "Bad"),
    tags: list(fc.constantFrom("a", "b", "c", "")),
    template: object({ args: list(fc.constantFrom("x", "y"), 2), inner: object({ id: text("1", "2") }) }),
    ports: list(
      object({
        port: fc.constantFrom(0, 80, 443, undefined),
        public: fc.constantFrom(true, false, undefined),
        owner: text("a", "b"),
        hosts: list(fc.constantFrom("good", "fine", "Bad"), 2),
      }),
    ),
  }),
  fc.constantFrom(
    undefined,
    { "example.com/team": "a" },
    { "example.com/team": "" },
    { "example.com/team": "b" },
  ),
);
