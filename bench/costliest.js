// For each built-in kind, the objects of 3 MB that cost its rules most.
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
import { FIELDGATE, start } from "./servers.js";
import { clusterUpdate } from "./workloads.js";

const BYTES = 3_000_000;
const ROUNDS = 7;

/** The object that `of` makes of as many items as fit. */
function filled(of) {
  const sizeOf = (count) => JSON.stringify(of(count)).length;
  return of(Math.floor((20_000 * BYTES) / sizeOf(20_000)));
}

const copies = (item) => (count) => Array(count).fill(item);
const shuffled = (count) => Array.from({ length: count }, (_, at) => (at * 7919) % count);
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
].map(([name, of]) => ({ name, objectOf: () => filled(of) }));

async function cpuMs(usage, work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = usage();
    await work();
    times.push((usage() - before) / 1000);
  }
  return median(times);
}

const ownMicros = () => process.cpuUsage().user + process.cpuUsage().system;

export async function costliest() {
  // With no budget to cut the work short.
  const server = await start({ ...FIELDGATE, flags: ["--review-budget=30s"] }, clusterUpdate(3, true).body);
  const worst = new Map();
  for (const { name, objectOf } of CANDIDATES) {
    const object = objectOf();
    const body = Buffer.from(JSON.stringify(review(object)));
    const parsing = await cpuMs(ownMicros, () => JSON.parse(body.toString()));
    const whole = await cpuMs(
      () => server.usage().cpuMicros,
      () => server.ask(body),
    );
    if (whole / parsing > (worst.get(object.kind)?.at(-1) ?? 0))
      worst.set(object.kind, [object.kind, name, parsing, whole, whole / parsing]);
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
