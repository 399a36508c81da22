import type { Registry } from "prom-client";
import type { Decision } from "../admission/decide.js";
import type { Kind } from "../engine/registry.js";
import { FIELD_TYPE } from "../validator/rule.js";
import { KindCounts, type Sample } from "./counts.js";

const PREFIX = "fieldgate_";
const OTHER_KIND = "other";
const REFUSAL_CODES: readonly number[] = [400, 404, 405, 413, 415, 429, 500];

/**
 * Every label value comes from the validators or from a fixed set, so no caller can add a series.
 * A review only adds to plain numbers; prom-client is loaded for the first scrape.
 */
export class Metrics {
  readonly #kinds = new Map([[OTHER_KIND, new KindCounts(OTHER_KIND, [])]]);
  readonly #refusals = new Map(REFUSAL_CODES.map((code) => [code, 0]));
  #expiry = 0;
  #processFigures: Registry | undefined;

  constructor(kinds: readonly Kind[]) {
    for (const { kind } of kinds) {
      // Kinds of two groups may share a name, and then share its series.
      const validators = kinds.filter((one) => one.kind === kind).flatMap((one) => one.validators);
      this.#kinds.set(
        kind,
        new KindCounts(kind, [FIELD_TYPE, ...validators.flatMap(({ rules }) => rules.map(({ id }) => id))]),
      );
    }
  }

  countDecision(decision: Decision, seconds: number): void {
    this.#kinds.get(decision.kind?.kind ?? OTHER_KIND)?.add(decision, seconds);
  }

  countRefusal(code: number): void {
    this.#refusals.set(code, (this.#refusals.get(code) ?? 0) + 1);
  }

  setCertificateExpiry(time: number): void {
    this.#expiry = time / 1000;
  }

  async render(): Promise<{ contentType: string; text: string }> {
    const { AggregatorRegistry, collectDefaultMetrics, Registry } = await import("prom-client");
    if (this.#processFigures === undefined) {
      this.#processFigures = new Registry();
      collectDefaultMetrics({ register: this.#processFigures, prefix: PREFIX });
    }
    const registry = Registry.merge([
      AggregatorRegistry.aggregate([this.#families()]) as Registry,
      this.#processFigures,
    ]);
    return { contentType: registry.contentType, text: await registry.metrics() };
  }

  #families(): object[] {
    const kinds = [...this.#kinds.values()];
    const family = (
      name: string,
      type: string,
      help: string,
      values: (name: string) => Sample[],
    ): object => ({
      name: PREFIX + name,
      type,
      help,
      aggregator: "sum",
      values: values(PREFIX + name),
    });
    return [
      family(
        "decisions_total",
        "counter",
        "Reviews answered. A kind with no validator counts as other.",
        () => kinds.flatMap((kind) => kind.decisions()),
      ),
      family("violations_total", "counter", "Violations found: denied, warned, forgiven or error.", () =>
        kinds.flatMap((kind) => kind.violations()),
      ),
      family("decision_duration_seconds", "histogram", "Time from a complete body to its verdict.", (name) =>
        kinds.flatMap((kind) => kind.durations(name)),
      ),
      family(
        "refused_requests_total",
        "counter",
        "Requests that got an HTTP error instead of a verdict.",
        () => [...this.#refusals].map(([code, value]) => ({ labels: { code }, value })),
      ),
      family(
        "certificate_expiry_timestamp_seconds",
        "gauge",
        "When the certificate being served expires.",
        () => [{ labels: {}, value: this.#expiry }],
      ),
    ];
  }
}
