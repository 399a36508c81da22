// There is one evaluation, so a write gets the same errors and warnings wherever it is judged, at any size.
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { admissionHandler, judge } from "../../dist/index.js";
import { folderWith, validatorsModule } from "../support/files.js";
import { review } from "../support/objects.js";
import { fieldgate } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { thing } from "../support/things.js";

const MODULE = validatorsModule(`
  const schema = z.object({ spec: z.object({ ranges: z.array(z.string()), size: z.int(), tier: z.string() }) });
  const common = (spec) => ({
    "host-bits": f.warning(f.noHostBits(spec.ranges)),
    cidr: f.cidr(f.each(spec.ranges)),
    small: f.must(spec.size.atMost(1), "must be at most 1"),
    tier: f.immutable(spec.tier),
  });
  const own = (spec) => f.rule({ description: "d", reads: { ranges: spec.ranges },
    check: ({ ranges }, { at }) => (ranges.includes("stored") ? f.fieldError.forbidden(at.ranges, "no") : undefined) });
  const define = (kind, rules) =>
    f.defineValidator({ group: "test.example", versions: ["v1"], kind, resource: kind.toLowerCase() + "s", schema, rules });
  export default [define("Thing", ({ spec }) => common(spec)), define("Coded", ({ spec }) => ({ ...common(spec), own: own(spec) }))];`);
const FLAGS = ["--no-built-in", `--validators=${MODULE}`];

let server;
let validators;
beforeAll(async () => {
  server = await startServer([...FLAGS, "--review-budget=30s"]);
  validators = (await import(MODULE)).default;
});

const line = ({ field, message, rule }) => `${field}: ${message} [${rule}]`;

function ofAnswer({ response: { status, warnings = [] } }) {
  return {
    errors: (status?.details.causes ?? []).map(({ field, message }) => `${field}: ${message}`),
    warnings,
  };
}

async function ofCheck(sent) {
  const file = join(folderWith({ "review.json": JSON.stringify(sent) }), "review.json");
  const { violations } = JSON.parse((await fieldgate(["check", ...FLAGS, "-o", "json", file])).stdout);
  const withSeverity = (wanted) => violations.filter(({ severity }) => severity === wanted).map(line);
  return { errors: withSeverity("error"), warnings: withSeverity("warning") };
}

// The largest goes to the process for heavy reviews, and the kind with a function to one for functions.
const CASES = ["Thing", "Coded"].flatMap((kind) => [0, 3000, 30_000].map((count) => [kind, count]));

test.each(CASES)("an update of a %s with %i more ranges, which it leaves alone", async (kind, count) => {
  const ranges = ["stored", "10.0.0.1/8", ...Array(count).fill("10.0.0.0/8")];
  const [object, old] = [
    { size: 2, tier: "b" },
    { size: 1, tier: "a" },
  ].map((spec) => ({
    ...thing({ ranges, ...spec }, { name: "a" }),
    kind,
  }));
  const verdict = judge(validators, { object, old });
  const expected = { errors: verdict.errors.map(line), warnings: verdict.warnings.map(line) };
  expect([verdict.errors, verdict.warnings].map((found) => found.map(({ rule }) => rule))).toEqual([
    ["small", "tier"],
    ["host-bits", "cidr", ...(kind === "Coded" ? ["own"] : [])],
  ]);

  const sent = review(object, old);
  expect({
    server: ofAnswer((await server.post(sent)).json),
    handler: ofAnswer(admissionHandler(validators)(sent)),
    check: await ofCheck(sent),
  }).toEqual({ server: expected, handler: expected, check: expected });
});

test("a flood of one rule's errors hides no other rule", () => {
  const object = thing({ ranges: [...Array(5000).fill("bad"), "10.0.0.1/8"], size: 2 }, { name: "a" });
  expect(admissionHandler(validators)(review(object)).response.auditAnnotations).toEqual({
    "warned-rules": "host-bits",
    "denied-rules": "cidr,small",
  });
});

test("a flood of forgiven violations hides no new one", () => {
  const stored = Array(5000).fill("bad");
  const [object, old] = [[...stored, "new"], stored].map((ranges) =>
    thing({ ranges, size: 1 }, { name: "a" }),
  );
  expect(ofAnswer(admissionHandler(validators)(review(object, old))).errors).toEqual([
    expect.stringContaining("spec.ranges[5000]"),
  ]);
});
