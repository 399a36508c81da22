import "reflect-metadata";
import { spawn } from "node:child_process";
import { KeyObject } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { X509CertificateGenerator } from "@peculiar/x509";
import { afterAll } from "vitest";
import { issueCertificate } from "../../src/webhook/certs/issue.js";
import { folderWith } from "./files.js";
import { call } from "./http.js";
import { CLEAN_ENV, CLI, until } from "./processes.js";

const children = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
});

export const issue = (names = ["127.0.0.1"]) =>
  issueCertificate({ names, now: Date.now(), lifetimeMs: 86_400_000 });

/** Self-signed, so that it is its own CA. */
export async function clientCertificate() {
  const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
  const cert = await X509CertificateGenerator.createSelfSigned({ name: "CN=caller", keys, signingAlgorithm });
  return {
    cert: cert.toString("pem"),
    key: KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }),
  };
}

/** Runs the built command, and waits until it listens. */
export async function startProcess(args, { env, cwd } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...CLEAN_ENV, TMPDIR: folderWith(), ...env },
  });
  children.push(child);
  const exited = once(child, "close").then(([code, signal]) => code ?? signal);
  const output = { logs: [], stderr: "" };
  createInterface(child.stdout).on("line", (line) => output.logs.push(JSON.parse(line)));
  child.stderr.on("data", (chunk) => {
    output.stderr += chunk;
  });

  const logged = (test) => until("a log line", () => output.logs.find(test));
  const { host, port, probePort } = await Promise.race([
    logged(({ msg }) => msg === "listening"),
    exited.then((code) => Promise.reject(new Error(`exited with ${code}: ${output.stderr}`))),
  ]);
  const probe = (path) => fetch(`http://${host}:${probePort}${path}`);
  const stop = (signal = "SIGTERM") => child.kill(signal) && exited;
  return { pid: child.pid, host, port, output, logged, probe, stop };
}

/** `fieldgate serve` on loopback, with a certificate of its own. */
export async function startServer(args = [], { env, certDir, ca } = {}) {
  const issued = await issue();
  const folder =
    certDir ?? folderWith({ "tls.crt": issued.cert, "tls.key": issued.key, "ca.crt": issued.ca });
  const flags = ["--host=127.0.0.1", "--port=0", "--probe-port=0", `--cert-dir=${folder}`];
  const server = await startProcess(["serve", ...flags, ...args], { env });
  const url = `https://127.0.0.1:${server.port}`;
  const trusted = ca ?? issued.ca;
  const post = (body, { path = "/validate", ...options } = {}) =>
    call(url + path, { body, ca: trusted, ...options });
  const metrics = async () => (await server.probe("/metrics")).text();
  return { ...server, url, folder, ca: trusted, post, metrics };
}
