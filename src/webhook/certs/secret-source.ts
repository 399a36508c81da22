import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { messageOf } from "../../base/text/printing.js";
import { hasCode } from "../../k8s/cluster/api-client.js";
import type { CertificateObjects } from "../../k8s/cluster/certificate-objects.js";
import { ClusterClock } from "./clock.js";
import type { CertificateSource, KeyPair } from "./key-pair.js";
import { bundleWith, type Issued, nextStep, type Stored, usable } from "./rotation.js";
import { decodeSecret, encodeSecret, whyUnknownFormat } from "./secret-format.js";

/** Watches bring changes at once; this covers a watch that has silently died. */
const RESYNC_MS = 30_000;
const MAX_RETRY_MS = 8000;
/**
 * After this many writes in a row, pause, so that a fight with another writer of the bundle cannot flood the
 * API server.
 */
const WRITES_BEFORE_PAUSE = 8;

export interface SecretSourceOptions {
  readonly objects: CertificateObjects;
  /** The name that the API server calls: `SERVICE.NAMESPACE.svc`. */
  readonly serviceName: string;
  readonly lifetimeMs: number;
  readonly settleMs: number;
  readonly log: Logger;
}

/** The state that a replica keeps in memory. */
interface Replica {
  readonly clock: ClusterClock;
  served: Issued | undefined;
  /** The warnings logged since the certificate last changed, so that none is repeated. */
  readonly warned: Set<string>;
  serve(pair: KeyPair): void;
}

function warnOnce(replica: Replica, log: Logger, text: string): void {
  if (!replica.warned.has(text)) log.warn(text);
  replica.warned.add(text);
}

/** Takes one step, and says how long to wait before the next. */
async function reconcile(options: SecretSourceOptions, replica: Replica): Promise<number> {
  const { objects, serviceName, lifetimeMs, settleMs, log } = options;
  const { secret, time } = await objects.readSecret();
  const now = replica.clock.now(time);
  const data = secret.data ?? {};
  const stored = decodeSecret(data);
  const current = usable(stored.current, serviceName, now);
  if (current !== undefined && current.cert !== replica.served?.cert) {
    replica.serve(current);
    replica.served = current;
    replica.warned.clear();
  }
  if (stored.current && !current)
    warnOnce(
      replica,
      log,
      "the stored certificate is damaged, expired, not valid yet or for another name, and is not served",
    );

  const registration = await objects.readRegistration();
  const unknownFormat = whyUnknownFormat(data);
  if (unknownFormat !== undefined) {
    warnOnce(replica, log, unknownFormat);
    const bundle = replica.served && bundleWith(replica.served.ca, registration.bundles);
    if (bundle === undefined) return RESYNC_MS;
    await objects.writeBundle(registration, bundle);
    log.info("published the CA bundle");
    return 0;
  }
  const step = nextStep({ stored, bundles: registration.bundles, now, serviceName, settleMs });
  const store = (changed: Stored): Promise<void> => objects.writeSecret(secret, encodeSecret(changed, data));

  switch (step.action) {
    case "wait":
      if (replica.served === undefined)
        warnOnce(
          replica,
          log,
          `not ready until the new CA has settled, at ${new Date(step.until).toISOString()}`,
        );
      return Math.min(step.until - now, RESYNC_MS);
    case "issue": {
      // Most replicas never issue one, and the library is slow to import.
      const { issueCertificate } = await import("./issue.js");
      await store({
        current: stored.current,
        next: await issueCertificate({ names: [serviceName], now, lifetimeMs }),
      });
      log.info("issued a new CA and certificate");
      return 0;
    }
    case "publish":
      await objects.writeBundle(registration, step.bundle);
      log.info("published the CA bundle");
      return 0;
    case "store":
      await store(step.stored);
      log.info(step.why);
      return 0;
  }
}

/** Keeps a certificate in a Secret, and its CA in a webhook configuration. Every replica runs it. */
export function secretSource(options: SecretSourceOptions): CertificateSource {
  return (serve) => {
    const stopped = new AbortController();
    let changed = new AbortController();
    const replica: Replica = {
      clock: new ClusterClock(options.log),
      served: undefined,
      warned: new Set(),
      serve,
    };
    let failures = 0;
    let writes = 0;

    async function attempt(): Promise<number> {
      try {
        const delay = await reconcile(options, replica);
        failures = 0;
        return delay;
      } catch (error) {
        // Another replica wrote first: the next round reads what it chose.
        if (hasCode(error, 409)) return 0;
        options.log.warn({ error: messageOf(error) }, "cannot maintain the certificate; retrying");
        return Math.min(250 * 2 ** failures++, MAX_RETRY_MS);
      }
    }

    async function run(): Promise<void> {
      while (!stopped.signal.aborted) {
        changed = new AbortController();
        const delay = await attempt();
        writes = delay === 0 ? writes + 1 : 0;
        if (writes > WRITES_BEFORE_PAUSE) await sleep(1000);
        else await sleep(delay, undefined, { signal: changed.signal }).catch(() => {});
      }
    }

    options.objects.watch(() => changed.abort(), stopped.signal);
    void run();
    return () => {
      stopped.abort();
      changed.abort();
    };
  };
}
