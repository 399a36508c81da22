import { counted } from "../../base/text/words.js";
import { Ledger } from "../audit/ledger.js";
import type { AuditScope } from "../audit/plan.js";
import type { Report } from "../report/report.js";
import type { AuditState } from "./live-subjects.js";
import { StoredReports } from "./stored-reports.js";
import { ReportWriter, type WriterSettings } from "./writer.js";

const MAX_NAMED_FAILURES = 10;

/** The reports of an audit that makes one pass. */
export class OneTimeReports {
  readonly ledger = new Ledger();
  /** What was written, once `write` has ended. */
  counts: ReportWriter["counts"] | undefined;
  readonly #stored: StoredReports;
  readonly #settings: WriterSettings;

  constructor(scope: AuditScope, settings: WriterSettings) {
    this.#stored = new StoredReports(scope, settings);
    this.#settings = settings;
  }

  /** The reports are listed before the objects, so that one which a later audit has written fails our precondition. */
  async begin(): Promise<void> {
    await this.#stored.demandCrds();
    for (const kind of this.#stored.kinds) await this.#stored.list(kind);
  }

  async write(state: AuditState, { summary: { problems } }: Report): Promise<void> {
    const writer: ReportWriter = new ReportWriter({
      ...this.#settings,
      ledger: this.ledger,
      stored: this.#stored,
      state: () => state,
      onFailure(key, message) {
        if (writer.counts.failed <= MAX_NAMED_FAILURES)
          problems.push({ subject: `the report ${key.replace(/^\//, "")}`, message });
      },
    });
    for (const change of this.ledger.settle(state.plan)) if (change) writer.take(change, false);
    writer.reviewAll();
    await writer.drain();
    const left = writer.counts.failed + writer.pendingCount;
    if (left > 0)
      problems.push({ subject: "the reports", message: `${counted(left, "report")} may be out of date` });
    this.counts = writer.counts;
  }
}
