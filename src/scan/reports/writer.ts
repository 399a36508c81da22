import { setTimeout as sleep } from "node:timers/promises";
import { type JsonObject, listAt, textAt } from "../../base/json/values.js";
import { withPauses } from "../../base/service/pauses.js";
import { messageOf } from "../../base/text/printing.js";
import { ApiError, type Call, hasCode } from "../../k8s/cluster/api-client.js";
import { pathOf } from "../../k8s/cluster/listing.js";
import type { Change, Ledger } from "../audit/ledger.js";
import type { StoredObject } from "../audit/results.js";
import { digestOf, kindFor, type ReportSettings, reportName, reportOn } from "./content.js";
import { type AuditState, judgeLive } from "./live-subjects.js";
import { keyOf, type ReportKey, type StoredReport, type StoredReports } from "./stored-reports.js";

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 300_000;

export interface WriterSettings extends ReportSettings {
  readonly writesPerSecond: number;
}

export interface WriterOptions extends WriterSettings {
  readonly ledger: Ledger;
  readonly stored: StoredReports;
  state(): AuditState;
  onFailure(key: ReportKey, message: string): void;
}

/** Whether the next write would fail too, whichever report it is of. */
const isOutage = (error: unknown): boolean =>
  !(error instanceof ApiError) || error.code >= 500 || hasCode(error, 401, 429);

const isNamespaceEnding = (error: unknown): boolean =>
  hasCode(error, 403) &&
  listAt(error.status, ["details", "causes"]).some(
    (one) => textAt(one, ["reason"]) === "NamespaceTerminating",
  );

/** Makes the stored reports equal to a ledger. It makes one call at a time, so a 429 holds back all of them. */
export class ReportWriter {
  readonly counts = { created: 0, updated: 0, deleted: 0, failed: 0 };
  readonly #options: WriterOptions;
  /** The objects that should have a report. */
  readonly #wanted = new Map<ReportKey, StoredObject>();
  readonly #queue = new Set<ReportKey>();
  /** These go first, so that a new violation does not wait behind a large pass. */
  readonly #urgent = new Set<ReportKey>();
  readonly #postponed = new Map<ReportKey, { readonly until: number; readonly delay: number }>();
  #nextCallAt = 0;

  constructor(options: WriterOptions) {
    this.#options = options;
  }

  get pendingCount(): number {
    return this.#queue.size + this.#urgent.size;
  }

  take({ subject, after }: Change, isUrgent: boolean): void {
    const key = keyOf(subject.namespace, reportName(this.#options, subject));
    if (after.length > 0) this.#wanted.set(key, subject);
    else this.#wanted.delete(key);
    (isUrgent ? this.#urgent : this.#queue).add(key);
  }

  /** Looks at every report again. That makes no call for one that is right. */
  reviewAll(): void {
    for (const key of [...this.#wanted.keys(), ...this.#options.stored.byKey.keys()]) this.#queue.add(key);
  }

  /** Looks at a report again after a delay, which doubles each time. */
  postpone(key: ReportKey): void {
    const delay = Math.min(2 * (this.#postponed.get(key)?.delay ?? FIRST_RETRY_MS / 2), MAX_RETRY_MS);
    this.#postponed.set(key, { until: performance.now() + delay, delay });
  }

  /** Tries each report that is due. It stops and gives false if the API server takes no write at all. */
  async drain(): Promise<boolean> {
    const now = performance.now();
    for (const [key, { until }] of this.#postponed) if (until <= now) this.#queue.add(key);
    for await (const key of withPauses(this.#due())) {
      try {
        if (await this.#reconcileTwice(key)) this.#postponed.delete(key);
        else this.postpone(key);
      } catch (error) {
        this.counts.failed++;
        this.postpone(key);
        this.#options.onFailure(key, messageOf(error));
        if (isOutage(error)) return false;
      }
    }
    return true;
  }

  *#due(): Generator<ReportKey> {
    const rest = this.#queue.values();
    for (let next: ReportKey | undefined; ; yield next) {
      next = this.#urgent.values().next().value ?? rest.next().value;
      if (next === undefined) return;
      this.#urgent.delete(next);
      this.#queue.delete(next);
    }
  }

  async #reconcileTwice(key: ReportKey): Promise<boolean> {
    try {
      return await this.#reconcile(key, this.#postponed.has(key));
    } catch (error) {
      if (isNamespaceEnding(error)) return true;
      if (!hasCode(error, 404, 409)) throw error;
      await this.#options.stored.refresh(key);
      return this.#reconcile(key, true);
    }
  }

  /** Gives false if it cannot tell yet what is right. */
  async #reconcile(key: ReportKey, isRepeated: boolean): Promise<boolean> {
    const { ledger, stored } = this.#options;
    const [subject, existing] = [this.#wanted.get(key), stored.byKey.get(key)];
    const shown = subject && ledger.shownOf(subject);
    if (!subject || !shown) return existing === undefined || this.#deleteIfObsolete(key, existing);
    const report = reportOn(subject, shown.results, this.#options);
    if (existing) {
      if (existing.digest === digestOf(report)) return true;
      if (shown.isPartial) return false;
      const metadata = {
        ...(report.metadata as object),
        uid: existing.uid,
        resourceVersion: existing.resourceVersion,
      };
      stored.noteWritten(await this.#call(key, { method: "PUT", body: { ...report, metadata } }), report);
      this.counts.updated++;
      return true;
    }
    // The garbage collector may have taken the last one, for a deletion that we have not seen yet.
    if (isRepeated && typeof (await this.#judgeLive(subject)) === "string") return false;
    stored.noteWritten(await this.#call(key, { method: "POST", body: report }), report);
    this.counts.created++;
    return true;
  }

  async #deleteIfObsolete(key: ReportKey, { uid, resourceVersion, subject }: StoredReport): Promise<boolean> {
    const live = await this.#judgeLive(subject);
    if (live === "unknown" || (live !== "none" && !this.#options.ledger.needsNoReport(live))) return false;
    // The garbage collector may have deleted it meanwhile.
    if (!this.#options.stored.byKey.has(key)) return true;
    await this.#call(key, { method: "DELETE", body: { preconditions: { uid, resourceVersion } } });
    this.#options.stored.byKey.delete(key);
    this.counts.deleted++;
    return true;
  }

  #judgeLive(subject: StoredObject): ReturnType<typeof judgeLive> {
    return judgeLive(subject, this.#options.state());
  }

  async #call(key: ReportKey, call: Call): Promise<JsonObject> {
    const [namespace = "", name] = key.split("/");
    const path = pathOf({ ...kindFor(this.#options, namespace), namespace: namespace || undefined });
    const wait = this.#nextCallAt - performance.now();
    this.#nextCallAt = Math.max(this.#nextCallAt, performance.now()) + 1000 / this.#options.writesPerSecond;
    if (wait > 0) await sleep(wait);
    const { api } = this.#options.state().scope;
    return (await api.call(call.method === "POST" ? path : `${path}/${name}`, call)) as JsonObject;
  }
}
