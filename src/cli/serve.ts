import { type Command, Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import type { CertificateSource } from "../webhook/certs/key-pair.js";
import { readCaFile } from "./ca-file.js";
import { demandAccess } from "./cluster-access.js";
import { ruleSetOf } from "./load-registry.js";
import { duration, namespaceName, objectName, withVariable } from "./options.js";
import { addServerOptions, runServer, type ServerFlags, type Surroundings } from "./run-server.js";

/** Renewal starts with a third of the lifetime left, and that third must be at least twice the settle time. */
const MIN_LIFETIME_IN_SETTLES = 6;

interface ServeFlags extends ServerFlags {
  readonly host?: string;
  readonly certDir?: string;
  readonly certSecret?: string;
  readonly service: string;
  readonly webhookConfig: string;
  readonly certLifetime: number;
  readonly certSettle: number;
  readonly clientCa?: string;
  readonly shutdownDelay: number;
}

async function selfManaged(
  secret: string,
  flags: ServeFlags,
  { access, log }: Surroundings,
): Promise<CertificateSource> {
  if (flags.certLifetime < MIN_LIFETIME_IN_SETTLES * flags.certSettle) {
    throw new InputError(`--cert-lifetime must be at least ${MIN_LIFETIME_IN_SETTLES} times --cert-settle`);
  }
  const { api, namespace } = await demandAccess(access, "--cert-secret");
  const { CertificateObjects } = await import("../k8s/cluster/certificate-objects.js");
  const { secretSource } = await import("../webhook/certs/secret-source.js");
  return secretSource({
    objects: new CertificateObjects(api, { namespace, secret, registration: flags.webhookConfig }),
    serviceName: `${flags.service}.${namespace}.svc`,
    lifetimeMs: flags.certLifetime,
    settleMs: flags.certSettle,
    log,
  });
}

async function certificatesFor(flags: ServeFlags, surroundings: Surroundings): Promise<CertificateSource> {
  if (flags.certSecret !== undefined) return selfManaged(flags.certSecret, flags, surroundings);
  if (flags.certDir === undefined) {
    throw new InputError(
      "give --cert-dir or --cert-secret; `fieldgate dev` makes a certificate for loopback",
    );
  }
  const { directorySource } = await import("../webhook/certs/directory.js");
  return directorySource(flags.certDir, surroundings.log);
}

export function addServe(program: Command): void {
  const command = program.command("serve").description("run the admission webhook");
  const options = [
    new Option("--host <address>", "the address to listen on (default: all)"),
    new Option(
      "--cert-dir <dir>",
      "serve tls.crt and tls.key from this folder, and follow their changes",
    ).conflicts("certSecret"),
    new Option("--cert-secret <name>", "issue and rotate a certificate, kept in this Secret").argParser(
      objectName,
    ),
    new Option("--service <name>", "the Service that the certificate is for")
      .argParser(namespaceName)
      .default("fieldgate"),
    new Option("--webhook-config <name>", "the server's registration")
      .argParser(objectName)
      .default("fieldgate"),
    new Option("--cert-lifetime <duration>", "of an issued CA and certificate")
      .argParser(duration("6s"))
      .default(90 * 86_400_000, "90d"),
    new Option("--cert-settle <duration>", "how long a new CA is published before it is used")
      .argParser(duration("0s"))
      .default(60_000, "60s"),
    new Option("--client-ca <file>", "demand a client certificate signed by this CA"),
    new Option("--shutdown-delay <seconds>", "how long to go on answering after SIGTERM")
      .argParser(duration("0s", "1h"))
      .default(5000, "5"),
  ];
  for (const option of options) command.addOption(withVariable(option));

  addServerOptions(command).action(async (flags: ServeFlags) => {
    const { ended } = await runServer(flags, {
      rules: () => ruleSetOf(flags),
      host: flags.host,
      clientCa: await readCaFile("--client-ca", flags.clientCa),
      shutdownDelayMs: flags.shutdownDelay,
      registration: flags.webhookConfig,
      certificates: (surroundings) => certificatesFor(flags, surroundings),
    });
    await ended;
  });
}
