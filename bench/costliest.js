// For each built-in kind, the objects of 3 MB that cost its rules most.
import { execFileSync } from "node:child_process";
import {
  cloudStack,
  domain,
  manyDomains,
  network,
  record,
  review,
  service,
  tenant,
} from "../test/support/objects.js";
import { atMost, median, table } from "./figures.js";
import { FIELDGATE, inRepository, start } from "./servers.js";
import { clusterUpdate } from "./workloads.js";

const BYTES = 3_000_000;
const ROUNDS = 7;
const ENOUGH_MS = 10_000;

function mostItems(of) {
  return Math.floor((20_000 * BYTES) / JSON.stringify(of(20_000)).length);
}

const copies = (item) => (count) => Array(count).fill(item);
// The last repeats the first, so that every entry is also searched for.
const shuffled = (count) => Array.from({ length: count }, (_, at) => (at * 7919) % (count - 1));
const ranges = {
  "distinct ranges": (count) =>
    shuffled(count).map((at) => `${at >> 16}.${(at >> 8) & 255}.${at & 255}.0/24`),
  "distinct IPv6 ranges": (count) =>
    shuffled(count).map((at) => `${(at & 0xffff).toString(16)}:${at >> 16}::/32`),
  "ranges with host bits": copies("::1/0"),
  "equal ranges": copies("::/0"),
  "bad ranges": copies("x"),
};
const withRanges = (objectOf) =>
  Object.entries(ranges).map(([name, of]) => [name, (count) => objectOf(of(count))]);

const CANDIDATES = [
  ...withRanges(service),
  ...withRanges(tenant),
  ...withRanges((namespaceCIDRs) => network({ type: "nsx-tier1", nsxTier1Config: { namespaceCIDRs } })),
  ["good domains", (count) => cloudStack(manyDomains(count))],
  ["equal domains", (count) => cloudStack(copies(domain("a"))(count))],
  ["empty domains", (count) => cloudStack(copies({})(count))],
  ["legacy values", (count) => record({ rrdatas: copies("a")(count) })],
  ["good references", (count) => record({ rrdatasRefs: copies({ external: "a" })(count) })],
  ["empty references", (count) => record({ rrdatasRefs: copies({})(count) })],
];

/** A create, and an update that adds an item. */
function reviewsOf(of) {
  const count = mostItems(of);
  return { create: review(of(count)), update: review(of(count), of(count - 1)) };
}

async function reviewMs(server, body) {
  const times = [];
  const began = performance.now();
  while (times.length < ROUNDS && performance.now() - began < ENOUGH_MS) {
    const before = server.usage().cpuMicros;
    const { status } = await server.ask(body);
    if (status !== 200) throw new Error(`a review was answered with ${status}`);
    times.push((server.usage().cpuMicros - before) / 1000);
  }
  return median(times);
}

function parsingMs(input) {
  return median(
    JSON.parse(execFileSync(process.execPath, [inRepository("bench/peers/parse.js"), ROUNDS], { input })),
  );
}

export async function costliest() {
  // With no budget to cut the work short.
  const server = await start({ ...FIELDGATE, flags: ["--review-budget=30s"] }, clusterUpdate(3, true).body);
  const worst = new Map();
  for (const [name, of] of CANDIDATES) {
    for (const [operation, sent] of Object.entries(reviewsOf(of))) {
      const [{ kind }, body] = [sent.request.kind, Buffer.from(JSON.stringify(sent))];
      const [parsing, whole] = [parsingMs(body), await reviewMs(server, body)];
      if (whole / parsing > (worst.get(kind)?.at(-1) ?? 0))
        worst.set(kind, [kind, `${name}, ${operation}`, parsing, whole, whole / parsing]);
    }
  }
  await server.stop();
  table(
    "The costliest objects",
    ["Kind", "3 MB of", "Parsing, ms of CPU", "The review", "Ratio"],
    [...worst.values()],
  );
  return [...worst.values()].map((row) =>
    atMost(`${row[0]}: the costliest review over parsing it`, row.at(-1), 10),
  );
}
