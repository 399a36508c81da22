import { costliest, review } from "../test/support/objects.js";
import { atMost, median, table } from "./figures.js";
import { FIELDGATE, start } from "./servers.js";
import { clusterUpdate } from "./workloads.js";

const CLIENTS = 4;
const REVIEWS_EACH = 3;

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** How long an ordinary review waits while four clients send one of the costliest objects. */
export async function stall() {
  const ordinary = clusterUpdate(3, true).body;
  const server = await start(FIELDGATE, ordinary);
  const rows = [];
  for (const [name, object] of Object.entries(costliest())) {
    const body = Buffer.from(JSON.stringify(review(object)));
    const alone = [];
    for (let count = 0; count < 5; count++) alone.push(await timed(() => server.ask(body)));

    let clients = CLIENTS;
    const flood = Array.from({ length: CLIENTS }, async () => {
      for (let count = 0; count < REVIEWS_EACH; count++) await server.ask(body);
      clients--;
    });
    const waits = [];
    while (clients > 0) waits.push(await timed(() => server.ask(ordinary)));
    await Promise.all(flood);
    rows.push([name, median(alone), Math.max(...waits)]);
  }
  await server.stop();
  table("Under a flood", ["Object", "Its own review, ms", "Slowest ordinary review, ms"], rows);
  return [atMost("Slowest ordinary review under a flood, ms", Math.max(...rows.map((row) => row[2])), 1000)];
}
