import type { Metric } from "../../base/service/exposition.js";
import type { LogOutput } from "../../base/service/log-output.js";
import { FIELD_TYPE } from "../../rules/checks/rule.js";
import type { DecisionRecord } from "../answers/record.js";
import { overrideMetrics } from "../overrides/metrics.js";
import type { EnforcementMonitor } from "../unenforced/monitor.js";
import { clusterMetrics } from "./cluster-metrics.js";
import { KindCounts } from "./counts.js";
import type { LoadedRules } from "./enforcement.js";

const OTHER_KIND = "other";
const REFUSAL_CODES: readonly number[] = [400, 404, 405, 413, 415, 429, 500, 503];

/**
 * Every label value comes from the validators or from a fixed set, so no caller can add a series.
 * A review only adds to plain numbers.
 */
export class Metrics {
  readonly #kinds = new Map([[OTHER_KIND, new KindCounts(OTHER_KIND, [])]]);
  readonly #refusals = new Map(REFUSAL_CODES.map((code) => [code, 0]));
  readonly #logOutput: LogOutput;
  readonly #monitor: EnforcementMonitor | undefined;
  #loaded: LoadedRules | undefined;
  #expiry = 0;

  constructor(logOutput: LogOutput, monitor: EnforcementMonitor | undefined) {
    this.#logOutput = logOutput;
    this.#monitor = monitor;
  }

  /** Switches to newly loaded rules. The counts of their kinds start at 0. */
  follow(loaded: LoadedRules): void {
    const { registry } = loaded;
    const kinds = registry.kinds.map((kind) => registry.withEveryKind(kind));
    this.#loaded = loaded;
    for (const { kind } of kinds) {
      // Kinds of two groups may share a name, and then share its series.
      const validators = kinds.filter((one) => one.kind === kind).flatMap((one) => one.validators);
      this.#kinds.set(
        kind,
        new KindCounts(kind, [FIELD_TYPE, ...validators.flatMap(({ rules }) => rules.map(({ id }) => id))]),
      );
    }
  }

  countDecision(record: DecisionRecord): void {
    this.#kinds.get(record.knownKind ?? OTHER_KIND)?.add(record);
  }

  countRefusal(code: number): void {
    this.#refusals.set(code, (this.#refusals.get(code) ?? 0) + 1);
  }

  setCertificateExpiry(time: number): void {
    this.#expiry = time / 1000;
  }

  all(): Metric[] {
    const kinds = [...this.#kinds.values()];
    return [
      {
        name: "decisions_total",
        type: "counter",
        help: "Reviews answered. A kind with no validator counts as other.",
        series: kinds.flatMap((kind) => kind.decisions()),
      },
      {
        name: "violations_total",
        type: "counter",
        help: "Violations found: denied, warned, audited, forgiven or error.",
        series: kinds.flatMap((kind) => kind.violations()),
      },
      {
        name: "decision_duration_seconds",
        type: "histogram",
        help: "Time from a complete body to its verdict.",
        series: kinds.flatMap((kind) => kind.durations()),
      },
      {
        name: "reviews_out_of_time_total",
        type: "counter",
        help: "Reviews that used up their budget.",
        series: kinds.map((kind) => kind.outOfTime()),
      },
      {
        name: "log_lines_dropped_total",
        type: "counter",
        help: "Log lines that could not be written.",
        series: [{ labels: {}, value: this.#logOutput.dropped }],
      },
      {
        name: "refused_requests_total",
        type: "counter",
        help: "Requests that got an HTTP error instead of a verdict.",
        series: [...this.#refusals].map(([code, value]) => ({ labels: { code }, value })),
      },
      {
        name: "certificate_expiry_timestamp_seconds",
        type: "gauge",
        help: "When the certificate being served expires.",
        series: [{ labels: {}, value: this.#expiry }],
      },
      ...(this.#monitor?.metrics() ?? []),
      ...clusterMetrics(this.#loaded?.cluster),
      ...(this.#loaded ? overrideMetrics(this.#loaded) : []),
    ];
  }
}
