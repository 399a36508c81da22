import { expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { define, outcome } from "../../support/things.js";

const { z, each } = f;

const FIELDS = {
  selfSigned: f.emptyIsSet(z.object({})).optional(),
  plain: z.object({}),
  ca: z.object({ secretName: z.string() }),
  size: z.int(),
  enabled: z.boolean(),
  ports: z.array(z.object({ port: z.int(), protocol: z.string() })),
};

const ca = { secretName: "a" };
const ports = [{ port: 53 }, { port: 53, protocol: "UDP" }, { port: 53, protocol: "TCP" }];

test.each([
  [(s) => f.exactlyOneOf(s.selfSigned, s.ca), { selfSigned: {} }, []],
  [(s) => f.exactlyOneOf(s.selfSigned, s.ca), { selfSigned: {}, ca }, ["spec.ca Forbidden"]],
  [(s) => f.exactlyOneOf(s.plain, s.ca), { plain: {} }, ["spec.plain Required"]],
  [(s) => f.atMostOneOf(s.selfSigned, s.ca), {}, []],
  [(s) => f.atMostOneOf(s.selfSigned, s.ca, s.size), { selfSigned: {}, size: 0 }, ["spec.size Forbidden"]],
  [(s) => f.oneOf(s.size, [1, 3]), { size: 0 }, ["spec.size NotSupported"]],
  [(s) => f.oneOf(s.size, [1, 3]), { size: 3 }, []],
  [(s) => f.oneOf(s.enabled, [true]), { enabled: false }, ["spec.enabled NotSupported"]],
  [(s) => f.onlyWhen(s.ca, s.enabled, true), { ca }, ["spec.ca Forbidden"]],
  [(s) => f.onlyWhen(s.ca, s.enabled, false), { ca }, []],
  [(s) => f.onlyWhen(s.ca, s.size, 2), { ca, size: 2 }, []],
  [(s) => f.unique(each(s.ports).port, each(s.ports).protocol), { ports }, []],
  [
    (s) => f.unique(each(s.ports).port, each(s.ports).protocol.orElse("TCP")),
    { ports },
    ["spec.ports[2].port Duplicate"],
  ],
])("%s on %j", (rule, spec, expected) => {
  expect(
    outcome(
      define(FIELDS, (fields) => ({ own: rule(fields.spec) })),
      spec,
    ),
  ).toEqual(expected);
});
