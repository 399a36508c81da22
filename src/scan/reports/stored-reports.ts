import { type JsonObject, textAt, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { servedResources } from "../../k8s/cluster/discovery.js";
import { type Collection, pagesOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import { REPORT_GROUPS, type ReportKind, reportKind } from "../../k8s/report-groups.js";
import type { AuditScope } from "../audit/plan.js";
import type { StoredObject } from "../audit/results.js";
import { digestOf, kindFor, labelsOf, type ReportSettings } from "./content.js";

/** A page of the largest reports is then 25 MiB. */
const PAGE_SIZE = 50;

export interface StoredReport {
  readonly uid: string;
  readonly resourceVersion: string;
  readonly digest: string;
  readonly subject: StoredObject;
}

/** `NAMESPACE/NAME`. */
export type ReportKey = string;

export const keyOf = (namespace: string, name: string): ReportKey => [namespace, name].join("/");

function keyIn(report: JsonObject): ReportKey {
  const { namespace, name } = identityOf(report);
  return keyOf(namespace, name);
}

function summaryOf(report: JsonObject): StoredReport {
  const [uid = "", resourceVersion = ""] = ["uid", "resourceVersion"].map((one) =>
    textAt(report, ["metadata", one]),
  );
  const scope = valueAt(report, ["scope"]);
  const { group, version, kind } = identityOf(scope);
  const [{ namespace }, name] = [identityOf(report), textAt(scope, ["name"])];
  const subject = { group, version, kind, namespace, name, uid: textAt(scope, ["uid"]) };
  return { uid, resourceVersion, digest: digestOf(report), subject };
}

/** What is known of one audit's reports in the cluster. Reports with other labels are never even listed. */
export class StoredReports {
  readonly byKey = new Map<ReportKey, StoredReport>();
  readonly kinds: readonly ReportKind[];
  readonly #scope: AuditScope;
  readonly #settings: ReportSettings;

  constructor(scope: AuditScope, settings: ReportSettings) {
    const scopes =
      scope.namespace === undefined ? (["Namespaced", "Cluster"] as const) : (["Namespaced"] as const);
    this.kinds = scopes.map((one) => reportKind(settings.group, one));
    this.#scope = scope;
    this.#settings = settings;
  }

  async demandCrds(): Promise<void> {
    const { group } = this.#settings;
    const served = await servedResources(this.#scope.api, group);
    const missing = this.kinds.filter(
      ({ resource, version }) => !served.some((one) => one.resource === resource && one.version === version),
    );
    if (missing.length === 0) return;
    const other = Object.keys(REPORT_GROUPS).find((one) => one !== group);
    throw new InputError(
      `the reports need the CRDs ${missing.map(resourceName).join(" and ")} in ${REPORT_GROUPS[group].version}: install them from ${REPORT_GROUPS[group].source}, or give --report-group ${other} if the cluster has those`,
    );
  }

  collectionOf(kind: ReportKind, namespace = this.#scope.namespace): Collection {
    const labelSelector = Object.entries(labelsOf(this.#settings))
      .map((pair) => pair.join("="))
      .join();
    return { ...kind, namespace: namespace || undefined, labelSelector };
  }

  /** Replaces what is known of a kind, and gives the version from which a watch goes on. */
  async list(kind: ReportKind, signal?: AbortSignal): Promise<string> {
    const unseen = new Map(
      [...this.byKey].filter(([key]) => key.startsWith("/") === (kind.scope === "Cluster")),
    );
    let first: string | undefined;
    for await (const page of pagesOf(this.#scope.api, this.collectionOf(kind), PAGE_SIZE, { signal })) {
      first ??= page.resourceVersion;
      for (const report of page.items) {
        unseen.delete(keyIn(report));
        this.byKey.set(keyIn(report), summaryOf(report));
      }
    }
    for (const key of unseen.keys()) this.byKey.delete(key);
    return first as string;
  }

  /** Reads one report again, after a write has shown that it is not as we thought. */
  async refresh(key: ReportKey): Promise<void> {
    const [namespace = "", name] = key.split("/");
    const collection = { ...this.collectionOf(kindFor(this.#settings, namespace), namespace), name };
    this.byKey.delete(key);
    for await (const { items } of pagesOf(this.#scope.api, collection, 1))
      for (const report of items) this.byKey.set(key, summaryOf(report));
  }

  /** It takes the digest of what was sent, so that a webhook which changes reports causes no endless rewriting. */
  noteWritten(answer: JsonObject, sent: JsonObject): void {
    this.byKey.set(keyIn(answer), { ...summaryOf(answer), digest: digestOf(sent) });
  }

  /** Gives the report's key if the event is news. A watch also brings our own writes, and may bring them late. */
  noteEvent(isDeleted: boolean, report: JsonObject): ReportKey | undefined {
    const [key, version] = [keyIn(report), textAt(report, ["metadata", "resourceVersion"])];
    const known = this.byKey.get(key);
    if (known ? Number(version) <= Number(known.resourceVersion) : isDeleted) return undefined;
    if (isDeleted) this.byKey.delete(key);
    else this.byKey.set(key, summaryOf(report));
    return key;
  }
}
