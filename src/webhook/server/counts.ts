import type { Series } from "../../base/service/exposition.js";
import { OUTCOMES, type Outcome } from "../../engine/finding.js";
import { OPERATIONS, type Operation } from "../../engine/registry/routes.js";
import type { DecisionRecord } from "../answers/record.js";

const BUCKETS: readonly number[] = [
  0.0001,
  0.00025,
  0.0005,
  0.001,
  0.0025,
  0.005,
  0.01,
  0.025,
  0.05,
  0.1,
  0.25,
  0.5,
  1,
  2.5,
  5,
  Number.POSITIVE_INFINITY,
];

function zeroes<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}

/** The figures of one kind. Every series exists from the start, so that an alert sees its first increase. */
export class KindCounts {
  readonly #kind: string;
  readonly #allowed: Record<Operation, number> = zeroes(OPERATIONS);
  readonly #denied: Record<Operation, number> = zeroes(OPERATIONS);
  readonly #violations: ReadonlyMap<string, Record<Outcome, number>>;
  readonly #buckets = BUCKETS.map((le) => ({ le, count: 0 }));
  #seconds = 0;
  #outOfTime = 0;

  constructor(kind: string, rules: readonly string[]) {
    this.#kind = kind;
    this.#violations = new Map(rules.map((rule) => [rule, zeroes(OUTCOMES)]));
  }

  add({ line, counts, isOutOfTime }: DecisionRecord): void {
    const seconds = line.durationMs / 1000;
    (line.verdict === "allowed" ? this.#allowed : this.#denied)[line.operation]++;
    if (isOutOfTime) this.#outOfTime++;
    for (const { rule, outcome, count } of counts) {
      const outcomes = this.#violations.get(rule);
      if (outcomes !== undefined) outcomes[outcome] += count;
    }
    for (const bucket of this.#buckets) if (seconds <= bucket.le) bucket.count++;
    this.#seconds += seconds;
  }

  decisions(): Series[] {
    const kind = this.#kind;
    return OPERATIONS.flatMap((operation) => [
      { labels: { kind, operation, verdict: "allowed" }, value: this.#allowed[operation] },
      { labels: { kind, operation, verdict: "denied" }, value: this.#denied[operation] },
    ]);
  }

  violations(): Series[] {
    return [...this.#violations].flatMap(([rule, outcomes]) =>
      OUTCOMES.map((outcome) => ({ labels: { kind: this.#kind, rule, outcome }, value: outcomes[outcome] })),
    );
  }

  outOfTime(): Series {
    return { labels: { kind: this.#kind }, value: this.#outOfTime };
  }

  durations(): Series[] {
    const labels = { kind: this.#kind };
    return [
      ...this.#buckets.map(({ le, count }) => ({
        suffix: "_bucket",
        labels: { ...labels, le: Number.isFinite(le) ? le : "+Inf" },
        value: count,
      })),
      { suffix: "_sum", labels, value: this.#seconds },
      { suffix: "_count", labels, value: this.#buckets.at(-1)?.count ?? 0 },
    ];
  }
}
