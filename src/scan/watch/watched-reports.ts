import { setTimeout as sleep } from "node:timers/promises";
import { sparingly } from "../../base/service/log.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import type { WatchEvent } from "../../k8s/cluster/watch.js";
import {
  type Position,
  WatchedCollection,
  type WatchedOptions,
} from "../../k8s/cluster/watched-collection.js";
import type { ReportKind } from "../../k8s/report-groups.js";
import type { StoredReports } from "../reports/stored-reports.js";
import { ReportWriter, type WriterOptions } from "../reports/writer.js";

const IDLE_MS = 200;
const OUTAGE_PAUSE_MS = 2000;

class WatchedReportKind extends WatchedCollection {
  readonly kind: ReportKind;
  readonly #stored: StoredReports;
  readonly #writer: ReportWriter;

  constructor(kind: ReportKind, stored: StoredReports, writer: ReportWriter, options: WatchedOptions) {
    super({ resource: resourceName(kind), namespace: stored.collectionOf(kind).namespace }, options);
    this.kind = kind;
    this.#stored = stored;
    this.#writer = writer;
  }

  protected async list(signal: AbortSignal): Promise<Position> {
    const resourceVersion = await this.#stored.list(this.kind, signal);
    this.#writer.reviewAll();
    return { collection: this.#stored.collectionOf(this.kind), resourceVersion };
  }

  protected apply({ type, object }: WatchEvent): void {
    const key = this.#stored.noteEvent(type === "DELETED", object);
    if (key !== undefined) this.#writer.postpone(key);
  }
}

/** Keeps the reports right, also when someone else changes or deletes one. */
export class WatchedReports {
  readonly writer: ReportWriter;
  readonly watched: readonly WatchedReportKind[];
  /** Each report of the first pass has been tried. */
  hasWritten = false;

  constructor(writing: Omit<WriterOptions, "onFailure">, options: WatchedOptions) {
    const warn = sparingly((fields) => options.log.warn(fields, "a report cannot be written"));
    this.writer = new ReportWriter({ ...writing, onFailure: (report, error) => warn({ report, error }) });
    this.watched = writing.stored.kinds.map(
      (kind) => new WatchedReportKind(kind, writing.stored, this.writer, options),
    );
  }

  /** Nothing is written before `hasJudged`, nor before the stored reports are known. */
  async run(hasJudged: () => boolean, signal: AbortSignal): Promise<void> {
    for (const one of this.watched) void one.run(signal);
    while (!signal.aborted) {
      const isStarted = hasJudged() && this.watched.every(({ collection }) => collection);
      const isDrained = isStarted && (await this.writer.drain());
      this.hasWritten ||= isDrained;
      await sleep(isStarted && !isDrained ? OUTAGE_PAUSE_MS : IDLE_MS);
    }
  }
}
