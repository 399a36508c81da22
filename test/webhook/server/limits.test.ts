import { once } from "node:events";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { afterEach, beforeAll, expect, test } from "vitest";
import {
  cloudStack,
  domain,
  manyDomains,
  manyRanges,
  network,
  review,
  service,
  tenant,
} from "../../support/objects.js";
import { startServer } from "../../support/server.js";

const MANY = 100_000;
const MIB = 1024 * 1024;

let server;
beforeAll(async () => {
  // These show that no rule is quadratic, so a slow machine must not end them early.
  server = await startServer(["--review-budget=30s"]);
});
afterEach(async () => expect((await server.post(review(tenant([])))).json.response.allowed).toBe(true));

const answer = async (body) => (await server.post(body)).json.response;
const badRanges = manyRanges(MANY).map((range) => `x${range}`);

test("two objects of 3 MB", async () => {
  const object = { ...tenant([]), status: "<".repeat(1_000_000) + "a".repeat(2_000_000) };
  expect((await answer(JSON.stringify(review(object, object)).replaceAll("<", "\\u003c"))).allowed).toBe(
    true,
  );
});

test("100,000 bad entries give 100 causes and a count", async () => {
  const { status } = await answer(review(tenant(badRanges)));
  expect(status.details.causes).toHaveLength(100);
  expect(status.details.causes[99].message).toMatch(
    /\(and at least 900 more errors\) \[source-range-cidr\]$/,
  );
  expect(status.message).toContain("and at least 900 more errors");
});

test("100,000 forgiven entries stay within the budget for warnings", async () => {
  const { allowed, warnings } = await answer(review(tenant(badRanges.toReversed()), tenant(badRanges)));
  expect(allowed).toBe(true);
  expect(warnings.join("").length).toBeLessThanOrEqual(4096);
  expect(warnings.at(-1)).toBe(`and ${MANY - warnings.length + 1} more warnings`);
});

const small = (name, more) => ({ name, ...more });
const namesakes = (from) => Array.from({ length: MANY }, (_, at) => small("a", { account: `${from + at}` }));
const tier1 = network({
  nsxTier1Config: { namespaceCIDRs: manyRanges(MANY), egressCIDRs: manyRanges(MANY) },
});

// A quadratic rule would need 10^10 steps for any of these.
test.each([
  ["good ranges", () => review(tenant(manyRanges(MANY))), true],
  ["ranges in an annotation", () => review(service([], `${manyRanges(MANY)}${" ".repeat(MANY)}x`)), false],
  ["stored overlaps", () => review(tier1, tier1), true],
  ["good domains", () => review(cloudStack(manyDomains(MANY))), true],
  [
    "domains that all change",
    () => review(cloudStack(manyDomains(MANY / 2, { account: "a" })), cloudStack(manyDomains(MANY / 2))),
    false,
  ],
  ["namesakes that all change", () => review(cloudStack(namesakes(MANY)), cloudStack(namesakes(0))), false],
  [
    "stored wrong types",
    () => review(tenant([...Array(MANY).keys()]), tenant([...Array(MANY).keys()].reverse())),
    true,
  ],
])("a long list of %s", async (_, body, allowed) => expect((await answer(body())).allowed).toBe(allowed));

test("9,000 levels of nesting, in unknown fields and in fields that rules read", async () => {
  const nested = (body) =>
    JSON.stringify(body).replaceAll('"DEEP"', `${'[{"a":'.repeat(4500)}1${"}]".repeat(4500)}`);
  const deep = cloudStack([domain("a", { account: "DEEP" }), domain(undefined, { zone: "DEEP" })]);
  expect((await answer(nested(review({ ...tenant([]), status: "DEEP" })))).allowed).toBe(true);
  expect((await answer(nested(review(deep)))).status.message.length).toBeLessThan(1000);
  expect((await answer(nested(review(deep, deep)))).allowed).toBe(true);
});

const padded = (size) => JSON.stringify(review(tenant([]))).padEnd(size);

test.each(
  [
    ["at the limit", padded(20 * MIB), {}, 200],
    ["over it", padded(20 * MIB + 1), {}, 413],
    ["over it, in chunks", padded(21 * MIB), { "transfer-encoding": "chunked" }, 413],
    ["over it, from a caller who will hang up", padded(21 * MIB), { connection: "close" }, 413],
    ["of too many values", "[".repeat(4_000_000), {}, 413],
    [
      "with brackets only in a string",
      JSON.stringify(review({ ...tenant([]), status: '\\",['.repeat(2_000_000) })),
      {},
      200,
    ],
  ].map(([title, body, headers, code]) => ({ title, body, headers, code })),
)("a body $title gets $code", async ({ body, headers, code }) => {
  expect((await server.post(body, { headers })).status).toBe(code);
});

test("an upload that stalls is told so", async () => {
  const impatient = await startServer(["--request-timeout=1s"]);
  const socket = connect({ host: "127.0.0.1", port: impatient.port, ca: impatient.ca });
  await once(socket, "secureConnect");
  socket.write(
    "POST /validate HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 100\r\n\r\n{",
  );
  expect(await text(socket)).toMatch(/^HTTP\/1.1 408 /);
});
