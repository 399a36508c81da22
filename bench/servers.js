import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { freePorts } from "../test/cluster/support/api-server.js";
import { crdOf } from "../test/support/crds.js";
import { call } from "../test/support/http.js";
import { CLEAN_ENV, CLI } from "../test/support/processes.js";
import { usageOf } from "../test/support/usage.js";

export const OPA_VERSION = "1.17.0";
export const PEPR_VERSION = "1.1.4";
export const [SERVER_CORE, LOAD_CORE] = ["0", "1"];

export const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

// While a server starts, this process polls it, and must not take its core.
export function onLoadCore(isPinned) {
  execFileSync("taskset", [
    "-a",
    "-p",
    "-c",
    isPinned ? LOAD_CORE : `${SERVER_CORE},${LOAD_CORE}`,
    `${process.pid}`,
  ]);
}

export const scratch = mkdtempSync(join(tmpdir(), "fieldgate-bench-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true });
});

// Every server gets the development certificate.
export const certificates = join(scratch, ".fieldgate");
const dev = spawn(process.execPath, [CLI, "dev", "--port=0", "--probe-port=0"], {
  cwd: scratch,
  env: CLEAN_ENV,
});
await once(dev.stderr, "data");
dev.kill("SIGKILL");
const ca = readFileSync(join(certificates, "ca.crt"));

function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => socket.destroy(),
    () => false,
  );
}

const [container] = parse(readFileSync(inRepository("deploy/server/deployment.yaml"), "utf8")).spec.template
  .spec.containers;

export const SHIPPED_ARGS = container.args;

export const FLOOR = {
  name: "floor",
  path: "/",
  judges: false,
  command: (port) => [process.execPath, inRepository("bench/peers/floor.js"), certificates, port],
};

export const FIELDGATE = {
  name: "fieldgate",
  path: "/validate",
  env: Object.fromEntries(container.env.map(({ name, value }) => [name, value])),
  args: ["serve", `--cert-dir=${certificates}`],
  command(port, probePort) {
    return [
      process.execPath,
      CLI,
      ...this.args,
      "--host=127.0.0.1",
      `--port=${port}`,
      `--probe-port=${probePort}`,
    ];
  },
  metrics: true,
};

export const RESTRICTED = "--validators=fieldgate/pod-security/restricted";

/** `policy` names a file in bench/peers. */
export function opa(policy) {
  const folder = inRepository(".tools/opa");
  execFileSync(inRepository("scripts/conda-install.sh"), [folder, `opa=${OPA_VERSION}`], {
    stdio: "inherit",
  });
  const tls = [`--tls-cert-file=${certificates}/tls.crt`, `--tls-private-key-file=${certificates}/tls.key`];
  const flags = ["--server", "--skip-version-check", "--log-level=error", ...tls];
  return {
    name: "OPA",
    path: "/",
    command: (port) => [
      `${folder}/bin/opa`,
      "run",
      ...flags,
      `--addr=127.0.0.1:${port}`,
      inRepository(`bench/peers/${policy}`),
    ],
  };
}

/** Pepr answers only once it has read its store from an API server. */
export async function pepr(cluster) {
  const folder = inRepository(`.tools/pepr-${PEPR_VERSION}`);
  if (!existsSync(join(folder, "node_modules/pepr"))) {
    execFileSync(
      "npm",
      ["install", `--prefix=${folder}`, "--ignore-scripts", "--legacy-peer-deps", `pepr@${PEPR_VERSION}`],
      { stdio: ["ignore", 2, 2] },
    );
  }
  await cluster.must(["create", "namespace", "pepr-system"]);
  await cluster.installCrd(crdOf("PeprStore", undefined, { group: "pepr.dev" }));
  return {
    name: "Pepr",
    path: "/validate/bench",
    env: {
      KUBECONFIG: cluster.config,
      SSL_CERT_PATH: `${certificates}/tls.crt`,
      SSL_KEY_PATH: `${certificates}/tls.key`,
      PEPR_API_PATH: "bench",
      LOG_LEVEL: "error",
    },
    command: (port) => [process.execPath, inRepository("bench/peers/pepr.js"), folder, port],
  };
}

/** Starts a server on its core, and times it up to its first answer to `body`, if there is one. Its log goes to a file. */
export async function start(definition, body) {
  const [port, probePort] = await freePorts(2);
  const log = join(scratch, `${port}.log`);
  const output = openSync(log, "w");
  const url = `https://127.0.0.1:${port}${definition.path}`;
  const began = performance.now();
  const child = spawn(
    "taskset",
    ["-c", SERVER_CORE, ...definition.command(port, probePort), ...(definition.flags ?? [])],
    {
      env: { ...CLEAN_ENV, ...definition.env },
      stdio: ["ignore", output, output],
    },
  );
  children.add(child);
  const exited = once(child, "exit");

  const ask = (text) => call(url, { body: text, ca, agent: false });
  while (!(await isListening(port)) || (body && (await ask(body)).status !== 200)) {
    if (child.exitCode !== null || performance.now() - began > 60_000)
      throw new Error(`${definition.name} did not start:\n${readFileSync(log, "utf8")}`);
    await sleep(2);
  }
  const startMs = performance.now() - began;

  const scrape = async () =>
    definition.metrics && (await fetch(`http://127.0.0.1:${probePort}/metrics`)).text();
  const isReady = async () => (await fetch(`http://127.0.0.1:${probePort}/readyz`)).ok;
  async function stop() {
    child.kill("SIGKILL");
    await exited;
    rmSync(log);
  }
  return { ...definition, url, startMs, ask, scrape, isReady, usage: () => usageOf(child.pid), stop };
}
