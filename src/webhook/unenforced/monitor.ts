import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { listAt } from "../../base/json/values.js";
import type { Metric } from "../../base/service/exposition.js";
import { messageOf } from "../../base/text/printing.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { REGISTRATION } from "../../k8s/cluster/certificate-objects.js";
import { type ServedResource, servedResources } from "../../k8s/cluster/discovery.js";
import { RecurringFault } from "../../k8s/cluster/faults.js";
import { pathOf } from "../../k8s/cluster/listing.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import type { LoadedRules } from "../server/enforcement.js";
import { type ClusterView, REASONS, type Unenforced, unenforcedOf } from "./unenforced.js";

const POLL_MS = 5000;

export interface MonitorOptions {
  /** `undefined` for a server that has no credentials. */
  readonly api: ApiClient | undefined;
  /** The name of the server's registration. */
  readonly registration: string;
  readonly log: Logger;
}

/** What is known of one kind and one reason. Kinds of two groups may share a name, and then share this. */
interface Entry {
  readonly kind: string;
  readonly reason: Unenforced["reason"];
  rules: readonly string[];
  detail: string;
}

/** Compares the loaded rules with the cluster, and logs and counts those that are not enforced. */
export class EnforcementMonitor {
  readonly #loaded: LoadedRules;
  readonly #options: MonitorOptions;
  readonly #entries: readonly Entry[];
  readonly #fault: RecurringFault;
  /** What was read last holds while the API server is away. */
  readonly #served = new Map<string, readonly ServedResource[]>();
  #webhooks: readonly unknown[] | undefined;

  constructor(loaded: LoadedRules, options: MonitorOptions) {
    const names = [...new Set(loaded.registry.kinds.map(({ kind }) => kind))];
    this.#loaded = loaded;
    this.#options = options;
    this.#entries = names.flatMap((kind) =>
      REASONS.map((reason) => ({ kind, reason, rules: [], detail: "" })),
    );
    this.#fault = new RecurringFault(options.log);
  }

  /** Gives a function that stops it. */
  start(): () => void {
    const [{ api, log }, running] = [this.#options, new AbortController()];
    if (api) void this.#run(api, running.signal);
    else log.info("with no credentials for a cluster, the server cannot tell whether its rules are enforced");
    return () => running.abort();
  }

  metrics(): Metric[] {
    const unregistered = this.#entries.filter(({ reason }) => this.#webhooks && reason === "unregistered");
    return [
      {
        name: "unenforced_rules",
        type: "gauge",
        help: "Rules that are loaded and cannot run.",
        series: this.#entries.map(({ kind, reason, rules }) => ({
          labels: { kind, reason },
          value: rules.length,
        })),
      },
      {
        name: "enforcement_unknown",
        type: "gauge",
        help: "1 if the server cannot read its registration, or what the cluster serves.",
        series: [
          { labels: {}, value: Number(this.#webhooks === undefined || this.#fault.text !== undefined) },
        ],
      },
      {
        name: "kind_unregistered",
        type: "gauge",
        help: "1 if the registration lacks requests that the rules of this kind are about.",
        series: unregistered.map(({ kind, rules }) => ({
          labels: { kind },
          value: Number(rules.length > 0),
        })),
      },
    ];
  }

  async #run(api: ApiClient, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.#read(api);
      if (!signal.aborted) this.#compare();
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }

  async #read(api: ApiClient): Promise<void> {
    const groups = new Set(
      this.#loaded.registry.kinds.flatMap((kind) => (isEveryKind(kind) ? [] : kind.group)),
    );
    const reads = await Promise.allSettled([
      // A registration that does not exist reads as one with no webhooks.
      api.find(`${pathOf(REGISTRATION)}/${this.#options.registration}`).then((object) => {
        this.#webhooks = listAt(object, ["webhooks"]);
      }),
      ...Array.from(groups, async (group) => this.#served.set(group, await servedResources(api, group))),
    ]);
    const failed = reads.find((read) => read.status === "rejected");
    if (failed) this.#fault.report(`cannot tell whether the rules are enforced: ${messageOf(failed.reason)}`);
    else this.#fault.clear();
  }

  #compare(): void {
    const { registry, cluster } = this.#loaded;
    const view: ClusterView = {
      webhooks: this.#webhooks,
      served: this.#served,
      // A replica that is not ready yet gets no reviews.
      whyFailing: (lookup) => (cluster?.whyUnready() ? undefined : cluster?.whyFailing(lookup)),
    };
    const found = registry.kinds.flatMap((kind) =>
      unenforcedOf(kind, view).map((one) => ({ ...one, kind: kind.kind })),
    );
    for (const entry of this.#entries)
      this.#update(
        entry,
        found.filter(({ kind, reason }) => kind === entry.kind && reason === entry.reason),
      );
  }

  #update(entry: Entry, found: readonly Unenforced[]): void {
    const [{ kind, reason }, { log }] = [entry, this.#options];
    const rules = [...new Set(found.flatMap((one) => one.rules))];
    const detail = [...new Set(found.map((one) => one.detail))].join("; ");
    if (detail === entry.detail) return;
    Object.assign(entry, { rules, detail });
    const requests = reason === "unregistered" ? found.flatMap((one) => one.requests ?? []) : undefined;
    if (rules.length > 0) log.warn({ kind, reason, rules, detail, requests }, "rules are not enforced");
    else log.info({ kind, reason }, "rules are enforced again");
  }
}
