// A function that runs away fails its own review, and no other.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { validatorsModule } from "../../support/files.js";
import { review } from "../../support/objects.js";
import { until } from "../../support/processes.js";
import { startServer } from "../../support/server.js";
import { thing } from "../../support/things.js";

const RULES = `--validators=${validatorsModule(`
  const leaked = [];
  const fill = (kept, make) => { for (;;) kept.push(make()); };
  const ACTS = {
    loop() { for (;;); },
    pattern: () => void /^(a+)+$/.test("a".repeat(60) + "b"),
    arrays: () => fill([], () => new Array(1e6).fill(0.5)),
    buffers: () => fill([], () => Buffer.alloc(2 ** 24, 1)),
    leak: () => fill(leaked, () => Buffer.alloc(2 ** 24, 1)),
    "one array": () => void Array.from(new Uint8Array(1e8)).concat(new Array(3e7).fill(0.5)),
    thorough() { for (const end = performance.now() + 100; performance.now() < end; ); },
  };
  const acting = (act) => f.rule({ description: "d", reads: { act }, check: (values) => ACTS[values.act]?.() });
  const schema = z.object({ spec: z.object({ act: z.string(), advice: z.string() }) });
  const define = (kind, rules) => f.defineValidator({ group: "test.example", versions: ["v1"], kind, resource: kind.toLowerCase() + "s", schema, rules });
  export default [
    define("Thing", ({ spec }) => ({ advice: f.warning(acting(spec.advice)), act: acting(spec.act) })),
    define("Other", ({ spec }) => ({ act: acting(spec.act) })),
    define("Plain", ({ spec }) => ({ act: f.must(f.not(spec.act.eq("no")), "m") })),
  ];`)}`;

async function startReady(...flags) {
  // As in the install. Node gives this limit to every thread, whatever limit the thread was started with.
  const server = await startServer([RULES, ...flags], { env: { NODE_OPTIONS: "--max-old-space-size=640" } });
  await until("readiness", async () => (await server.probe("/readyz")).ok);
  const answer = async (spec, kind = "Thing") =>
    (await server.post(review({ ...thing(spec), kind }))).json.response;
  return { ...server, answer };
}

let server;
beforeAll(async () => {
  server = await startReady("--review-budget=20s", "--function-memory=200");
});

const peakMebibytes = (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
const OUT_OF_MEMORY =
  /the rule failed: (it took more than 200 MiB of memory|its process ended, with SIGABRT) \[/;

test.each(["arrays", "buffers", "leak", "one array"])(
  "a function that allocates (%s) fails alone",
  async (act) => {
    const [runaway, ...sound] = await Promise.all(
      [{ act }, {}, { act: "thorough" }].map((spec) => server.answer(spec)),
    );
    expect(runaway.status).toMatchObject({ code: 500, message: expect.stringMatching(OUT_OF_MEMORY) });
    expect([...sound, await server.answer({})]).toEqual(
      Array(3).fill({ uid: expect.any(String), allowed: true }),
    );
    expect(peakMebibytes(server.pid)).toBeLessThan(200);
  },
);

test("a warning that allocates denies nothing", async () => {
  expect(await server.answer({ advice: "buffers" })).toMatchObject({
    allowed: true,
    warnings: [expect.stringMatching(OUT_OF_MEMORY)],
  });
});

test.each(["loop", "pattern"])(
  "no review waits for all the runaways (%s) that came before it",
  async (act) => {
    const { answer, stop } = await startReady();
    let failed = 0;
    for (let count = 0; count < 12; count++)
      answer({ act }).then(
        () => failed++,
        () => {},
      );
    const padding = "x".repeat(300_000);
    const sound = await Promise.all([
      answer({}),
      answer({ act: "thorough" }),
      answer({ padding }),
      answer({ padding }, "Other"),
      answer({ act: "thorough" }, "Other"),
      answer({ padding }, "Plain"),
    ]);
    expect(sound.map(({ allowed }) => allowed)).toEqual(sound.map(() => true));
    expect(failed).toBeLessThan(4);
    await stop("SIGKILL");
  },
);
