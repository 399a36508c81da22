import { setTimeout as sleep } from "node:timers/promises";
import type { AdmissionSettings } from "../admission/decide.js";
import { asClientAnchors, type CertificateSource, expiryOf } from "../certs/key-pair.js";
import type { LiveCluster } from "../live/live-cluster.js";
import { clusterJudge, type Session } from "../live/session.js";
import { stackOf } from "../text/printing.js";
import { Judges } from "../threads/judges.js";
import type { ThreadOptions } from "../threads/thread.js";
import { logConnectionFaults } from "./connection-faults.js";
import { gracefulCloser, listen } from "./listener.js";
import { type Log, sparingly } from "./log.js";
import { Metrics } from "./metrics.js";
import { createProbes } from "./probes.js";
import { createWebhook } from "./webhook.js";

export interface ServerOptions
  extends Omit<AdmissionSettings, "cluster">,
    Log,
    Pick<ThreadOptions, "entry" | "rules" | "budgetMs"> {
  readonly cluster: LiveCluster | undefined;
  readonly host: string | undefined;
  readonly port: number;
  readonly probePort: number;
  readonly certificates: CertificateSource;
  /** PEM. With it, callers must present a certificate that it signed. */
  readonly clientCa: string | undefined;
  readonly bodyLimit: number;
  readonly requestTimeoutMs: number;
}

export interface RunningServer {
  readonly port: number;
  readonly probePort: number;
  /** Turns unready, goes on answering for `delayMs`, then finishes the calls in flight. */
  stop(delayMs: number): Promise<void>;
}

function judgesOf({
  registry,
  denyCode,
  cluster,
  entry,
  rules,
  budgetMs,
  log,
  output,
}: ServerOptions): Judges {
  const openSession = (): Session => (cluster as LiveCluster).openSession();
  const logStray = sparingly((fields) => log.error(fields, "an error outside any review"));
  // Users' modules run in this thread too, when they load.
  process.on("unhandledRejection", (thrown) => logStray({ error: stackOf(thrown) }));
  return new Judges(
    { registry, denyCode, cluster: cluster && clusterJudge(openSession) },
    {
      entry,
      rules,
      budgetMs,
      denyCode,
      openSession,
      needs: registry.needs,
      hasCluster: cluster !== undefined,
      onStray: (error) => logStray({ error }),
      onOutput: (text) => output.write(text),
    },
  );
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, host, clientCa, cluster } = options;
  let isDraining = false;
  let hasCertificate = false;

  const metrics = new Metrics(options.registry.kinds, cluster, options.output);
  const judges = judgesOf(options);
  const webhook = await createWebhook({
    ...options,
    judges,
    metrics,
    requiresClientCertificate: clientCa !== undefined,
    isDraining: () => isDraining,
  });
  const closeWebhook = gracefulCloser(webhook, options.requestTimeoutMs);
  const probes = createProbes({
    metrics,
    whyUnready: () =>
      isDraining
        ? "shutting down"
        : hasCertificate
          ? (cluster?.whyUnready() ?? judges.whyUnready())
          : "waiting for a certificate",
  });

  const stopCertificates = options.certificates(({ cert, key }) => {
    // A new context keeps nothing of the old one.
    webhook.setSecureContext({ cert, key, ca: clientCa && asClientAnchors(clientCa), minVersion: "TLSv1.2" });
    const expiry = expiryOf(cert);
    metrics.setCertificateExpiry(expiry);
    hasCertificate = true;
    log.info({ expires: new Date(expiry).toISOString() }, "certificate loaded");
  });

  const stops = [stopCertificates, cluster?.start(), judges.start(), logConnectionFaults(webhook, log)];

  async function close(): Promise<void> {
    await closeWebhook();
    for (const stopOne of stops) stopOne?.();
    probes.close().closeAllConnections();
  }

  async function stop(delayMs: number): Promise<void> {
    isDraining = true;
    log.info({ delaySeconds: delayMs / 1000 }, "shutting down");
    // Until every node has heard that this pod is going, calls keep arriving.
    await sleep(delayMs);
    await close();
    log.info("stopped");
  }

  try {
    const port = await listen(webhook, host, options.port);
    const probePort = await listen(probes, host, options.probePort);
    log.info({ host, port, probePort }, "listening");
    return { port, probePort, stop };
  } catch (error) {
    await close();
    throw error;
  }
}
