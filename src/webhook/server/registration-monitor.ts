import type { Logger } from "pino";
import type { Registry } from "../../engine/registry/registry.js";
import type { Metric } from "./exposition.js";
import { unregisteredRequests } from "./registration-coverage.js";

/** Notices rules that never run, because the registration does not send their requests. */
export class RegistrationMonitor {
  readonly #registry: Registry;
  readonly #log: Logger;
  /**
   * The unregistered requests, by the kind's name, which kinds of two groups may share.
   * It is empty until a registration has been read.
   */
  readonly #missing = new Map<string, string>();

  constructor(registry: Registry, log: Logger) {
    this.#registry = registry;
    this.#log = log;
  }

  see(webhooks: readonly unknown[]): void {
    const { kinds } = this.#registry;
    for (const kind of new Set(kinds.map((one) => one.kind))) {
      const requests = kinds.flatMap((one) => (one.kind === kind ? unregisteredRequests(one, webhooks) : []));
      const [before, now] = [this.#missing.get(kind) ?? "", requests.join()];
      this.#missing.set(kind, now);
      if (now === before) continue;
      if (now === "") this.#log.info({ kind }, "the registration has this kind now");
      else
        this.#log.warn(
          { kind, requests },
          "the registration lacks a kind that has rules, so these requests are not judged",
        );
    }
  }

  metric(): Metric {
    return {
      name: "kind_unregistered",
      type: "gauge",
      help: "1 if the registration lacks requests that the rules of this kind are about.",
      series: [...this.#missing].map(([kind, requests]) => ({
        labels: { kind },
        value: Number(requests !== ""),
      })),
    };
  }
}
