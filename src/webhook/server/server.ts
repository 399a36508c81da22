import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../base/service/listen.js";
import { createProbes } from "../../base/service/probes.js";
import { asClientAnchors, type CertificateSource, expiryOf } from "../certs/key-pair.js";
import { EnforcementMonitor, type MonitorOptions } from "../unenforced/monitor.js";
import { logConnectionFaults } from "./connection-faults.js";
import { Enforcement, type EnforcementOptions, type LoadedRules } from "./enforcement.js";
import { gracefulCloser } from "./graceful-close.js";
import { Metrics } from "./metrics.js";
import { createWebhook } from "./webhook.js";

const READY_POLL_MS = 100;

export interface ServerOptions extends EnforcementOptions {
  readonly host: string | undefined;
  readonly port: number;
  readonly probePort: number;
  readonly certificates: CertificateSource;
  /** `undefined` for a server that is not meant to be registered. */
  readonly monitoring: Omit<MonitorOptions, "log"> | undefined;
  /** A CA as PEM. If it is given, callers must present a certificate that it signed. */
  readonly clientCa: string | undefined;
  readonly bodyLimit: number;
}

export interface RunningServer {
  readonly port: number;
  readonly probePort: number;
  /** Reviews that have already begun finish under the old rules. */
  replaceRules(loaded: LoadedRules): void;
  /** Turns unready, goes on answering for `delayMs`, then finishes the calls in flight. */
  stop(delayMs: number): Promise<void>;
}

export async function startServer(first: LoadedRules, options: ServerOptions): Promise<RunningServer> {
  const { log, host, clientCa } = options;
  let isDraining = false;
  let hasCertificate = false;

  const monitor = options.monitoring && new EnforcementMonitor(first, { ...options.monitoring, log });
  const metrics = new Metrics(options.output, monitor);
  const enforcement = new Enforcement(options);
  const webhook = await createWebhook({
    ...options,
    judges: enforcement,
    metrics,
    requiresClientCertificate: clientCa !== undefined,
    isDraining: () => isDraining,
  });
  const closeWebhook = gracefulCloser(webhook, options.requestTimeoutMs);
  const whyUnready = (): string | undefined =>
    isDraining ? "shutting down" : hasCertificate ? enforcement.whyUnready() : "waiting for a certificate";
  const probes = createProbes({ metrics: () => metrics.all(), whyUnready });

  function replaceRules(loaded: LoadedRules): void {
    metrics.follow(loaded);
    enforcement.use(loaded);
  }

  const stopCertificates = options.certificates(({ cert, key }) => {
    // A new context keeps nothing of the old one, so every option is given again.
    webhook.setSecureContext({ cert, key, ca: clientCa && asClientAnchors(clientCa), minVersion: "TLSv1.2" });
    const expiry = expiryOf(cert);
    metrics.setCertificateExpiry(expiry);
    hasCertificate = true;
    log.info({ expires: new Date(expiry).toISOString() }, "certificate loaded");
  });

  replaceRules(first);
  const stops = [
    stopCertificates,
    () => enforcement.stop(),
    logConnectionFaults(webhook, log),
    monitor?.start(),
  ];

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

  async function logReadiness(): Promise<void> {
    while (!isDraining && whyUnready() !== undefined) await sleep(READY_POLL_MS);
    if (!isDraining) log.info({ seconds: Number(process.uptime().toFixed(1)) }, "ready");
  }

  try {
    const port = await listen(webhook, host, options.port);
    const probePort = await listen(probes, host, options.probePort);
    log.info({ host, port, probePort }, "listening");
    void logReadiness();
    return { port, probePort, replaceRules, stop };
  } catch (error) {
    await close();
    throw error;
  }
}
