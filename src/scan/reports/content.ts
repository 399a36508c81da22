// The report on one object. Clusters store these, so a later release must give an object's report the same name.
import { createHash } from "node:crypto";
import { distinctBy } from "../../base/distinct.js";
import { isObject, type JsonObject, listAt, valueAt } from "../../base/json/values.js";
import { shorten } from "../../base/text/printing.js";
import { apiVersionOf } from "../../k8s/identity.js";
import { type ReportGroup, type ReportKind, reportKind } from "../../k8s/report-groups.js";
import type { Result, StoredObject } from "../audit/results.js";

/** The rest of 512 KiB is for the metadata, and for what the API server adds. */
const MAX_RESULTS_BYTES = 496 * 1024;
const MAX_FIELD_LENGTH = 1024;
const CUT_ANNOTATION = "fieldgate/results-cut";

/** In the order in which results are kept when some must be cut. */
const BY_OUTCOME = {
  denied: { result: "fail", severity: "high" },
  error: { result: "error", severity: "high" },
  warned: { result: "warn", severity: "medium" },
  forgiven: { result: "warn", severity: "medium" },
  audited: { result: "warn", severity: "low" },
  skipped: { result: "skip", severity: "info" },
} as const satisfies Record<Result["outcome"], object>;

export interface ReportSettings {
  readonly group: ReportGroup;
  /** The audit's name. It touches only the reports that have this name in a label. */
  readonly name: string;
}

export function labelsOf({ name }: ReportSettings): Record<string, string> {
  return { "app.kubernetes.io/managed-by": "fieldgate", "app.kubernetes.io/instance": name };
}

export function kindFor({ group }: ReportSettings, namespace: string): ReportKind {
  return reportKind(group, namespace === "" ? "Cluster" : "Namespaced");
}

const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** Some kinds allow names that a report cannot have, such as `system:node`. */
export function reportName(
  { name: audit }: ReportSettings,
  { kind, name, version, uid }: StoredObject,
): string {
  const words = `${kind}-${name}`
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 46);
  return `${words.replace(/-$/, "")}-${hashOf(`${audit} ${version} ${uid}`)}`;
}

const sortedKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Equal for two reports that say the same, whenever they were written. */
export function digestOf(report: JsonObject): string {
  const results = listAt(report, ["results"]).map((one) => ({ ...(one as object), timestamp: undefined }));
  const cut = valueAt(report, ["metadata", "annotations", CUT_ANNOTATION]);
  return hashOf(JSON.stringify([report.scope, report.summary, results, cut], sortedKeys));
}

/** Each number is padded, so that `[2]` sorts before `[10]`. */
function sorted(results: readonly Result[]): Result[] {
  const keyOf = ({ outcome, rule, field, message }: Result): string =>
    [
      Object.keys(BY_OUTCOME).indexOf(outcome),
      rule,
      field.replace(/\d+/g, (digits) => digits.padStart(8, "0")),
      message,
    ].join("\n");
  const keyed = results.map((result) => ({ result, key: keyOf(result) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ result }) => result);
}

function entryOf(
  { rule, outcome, overrides = [], field: path, message }: Result,
  seconds: number,
): JsonObject {
  const field = shorten(path, MAX_FIELD_LENGTH);
  return {
    source: "fieldgate",
    policy: rule,
    rule,
    ...BY_OUTCOME[outcome],
    // Policy Reporter merges results that have the same message, so the field tells two containers apart.
    message: field === "" ? message : `${field}: ${message}`,
    properties: { field, overrides: overrides.join(", ") || undefined },
    timestamp: { seconds, nanos: 0 },
  };
}

/** Go writes each of these characters as six bytes. */
function storedBytes(entry: JsonObject): number {
  return Buffer.byteLength(JSON.stringify(entry).replace(/[<>&]/g, "\\u0000")) + 1;
}

export function reportOn(
  subject: StoredObject,
  found: readonly Result[],
  settings: ReportSettings,
): JsonObject {
  const seconds = Math.floor(Date.now() / 1000);
  const all = distinctBy(
    sorted(found).map((one) => entryOf(one, seconds)),
    ({ rule, result, message }) => `${rule} ${result} ${message}`,
  );
  let bytes = 0;
  const results = all.filter((one) => {
    if (bytes <= MAX_RESULTS_BYTES) bytes += storedBytes(one);
    return bytes <= MAX_RESULTS_BYTES;
  });
  const counts = ["pass", "fail", "warn", "error", "skip"].map((name) => [
    name,
    results.filter(({ result }) => result === name).length,
  ]);
  const [{ kind, name, uid }, namespace] = [subject, subject.namespace || undefined];
  const [owner, own] = [
    { apiVersion: apiVersionOf(subject), kind, name, uid },
    kindFor(settings, subject.namespace),
  ];
  return {
    apiVersion: apiVersionOf(own),
    kind: own.kind,
    metadata: {
      name: reportName(settings, subject),
      namespace,
      labels: labelsOf(settings),
      annotations: {
        [CUT_ANNOTATION]: results.length < all.length ? `${all.length - results.length}` : undefined,
      },
      ownerReferences: [owner],
    },
    scope: { ...owner, namespace },
    summary: Object.fromEntries(counts),
    results,
  };
}
