import { expect, test } from "vitest";
import {
  admissionHandler,
  builtIn,
  defineValidator,
  must,
  rule,
  uniqueInCluster,
  z,
} from "../../src/index.js";
import { exampleReview } from "../support/files.js";
import { review } from "../support/objects.js";
import { startServer } from "../support/server.js";
import { thing } from "../support/things.js";

const things = (rules, more) =>
  defineValidator({
    ...{ group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", scope: "Namespaced" },
    schema: z.object({ spec: z.object({ size: z.int() }) }),
    rules,
    ...more,
  });

test("it answers as the server does", async () => {
  const [server, answer] = [await startServer(), admissionHandler(Object.values(builtIn))];
  for (const kind of ["cloudstackcluster", "dnsrecordset", "service", "tenantcontrolplane"])
    for (const one of ["allowed", "denied"].map((verdict) => exampleReview(`${kind}-${verdict}`)))
      expect(answer(one)).toEqual((await server.post(one)).json);
});

test("it takes modes and a code, and tells of a rule that throws", () => {
  const errors = [];
  const validator = things(({ spec }) => ({
    small: must(spec.size.atMost(1), "m"),
    broken: rule({ description: "d", reads: { size: spec.size }, check: () => JSON.parse("{") }),
  }));
  const answer = admissionHandler(validator, {
    mode: ["Thing/broken=warn"],
    denyCode: 403,
    onRuleError: (id, thrown) => errors.push([id, thrown.name]),
  });
  expect([answer(review(thing({ size: 2 }))).response.status.code, errors]).toEqual([
    403,
    [["broken", "SyntaxError"]],
  ]);
  expect(() => answer(thing({}))).toThrow("not an AdmissionReview");
});

test("the path says whether the API server has matched a namespace selector", () => {
  const answer = admissionHandler(
    things(({ spec }) => ({ small: must(spec.size.atMost(1), "m") }), {
      namespaceSelector: { matchLabels: { a: "b" } },
    }),
  );
  const allowedAt = (path) => answer(review(thing({ size: 2 })), path).response.allowed;
  expect([allowedAt(), allowedAt("/hooks/validate-test-example-v1-thing")]).toEqual([false, true]);
});

test("it refuses rules that it would have to skip", () => {
  expect(() => admissionHandler(things(({ spec }) => ({ alone: uniqueInCluster(spec.size) })))).toThrow(
    "read other objects",
  );
  expect(() => admissionHandler(builtIn)).toThrow("takes a validator");
});
