import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Decision } from "../admission/decide.js";
import { OUTCOMES } from "../engine/evaluate.js";
import type { Kind } from "../engine/registry.js";
import { FIELD_TYPE } from "../validator/rule.js";
import { verdictOf } from "./decision-log.js";

/** Every label value comes from the validators or from a fixed set, so no caller can add a series. */
export class Metrics {
  readonly #registry = new Registry();

  readonly #decisions = new Counter({
    name: "fieldgate_decisions_total",
    help: "Reviews answered. A kind with no validator counts as other.",
    labelNames: ["kind", "operation", "verdict"],
    registers: [this.#registry],
  });

  readonly #violations = new Counter({
    name: "fieldgate_violations_total",
    help: "Violations found, by what came of them: denied, warned, forgiven or error.",
    labelNames: ["kind", "rule", "outcome"],
    registers: [this.#registry],
  });

  readonly #duration = new Histogram({
    name: "fieldgate_decision_duration_seconds",
    help: "Time from a complete body to its verdict.",
    labelNames: ["kind"],
    buckets: [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5],
    registers: [this.#registry],
  });

  readonly #refusals = new Counter({
    name: "fieldgate_refused_requests_total",
    help: "Requests that got an HTTP error instead of a verdict.",
    labelNames: ["code"],
    registers: [this.#registry],
  });

  readonly #expiry = new Gauge({
    name: "fieldgate_certificate_expiry_timestamp_seconds",
    help: "When the certificate being served expires.",
    registers: [this.#registry],
  });

  constructor(kinds: readonly Kind[]) {
    collectDefaultMetrics({ register: this.#registry, prefix: "fieldgate_" });
    // A series that starts at 1 has no increase, and its alert would miss the first event.
    for (const code of [400, 413, 429, 500]) this.#refusals.inc({ code }, 0);
    for (const { kind, validators } of kinds) {
      for (const rule of [FIELD_TYPE, ...validators.flatMap(({ rules }) => rules.map(({ id }) => id))]) {
        for (const outcome of OUTCOMES) this.#violations.inc({ kind, rule, outcome }, 0);
      }
    }
  }

  countDecision(decision: Decision, seconds: number): void {
    const kind = decision.kind?.kind ?? "other";
    this.#decisions.inc({ kind, operation: decision.request.operation, verdict: verdictOf(decision) });
    this.#duration.observe({ kind }, seconds);
    for (const { rule, outcome, count } of decision.tally.counts)
      this.#violations.inc({ kind, rule, outcome }, count);
  }

  countRefusal(code: number): void {
    this.#refusals.inc({ code });
  }

  setCertificateExpiry(time: number): void {
    this.#expiry.set(time / 1000);
  }

  async render(): Promise<{ contentType: string; text: string }> {
    return { contentType: this.#registry.contentType, text: await this.#registry.metrics() };
  }
}
