import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePorts } from "../../cluster/support/api-server.js";
import { folderWith, readText } from "../../support/files.js";
import { call } from "../../support/http.js";
import { named, review, tenant } from "../../support/objects.js";
import { CLEAN_ENV, CLI, until } from "../../support/processes.js";
import { issue, startServer } from "../../support/server.js";

/** A server that a shell starts after `setup`, with its output on a pipe that nothing reads, unless `setup` moves it. */
async function startUnder(setup) {
  const [{ cert, key, ca }, [port, probePort]] = await Promise.all([issue(), freePorts(2)]);
  const cwd = folderWith({ "tls.crt": cert, "tls.key": key });
  const flags = [
    "--host=127.0.0.1",
    `--port=${port}`,
    `--probe-port=${probePort}`,
    "--cert-dir=.",
    "--shutdown-delay=0",
  ];
  const child = spawn("bash", ["-c", `${setup}; exec "$@"`, "-", process.execPath, CLI, "serve", ...flags], {
    cwd,
    env: CLEAN_ENV,
  });
  const exited = once(child, "exit").then(([code, signal]) => code ?? signal);
  onTestFinished(() => child.kill("SIGKILL"));
  const probe = async (path) => (await fetch(`http://127.0.0.1:${probePort}${path}`)).text();
  await until("the server", () => probe("/healthz"));
  const agent = new Agent({ keepAlive: true });
  async function send(count, name = "n".repeat(250)) {
    for (let at = 0; at < count; at++)
      expect(
        (
          await call(`https://127.0.0.1:${port}/validate`, {
            ca,
            agent,
            body: review(named(tenant([]), name)),
          })
        ).status,
      ).toBe(200);
  }
  const dropped = async () =>
    Number(/^fieldgate_log_lines_dropped_total (\d+)/m.exec(await probe("/metrics"))[1]);
  return {
    child,
    port,
    send,
    dropped,
    file: () => readText(join(cwd, "log")),
    stop: () => child.kill("SIGTERM") && exited,
  };
}

test("on a file that can grow no more, every line is either whole or counted", async () => {
  const server = await startUnder("ulimit -f 8; exec >log");
  await server.send(500);
  // Seven lines tell of the start.
  await until(
    "the count",
    async () => (await server.dropped()) + server.file().split("\n").length - 1 === 507,
  );
  expect(await server.stop()).toBe(0);
});

test("a pipe that was closed costs lines alone", async () => {
  const server = await startUnder(":");
  server.child.stdout.destroy();
  await server.send(100);
  await until("the count", async () => (await server.dropped()) >= 100);
  expect(await server.stop()).toBe(0);
});

test("a pipe that nothing reads holds up neither reviews nor the exit", async () => {
  const server = await startUnder(":");
  await server.send(2000);
  expect(await server.stop()).toBe(0);
});

test("what could steer a terminal is escaped, and reads back the same", async () => {
  const server = await startUnder("exec >log");
  const name = "a\u009b\u202e\u2028\u007f\u001bé";
  await server.send(1, name);
  await server.stop();
  const line = server
    .file()
    .split("\n")
    .find((one) => one.includes('"decision"'));
  expect([JSON.parse(line).name, line.replace(/[ -~]/g, "")]).toEqual([name, "é"]);
});

test("failed handshakes are logged, but not one line each", async () => {
  const server = await startServer(["--shutdown-delay=0"]);
  for (let count = 0; count < 30; count++)
    await once(
      connect(server.port, "127.0.0.1")
        .end("GET / HTTP/1.1\r\n\r\n")
        .resume()
        .on("error", () => {}),
      "close",
    ).catch(() => {});
  await server.stop();
  const lines = server.output.logs.filter(({ msg }) => msg === "a TLS handshake failed");
  expect(lines[0]).toMatchObject({ error: "ERR_SSL_HTTP_REQUEST", count: 1 });
  expect(lines.length).toBeLessThan(5);
});

test("running out of file descriptors is logged, and passes", async () => {
  const server = await startUnder("ulimit -n 128; exec >log");
  const sockets = Array.from({ length: 200 }, () => connect(server.port, "127.0.0.1").on("error", () => {}));
  await until("the line", () => server.file().includes("out of file descriptors"));
  for (const socket of sockets) socket.destroy();
  await until("an answer", () => server.send(1).then(() => true));
  expect(await server.stop()).toBe(0);
});
