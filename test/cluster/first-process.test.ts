// The server as a container's first process. No API server is needed, but Linux is.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, validatorsModule } from "../support/files.js";
import { CLEAN_ENV, CLI, until } from "../support/processes.js";
import { issue } from "../support/server.js";

async function startAsFirst(...flags) {
  const { cert, key } = await issue();
  const folder = folderWith({ "tls.crt": cert, "tls.key": key });
  const serve = [
    CLI,
    "serve",
    "--host=127.0.0.1",
    "--port=0",
    "--probe-port=0",
    `--cert-dir=${folder}`,
    ...flags,
  ];
  const child = spawn(
    "unshare",
    ["--map-root-user", "--pid", "--fork", "--kill-child", process.execPath, ...serve],
    {
      env: CLEAN_ENV,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  onTestFinished(() => child.kill("SIGKILL"));
  const exited = once(child, "close").then(([code]) => code);
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  return {
    steps: () => [...output.matchAll(/"msg":"(.*)"/g)].map(([, step]) => step),
    until: (text) => until(text, () => output.includes(text)),
    stop() {
      const server = Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8"));
      // Process id 0 would signal the tests' own group.
      expect(server).toBeGreaterThan(0);
      process.kill(server, "SIGTERM");
      return exited;
    },
  };
}

test("a SIGTERM during the start ends it, and the log says how far it got", async () => {
  const slow = validatorsModule(
    'console.log("in the module"); await new Promise((go) => setTimeout(go, 20_000));',
  );
  const server = await startAsFirst(`--validators=${slow}`);
  await server.until("in the module");
  expect([await server.stop(), server.steps()]).toEqual([143, ["starting", "loading the rules"]]);
});

test("a SIGTERM after the start is a graceful stop", async () => {
  const server = await startAsFirst("--shutdown-delay=0");
  await server.until('"ready"');
  expect([await server.stop(), server.steps().slice(-4)]).toEqual([
    0,
    ["listening", "ready", "shutting down", "stopped"],
  ]);
});
