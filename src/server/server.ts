import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { AdmissionSettings } from "../admission/decide.js";
import { type CertificateSource, expiryOf } from "../certs/key-pair.js";
import type { LiveCluster } from "../live/live-cluster.js";
import { gracefulCloser, listen } from "./listener.js";
import { Metrics } from "./metrics.js";
import { createProbes } from "./probes.js";
import { createWebhook } from "./webhook.js";

export interface ServerOptions extends AdmissionSettings {
  readonly log: Logger;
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

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, host, clientCa, cluster } = options;
  let isDraining = false;
  let hasCertificate = false;

  const metrics = new Metrics(options.registry.kinds, cluster);
  const webhook = await createWebhook({
    ...options,
    metrics,
    requiresClientCertificate: clientCa !== undefined,
    isDraining: () => isDraining,
  });
  const closeWebhook = gracefulCloser(webhook, options.requestTimeoutMs);
  const probes = createProbes({
    metrics,
    whyUnready: () =>
      isDraining ? "shutting down" : hasCertificate ? cluster?.whyUnready() : "waiting for a certificate",
  });

  const stopCertificates = options.certificates(({ cert, key }) => {
    // A new context keeps nothing of the old one.
    webhook.setSecureContext({ cert, key, ca: clientCa, minVersion: "TLSv1.2" });
    const expiry = expiryOf(cert);
    metrics.setCertificateExpiry(expiry);
    hasCertificate = true;
    log.info({ expires: new Date(expiry).toISOString() }, "certificate loaded");
  });

  const stopCluster = cluster?.start();

  async function close(): Promise<void> {
    await closeWebhook();
    stopCertificates();
    stopCluster?.();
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
