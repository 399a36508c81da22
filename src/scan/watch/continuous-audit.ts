import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { isSameJson } from "../../base/json/values.js";
import { withPauses } from "../../base/service/pauses.js";
import { Turns } from "../../k8s/cluster/turns.js";
import type { WatchedCollection, WatchedOptions } from "../../k8s/cluster/watched-collection.js";
import { type Change, Ledger } from "../audit/ledger.js";
import { AuditPlan, type AuditScope, type AuditTarget } from "../audit/plan.js";
import type { AuditState } from "../reports/live-subjects.js";
import { StoredReports } from "../reports/stored-reports.js";
import type { WriterSettings } from "../reports/writer.js";
import { ViolationCounts } from "./violation-counts.js";
import { type Held, WatchedKind } from "./watched-kind.js";
import { WatchedLookups } from "./watched-lookups.js";
import { WatchedOverrides } from "./watched-overrides.js";
import { WatchedReports } from "./watched-reports.js";

const TICK_MS = 250;
/** How often we look for new CRDs. With rules for every kind that takes a call for each group, so it is done less often. */
const PLAN_MS = { named: 5000, everyKind: 30_000 } as const;
const MAX_AGE_SECONDS = 90;
const LISTS_AT_ONCE = 3;
/** More changes at once than this are a pass, behind which single changes must not wait. */
const MAX_URGENT = 200;
const MAX_LOGGED_FIELDS = 20;

const isTried = ({ hasStarted, collection, fault }: WatchedCollection): boolean =>
  hasStarted || collection !== undefined || fault.text !== undefined;

/** Follows a cluster, and judges again whatever a change bears on. */
export class ContinuousAudit implements AuditState {
  readonly scope: AuditScope;
  plan: AuditPlan;
  readonly counts = new ViolationCounts();
  readonly lookups: WatchedLookups;
  readonly overrides: WatchedOverrides;
  readonly reports: WatchedReports | undefined;
  readonly #kinds = new Map<string, { readonly watched: WatchedKind; readonly running: AbortController }>();
  readonly #ledger = new Ledger();
  readonly #lists = new Turns(LISTS_AT_ONCE);
  readonly #options: WatchedOptions;
  #hasJudged = false;

