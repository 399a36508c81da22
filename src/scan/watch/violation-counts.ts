import type { Series } from "../../base/service/exposition.js";
import type { Change } from "../audit/ledger.js";

/** How many violations are shown, by rule, kind, namespace and outcome. */
export class ViolationCounts {
  readonly #counts = new Map<string, number>();

  take({ subject: { kind, namespace }, before, after }: Change): void {
    for (const [results, step] of [
      [before, -1],
      [after, 1],
    ] as const)
      for (const { rule, outcome } of results) {
        const key = [rule, kind, namespace, outcome].join(" ");
        const count = (this.#counts.get(key) ?? 0) + step;
        // Namespaces come and go, so a series ends when it reaches 0.
        if (count === 0) this.#counts.delete(key);
        else this.#counts.set(key, count);
      }
  }

  series(): Series[] {
    return Array.from(this.#counts, ([key, value]) => {
      const [rule = "", kind = "", namespace = "", outcome = ""] = key.split(" ");
      return { labels: { rule, kind, namespace, outcome }, value };
    });
  }
}
