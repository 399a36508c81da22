import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { shellWord } from "../base/text/words.js";
import { choicesOf } from "./load-registry.js";
import { addServerOptions, runServer, type ServerFlags } from "./run-server.js";
import { tell } from "./terminal.js";
import { PACKAGE_ROOT } from "./version.js";

const HOST = "127.0.0.1";
const CERT_DIR = ".fieldgate";
const EXAMPLE = "examples/reviews/tenantcontrolplane-denied.json";

async function dev(flags: ServerFlags): Promise<void> {
  const { ensureDevelopmentCertificate } = await import("../webhook/certs/development.js");
  const { directorySource } = await import("../webhook/certs/directory.js");
  const { FollowedModules } = await import("./modules/follow.js");
  const caFile = await ensureDevelopmentCertificate(CERT_DIR);
  const followed = new FollowedModules(flags.validators);
  const choices = await choicesOf(flags);
  const { port, reload, ended } = await runServer(flags, {
    rules: async () => ({ ...choices, modules: (await followed.compile()) ?? [] }),
    host: HOST,
    clientCa: undefined,
    shutdownDelayMs: 0,
    registration: undefined,
    certificates: async ({ log }) => directorySource(CERT_DIR, log),
  });
  const example = fileURLToPath(new URL(EXAMPLE, PACKAGE_ROOT));
  tell("fieldgate is serving on loopback. Try, from any folder:");
  tell(
    `curl -sS --cacert ${shellWord(resolve(caFile))} -H 'Content-Type: application/json' --data-binary ${shellWord(`@${example}`)} https://${HOST}:${port}/validate`,
  );
  void followed.follow(
    (modules) => reload({ ...choices, modules }).then(() => tell("reloaded the rules")),
    (fault) => tell(`keeping the last good rules: ${fault}`),
  );
  await ended;
}

export function addDev(program: Command): void {
  const description = `run the webhook on loopback, with a certificate made in ./${CERT_DIR}, and reload changed rules`;
  addServerOptions(program.command("dev").description(description)).action(dev);
}