  private constructor(
    scope: AuditScope,
    plan: AuditPlan,
    writing: (WriterSettings & { readonly stored: StoredReports }) | undefined,
    log: Logger,
  ) {
    const rightsCommand = `audit-role --watch${writing ? " --reports" : ""}`;
    this.#options = { api: scope.api, log, maxAgeSeconds: MAX_AGE_SECONDS, rightsCommand };
    this.scope = scope;
    this.plan = plan;
    this.lookups = new WatchedLookups(scope, this.#options);
    this.overrides = new WatchedOverrides(scope.registry, this.#options);
    this.reports =
      writing && new WatchedReports({ ...writing, ledger: this.#ledger, state: () => this }, this.#options);
  }

  static async open(
    scope: AuditScope,
    settings: WriterSettings | undefined,
    log: Logger,
  ): Promise<ContinuousAudit> {
    const writing = settings && { ...settings, stored: new StoredReports(scope, settings) };
    await writing?.stored.demandCrds();
    return new ContinuousAudit(scope, await AuditPlan.of(scope), writing, log);
  }

  get caches(): AuditState["caches"] {
    return this.lookups.caches;
  }

  get kinds(): WatchedKind[] {
    return Array.from(this.#kinds.values(), ({ watched }) => watched);
  }

  isListed({ id }: AuditTarget): boolean {
    return this.#kinds.get(id)?.watched.collection !== undefined;
  }

  /** A kind that cannot be listed does not keep the audit unready. It shows in a metric. */
  whyUnready(): string | undefined {
    const [{ reports }, { watched }] = [this, this.overrides];
    if (watched?.hasStarted === false) return watched.fault.text ?? "listing the overrides";
    if (!this.#hasJudged) return "making the first pass";
    if (reports === undefined || reports.hasWritten) return undefined;
    return (
      reports.watched.find(({ fault }) => fault.text)?.fault.text ??
      `writing ${reports.writer.pendingCount} reports`
    );
  }

  /** It runs for as long as the process does. */
  async run(): Promise<never> {
    const { signal } = new AbortController();
    setMaxListeners(0, signal);
    const { lookups, overrides } = this;
    for (const one of [...lookups.watched, overrides.watched]) void one?.run(signal);
    void this.reports?.run(() => this.#hasJudged, signal);
    // Without the overrides, all that they excuse would be reported.
    while (!lookups.watched.every(isTried) || overrides.watched?.hasStarted === false) await sleep(50);
    await this.#judgeAffected();
    this.#follow(this.plan, undefined);
    void this.#keepPlanning();
    for (; ; await sleep(TICK_MS)) {
      if (!this.#hasJudged && !this.kinds.every(isTried)) continue;
      await this.#judgeAffected();
      await this.#settle();
      this.#hasJudged = true;
    }
  }

  async #keepPlanning(): Promise<never> {
    for (;;) {
      await sleep(PLAN_MS[this.scope.registry.everyKind ? "everyKind" : "named"]);
      this.#follow(await AuditPlan.of(this.scope), this.plan);
    }
  }

  #follow(plan: AuditPlan, before: AuditPlan | undefined): void {
    const notesOf = ({ problems, skipped }: AuditPlan): string[] => [
      ...problems.map(({ subject, message }) => `${subject}: ${message}`),
      ...skipped,
    ];
    for (const note of notesOf(plan).filter((one) => !before || !notesOf(before).includes(one)))
      this.#options.log.warn(`not audited: ${note}`);
    for (const [id, { watched, running }] of this.#kinds) {
      // A kind whose discovery fails for a moment is followed as before.
      if (!plan.targets.has(id) && plan.hasProblemWith(watched.target.kind))
        plan.targets.set(id, watched.target);
      if (plan.targets.has(id)) continue;
      running.abort();
      watched.forget(watched.held.keys());
      this.#kinds.delete(id);
    }
    this.plan = plan;
    for (const target of plan.targets.values()) if (!this.#kinds.has(target.id)) this.#start(target);
  }

  #start(target: AuditTarget): void {
    const { scope, lookups } = this;
    const onList = (): void => this.reports?.writer.reviewAll();
    const watched = new WatchedKind(target, {
      ...this.#options,
      scope,
      lookups,
      ledger: this.#ledger,
      lists: this.#lists,
      onList,
    });
    const running = new AbortController();
    this.#kinds.set(target.id, { watched, running });
    void watched.run(running.signal);
  }

  /** Judges again the objects that a changed override or a changed lookup may bear on. */
  async #judgeAffected(): Promise<void> {
    const [reach, changes] = [this.overrides.update(), this.lookups.takeChanges()];
    if (reach === undefined && changes !== "all" && changes.size === 0) return;
    for (const kind of this.kinds) {
      const isReached = reach?.(kind.target.kind);
      const isAffected = ({ namespace, reads }: Held): boolean =>
        changes === "all" || isReached?.(namespace) || reads.some((read) => changes.has(read));
      const uids: string[] = [];
      for (const [uid, held] of kind.held) if (isAffected(held)) uids.push(uid);
      for await (const uid of withPauses(uids)) kind.judgeAgain(uid);
    }
  }

  async #settle(): Promise<void> {
    const isUrgent = this.#hasJudged && this.#ledger.unsettledCount <= MAX_URGENT;
    for await (const change of withPauses(this.#ledger.settle(this.plan))) {
      if (change === undefined) continue;
      this.counts.take(change);
      this.reports?.writer.take(change, isUrgent);
      this.#log(change);
    }
  }

  #log({ subject: { kind, namespace, name }, before, after }: Change): void {
    const [was = [], is = []] = [before, after].map((results) =>
      results.filter(({ outcome }) => outcome !== "skipped").map(({ rule, field }) => ({ rule, field })),
    );
    if (isSameJson(was, is)) return;
    const [rules, fields] = [
      [...new Set(is.map(({ rule }) => rule))],
      is.slice(0, MAX_LOGGED_FIELDS).map(({ field }) => field),
    ];
    this.#options.log.info(
      { kind, namespace, name, rules, fields },
      is.length > 0 ? "violations" : "no violation left",
    );
  }
}
