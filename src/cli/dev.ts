import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { addServerOptions, runServer, type ServerFlags } from "./run-server.js";
import { tell } from "./terminal.js";
import { PACKAGE_ROOT } from "./version.js";

const HOST = "127.0.0.1";
const CERT_DIR = ".fieldgate";
const EXAMPLE = "examples/reviews/tenantcontrolplane-denied.json";

function shellWord(text: string): string {
  return /^[\w@./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

async function dev(flags: ServerFlags): Promise<void> {
  const { ensureDevelopmentCertificate } = await import("../certs/development.js");
  const { directorySource } = await import("../certs/directory.js");
  const caFile = await ensureDevelopmentCertificate(CERT_DIR);
  const { port } = await runServer(flags, {
    host: HOST,
    clientCa: undefined,
    shutdownDelayMs: 0,
    mayLackCluster: true,
    certificates: async (log) => directorySource(CERT_DIR, log),
  });
  const example = fileURLToPath(new URL(EXAMPLE, PACKAGE_ROOT));
  tell("fieldgate is serving on loopback. Try, from any folder:");
  tell(
    `curl -sS --cacert ${shellWord(resolve(caFile))} -H 'Content-Type: application/json' --data-binary ${shellWord(`@${example}`)} https://${HOST}:${port}/validate`,
  );
}

export function addDev(program: Command): void {
  const description = `run the webhook on loopback, with a certificate made in ./${CERT_DIR}`;
  addServerOptions(program.command("dev").description(description)).action(dev);
}
