// What ends here would run for minutes or for ever without a budget, so no test needs a stopwatch.
import { beforeAll, describe, expect, test } from "vitest";
import { folderWith, validatorsModule } from "../../support/files.js";
import { review, service, tenant } from "../../support/objects.js";
import { fieldgate, until } from "../../support/processes.js";
import { startServer } from "../../support/server.js";
import { thing } from "../../support/things.js";

const RULES = `--validators=${validatorsModule(`
  const ACTS = {
    loop() { for (;;); },
    exit: () => process.exit(3),
    abort: () => process.kill(process.pid, "SIGKILL"),
    floating() { Promise.reject(new Error("left behind")); },
    timer() { setTimeout(() => { throw new Error("later"); }); },
    spin() { (async () => { for (;;) await 0; })(); },
    promises: () => [1, 2].map(() => Promise.reject(new Error("listed"))),
    spoil(at) { at.act.segments[1].name = "spoilt"; },
    refuse: (at) => f.fieldError.forbidden(at.act, "no"),
    *endless(at) { for (;;) yield f.fieldError.forbidden(at.act, "no"); },
  };
  const acting = (act) => f.rule({ description: "d", reads: { act }, check: (values, { at }) => ACTS[values.act]?.(at) });
  const cubic = (list) => f.must(list.every((a) => list.every((b) => list.every((c) => a.plus(b).plus(c).atLeast(0)))), "m");
  const schema = z.object({ spec: z.object({ act: z.string(), second: z.string(), advice: z.string(), numbers: z.array(z.int()), size: z.int() }) });
  const define = (kind, rules, more) => f.defineValidator({ group: "test.example", versions: ["v1"], kind, resource: kind.toLowerCase() + "s", schema, rules, ...more });
  const small = (spec) => f.must(f.not(spec.size.above(1)), "m");
  export default [
    define("Thing", ({ spec }) => ({ advice: f.warning(acting(spec.advice)), act: acting(spec.act), second: acting(spec.second) })),
    define("Open", ({ spec }) => ({ act: acting(spec.act), small: small(spec) }), { failurePolicy: "Ignore" }),
    define("Cube", ({ spec }) => ({ cubic: f.when(f.present(spec.numbers), cubic(spec.numbers)), small: small(spec) })),
    define("Advised", ({ spec }) => ({ cubic: f.warning(cubic(spec.numbers)), sum: f.must(spec.numbers.every((one) => one.atLeast(0)), "m") })),
  ];`)}`;

let server;
beforeAll(async () => {
  server = await startServer([RULES, "--review-budget=0.3s"]);
});

const of = (kind, spec, metadata) => ({ ...thing(spec, metadata), kind });
const answer = async (object, old) => (await server.post(review(object, old))).json.response;
const numbers = [...Array(5000).keys()];
const failure = (rule, why = "the review ran out of its 0.3 s") =>
  expect.stringContaining(`the rule failed: ${why} [${rule}]`);
const refusal = (...args) => ({ allowed: false, status: { code: 500, message: failure(...args) } });

describe.each([
  ["an endless function", "Thing", { act: "loop" }, "act"],
  ["an expression of 10^11 steps", "Cube", { numbers }, "cubic"],
])("%s", (_, kind, spec, rule) => {
  test("is no way around a kind that fails closed, and is logged and counted", async () => {
    expect(await answer(of(kind, spec))).toMatchObject(refusal(rule));
    await server.logged(
      (line) => line.msg === "a review ran out of time" && line.kind === kind && line.rule === rule,
    );
    expect(await server.metrics()).toContain(`fieldgate_reviews_out_of_time_total{kind="${kind}"} 1`);
  });

  test("holds no finalizer, but lets no change through", async () => {
    const stored = of(kind, spec, { finalizers: ["a"] });
    expect((await answer(of(kind, spec), stored)).allowed).toBe(true);
    expect(await answer(of(kind, spec), of(kind, {}))).toMatchObject(refusal(rule));
  });
});

test("the other rules still decide", async () => {
  expect(await answer(of("Open", { act: "loop" }))).toMatchObject({
    allowed: true,
    warnings: [failure("act")],
  });
  expect(await answer(of("Open", { act: "loop", size: 2 }))).toMatchObject({
    allowed: false,
    status: { code: 422 },
  });
  expect(await answer(of("Cube", { numbers, size: 2 }), of("Cube", { numbers }))).toMatchObject({
    allowed: false,
    status: { code: 422 },
  });
});

test("a warning that runs out of time causes no denial", async () => {
  expect(await answer(of("Thing", { advice: "loop" }))).toMatchObject({
    allowed: true,
    warnings: [failure("advice")],
  });
  expect(await answer(of("Advised", { numbers }))).toMatchObject({
    allowed: true,
    warnings: [failure("cubic")],
  });
});

test("three endless functions in one review still get a verdict", async () => {
  expect(await answer(of("Thing", { advice: "loop", act: "loop", second: "loop" }))).toMatchObject(
    refusal("act"),
  );
});

test("a function that yields errors without end fills the answer", async () => {
  expect((await answer(of("Thing", { act: "endless" }))).status.message).toContain(
    "at least 900 more errors",
  );
});

test.each([
  ["floating", true, "left behind"],
  ["timer", true],
  ["spin", true],
  ["promises", false],
  ["exit", false],
  ["abort", false],
  ["spoil", false],
])("after a function's %s, reviews go on as before", async (act, allowed, logged) => {
  expect((await answer(of("Thing", { act }))).allowed).toBe(allowed);
  if (logged) await server.logged(({ error }) => error?.includes(logged));
  expect((await answer(of("Thing", { act: "refuse" }))).status.details.causes).toMatchObject([
    { field: "spec.act", reason: "FieldValueForbidden" },
  ]);
});

test("while a function loops, probes and other kinds are answered, and SIGTERM ends the process", async () => {
  const patient = await startServer([
    RULES,
    "--review-budget=30s",
    "--shutdown-delay=0",
    "--request-timeout=1s",
  ]);
  await until("readiness", async () => (await patient.probe("/readyz")).ok);
  const stuck = patient.post(review(of("Thing", { act: "loop" }))).then(
    () => "answered",
    () => "cut off",
  );
  for (let count = 0; count < 20; count++) {
    expect((await patient.post(review(tenant([])))).json.response.allowed).toBe(true);
    expect((await patient.probe("/healthz")).status).toBe(200);
  }
  expect([await patient.stop(), await stuck]).toEqual([0, "cut off"]);
});

test("a large list that an update leaves alone still gets its warnings", async () => {
  const patient = await startServer(["--review-budget=30s"]);
  const huge = service(Array(390_000).fill("::1/0"));
  const updateTo = async (object) => (await patient.post(review(object, huge))).json.response;
  expect(await updateTo(huge)).toMatchObject({
    allowed: true,
    auditAnnotations: { "warned-rules": "source-range-host-bits,source-range-covered" },
  });
  expect((await updateTo({ ...huge, spec: { ...huge.spec, type: "NodePort" } })).status.message).toContain(
    "source-range-service-type",
  );
});

test("a rejection that a rule leaves behind does not change the verdict of check", async () => {
  const result = await fieldgate([
    "check",
    RULES,
    folderWith({ "a.yaml": of("Thing", { act: "floating" }), "b.yaml": of("Thing", {}) }),
  ]);
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 objects checked"),
    stderr: expect.stringContaining("left behind"),
  });
});
