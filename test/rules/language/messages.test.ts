import { describe, expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { review } from "../../support/objects.js";
import { define, thing } from "../../support/things.js";

const { z, each, eachEntry, entry, must, text } = f;

const FIELDS = {
  name: z.string(),
  port: z.int(),
  on: z.boolean(),
  tags: z.array(z.string()),
  map: z.record(z.string(), z.string()),
};
const one = (rule) => define(FIELDS, ({ spec }, context) => ({ own: rule(spec, context) }));
const messagesOf = (validator, object, old) =>
  f.judge(validator, { object, old }).errors.map(({ message }) => message);

test.each([
  [(s) => text`${s.name} is too long for ${s.port.orElse(0)}`, { name: "a" }, "a is too long for 0"],
  [(s) => text`${s.name}, ${f.old(s.name)} and ${s.tags}`, { tags: [] }, "<none>, <none> and <none>"],
  [(s) => text`${s.tags} of ${3}`, { tags: ["a", "b"] }, "a, b of 3"],
  [(s) => text`${s.name}!`, { name: "a\n\x1b[2J" }, String.raw`a\n\x1b[2J!`],
  [(s) => text`${s.name}!`, { name: "x".repeat(1e6) }, `${"x".repeat(117)}...!`],
])("%s on %#", (message, spec, expected) => {
  const validator = one((s) => must(s.on, message(s)));
  expect(messagesOf(validator, thing(spec))).toEqual([`Required value: ${expected}`]);
});

test("a value in a message is no part of the verdict", () => {
  const validator = one((s) => must(s.on, text`${s.name} ${s.port}`));
  expect(f.judge(validator, { object: thing({ on: true, port: "x" }) }).allowed).toBe(true);
  expect(f.judge(validator, { object: thing({ name: "b" }), old: thing({ name: "a" }) }).allowed).toBe(true);
  expect(validator.rules.get("own").description).toBe("`spec.on`: <spec.name> <spec.port>.");
});

test.each([
  [(s) => must(s.on, text`${s.map}`), "spec.map is a map"],
  [(s) => must(s.on, text`${f.quantity(s.name)}`), "is a quantity"],
  [(s) => must(s.on, text`${s.nmae}`), "the schema has no field spec.nmae"],
  [(s) => must(s.on, text("a")), "with no brackets"],
  [(s) => must(s.on, `${text`${s.name}`} a`), "cannot be joined to a string"],
  [(s) => must(s.on, `${s.name} is wrong`), "text`...`"],
  [(s, { namespace }) => must(s.on, text`${entry(namespace.labels, "a")}`), "reads other objects"],
])("%s fails at load", (rule, message) => {
  expect(() => one(rule)).toThrow(message);
});

describe("a Secret's data", () => {
  const APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  const secret = (value) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "a", annotations: { [APPLIED]: value } },
    data: { key: value },
  });
  const shown = (rule, value = "c2VjcmV0") => {
    const schema = z.object({ data: z.record(z.string(), z.string()) });
    const kind = { group: "", versions: ["v1"], kind: "Secret", resource: "secrets" };
    const validator = f.defineValidator({ ...kind, schema, rules: (fields) => ({ own: rule(fields) }) });
    return messagesOf(validator, secret(value), secret("b2xkb25l"));
  };

  test.each([
    [({ data }) => must(eachEntry(data).value.eq("a"), "m")],
    [
      ({ data }) =>
        must(
          entry(data, "key").eq("a"),
          text`${entry(data, "key").lowerCase()} ${f.old(entry(data, "key"))}`,
        ),
    ],
    [
      ({ data }) =>
        must(each(entry(data, "key").split(",")).eq("a"), text`${each(entry(data, "key").split(","))}`),
    ],
    [({ data }) => must(entry(data, "key").eq("a"), text`${data.map((value) => value)}`)],
    [
      ({ metadata }) =>
        must(eachEntry(metadata.annotations).value.eq("a"), text`${entry(metadata.annotations, APPLIED)}`),
    ],
    [({ data }) => f.frozen(data)],
    [({ data }) => f.immutable(entry(data, "key"))],
    [
      ({ data }) =>
        f.rule({
          description: "d",
          reads: { data },
          check: (values, { at }) => f.fieldError.invalid(at.data, values.data, "m"),
        }),
    ],
  ])("is not shown by %s", (rule) => {
    expect(shown(rule)).toEqual([expect.not.stringMatching(/c2VjcmV0|b2xkb25l/i)]);
  });

  test("is not shown when it has the wrong type", () => {
    expect(shown(({ data }) => f.required(entry(data, "key")), 123456)).toEqual([
      expect.not.stringContaining("123456"),
    ]);
  });

  test("has keys and sizes that are shown", () => {
    const rule = ({ data }) => {
      const { key, value } = eachEntry(data);
      return must(value.eq("a"), text`${key} of ${data.keys()} has ${value.byteSize()} bytes: ${value}`);
    };
    expect(shown(rule)).toEqual(["Invalid value: key of key has 8 bytes: <hidden>"]);
  });
});

describe("a warning that is too long", () => {
  const LINK = "https://wiki.example.com/platform/policies/corp-registry";
  const ADVICE = `must come from corp.io, or from a mirror of it; see ${LINK}`;
  const long = "x".repeat(300);
  function warningOf(rule) {
    const handle = f.admissionHandler(one((s) => f.warning(rule(s))));
    const { response } = handle(review(thing({ name: long, map: { [long]: long } })));
    expect(response.warnings[0].length).toBeLessThanOrEqual(256);
    return response.warnings[0];
  }

  test.each([
    [(s) => must(s.name.eq("a"), `${"so ".repeat(10)}${ADVICE}`)],
    [(s) => must(s.name.eq("a"), text`${s.name} and ${s.name} ${ADVICE}`)],
    [(s) => must(eachEntry(s.map).value.eq("a"), ADVICE)],
  ])("loses only some of its values: %s", (rule) => {
    expect(warningOf(rule)).toMatch(new RegExp(`^spec.*x\\.\\.\\..*${ADVICE} \\[own\\]$`));
  });

  test("keeps its link even if its own words do not fit", () => {
    expect(warningOf((s) => must(s.on, `${"word ".repeat(60)}${LINK}`))).toMatch(
      new RegExp(`\\.\\.\\. ${LINK} \\[own\\]$`),
    );
  });
});
