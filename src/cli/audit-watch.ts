import { listen } from "../base/service/listen.js";
import { createLog } from "../base/service/log.js";
import { createProbes } from "../base/service/probes.js";
import { InputError } from "../base/text/input-error.js";
import { messageOf } from "../base/text/printing.js";
import type { AuditScope } from "../scan/audit/plan.js";
import type { WriterSettings } from "../scan/reports/writer.js";
import { ContinuousAudit } from "../scan/watch/continuous-audit.js";
import { auditMetrics } from "../scan/watch/metrics.js";
import { VERSION } from "./version.js";

export interface WatchFlags {
  readonly host?: string;
  readonly probePort: number;
  readonly logLevel: string;
}

/** Runs until SIGTERM or SIGINT. */
export async function watchCluster(
  scope: AuditScope,
  reports: WriterSettings | undefined,
  { host, probePort, logLevel }: WatchFlags,
): Promise<void> {
  const { log, output } = createLog(logLevel);
  log.info({ version: VERSION }, "starting");
  // Without the first call, a URL that is no API server would look like a cluster with no CRDs.
  const audit = await scope.api
    .call("/api")
    .then(() => ContinuousAudit.open(scope, reports, log))
    .catch((error: unknown) => Promise.reject(new InputError(messageOf(error))));
  const probes = createProbes({ metrics: () => auditMetrics(audit), whyUnready: () => audit.whyUnready() });
  log.info({ host, probePort: await listen(probes, host, probePort) }, "listening");
  const untilReady = setInterval(() => {
    if (audit.whyUnready() !== undefined) return;
    log.info("ready");
    clearInterval(untilReady);
  }, 100);
  // No state is lost by stopping at any moment, so nothing is waited for.
  await new Promise((resolve, reject) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
    audit.run().catch(reject);
  });
  await output.drain();
}
