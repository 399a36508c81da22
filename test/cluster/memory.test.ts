import { once } from "node:events";
import { connect } from "node:tls";
import { afterEach, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, readText } from "../support/files.js";
import { cloudStack, review, tenant } from "../support/objects.js";
import { until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { usageOf } from "../support/usage.js";

const MIB = 1024 * 1024;
const LIMIT = 20 * MIB;
const [container] = parse(readText(ROOT, "deploy/server/deployment.yaml")).spec.template.spec.containers;

let server;
beforeAll(async () => {
  server = await startServer(["--request-timeout=20s"], {
    env: Object.fromEntries(container.env.map(({ name, value }) => [name, value])),
  });
});

// No cgroup is needed to know whether one would have killed the process: Linux records the peak.
afterEach(async ({ task }) => {
  const { peakMib } = usageOf(server.pid);
  console.log(`peak after ${task.name}: ${Math.round(peakMib)} MiB`);
  expect(peakMib).toBeLessThan(Number(/^(\d+)Gi$/.exec(container.resources.limits.memory)[1]) * 1024);
  expect((await server.probe("/readyz")).status).toBe(200);
});

const ordinary = async () =>
  (await server.post(review(tenant(["x"])), { agent: false })).json.response.allowed;
const filled = (body, filling) =>
  Buffer.from(JSON.stringify(body).replaceAll('"FILL"', filling).padEnd(LIMIT));
const repeated = (count, item) => `[${Array.from({ length: count }, (_, at) => item(at)).join()}]`;

test("32 bodies at the size limit at once", async () => {
  const body = filled(
    review({ ...tenant([]), status: "FILL" }),
    repeated(600_000, (at) => `{"name":"item-${at}"}`),
  );
  const flood = Promise.all(Array.from({ length: 32 }, () => server.post(body, { agent: false })));
  for (let count = 0; count < 5; count++) expect(await ordinary()).toBe(false);
  const answers = (await flood).map(({ status, headers }) => `${status} ${headers["retry-after"] ?? ""}`);
  expect(new Set(answers)).toEqual(new Set(["200 ", "429 1"]));
});

test.each([
  [
    "empty domains",
    () =>
      filled(
        review(cloudStack("FILL"), cloudStack("FILL")),
        repeated(1_000_000, () => "{}"),
      ),
  ],
  [
    "objects that share no key",
    () =>
      filled(
        review(tenant("FILL"), tenant("FILL")),
        repeated(600_000, (at) => `{"${at.toString(36)}_":0}`),
      ),
  ],
  [
    "nested lists",
    () => filled(review(tenant("FILL"), tenant("FILL")), "[".repeat(1_500_000) + "]".repeat(1_500_000)),
  ],
  [
    "ranges",
    () =>
      filled(
        review(tenant("FILL")),
        repeated(2_300_000, () => '"::/0"'),
      ),
  ],
])("the costliest bodies: %s", async (_, body) => {
  expect((await server.post(body())).status).toBe(200);
});

test("32 uploads that stall", async () => {
  const answers = [];
  for (let count = 0; count < 32; count++) {
    const socket = connect({ host: "127.0.0.1", port: server.port, ca: server.ca });
    await once(socket, "secureConnect");
    socket.once("data", (chunk) => answers.push(`${chunk}`.split(" ")[1])).on("error", () => {});
    socket.write(
      `POST /validate HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: ${LIMIT}\r\n\r\n`,
    );
    await new Promise((written) => socket.write(Buffer.alloc(LIMIT - 1, " "), written));
  }
  expect(await ordinary()).toBe(false);
  await until("an answer to every upload", () => answers.length === 32, 60);
  expect(new Set(answers)).toEqual(new Set(["429", "408"]));
  expect((await server.post(filled(review(tenant([])), ""))).status).toBe(200);
});
