import { isObject, type JsonObject } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { hasRoute, isPlainWrite, requestedKind, writeOf } from "../../engine/admission/request.js";
import { parseReview } from "../../engine/admission/review.js";
import type { Finding } from "../../engine/finding.js";
import type { FixedCaches } from "../../engine/lookups/caches.js";
import { isOverride } from "../../engine/overrides/rule-override.js";
import { isUnnamed, type Kind, type Registry } from "../../engine/registry/registry.js";
import { apiVersionOf, type GroupVersionKind, identityOf } from "../../k8s/identity.js";
import { isKubernetesGroup } from "../../k8s/scope/kubernetes-kinds.js";
import { includesVersion } from "../../k8s/scope/scope.js";
import { FIELD_TYPE } from "../../rules/checks/rule.js";
import { countAsChecked, judgeObject, reportFinding } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { afterApply, isLive } from "./applied.js";
import { withoutCopies } from "./as-applied.js";
import type { KnownCrds } from "./known-crds.js";
import type { KubernetesSchemas } from "./kubernetes-schemas.js";
import type { Manifest } from "./manifest-stream.js";
import type { OldObjects } from "./old-objects.js";
import { restsOnUnknown } from "./unknown-values.js";

/** What the manifests of one `fieldgate check` share. */
export interface CheckContext {
  readonly registry: Registry;
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly report: Report;
  readonly oldObjects: OldObjects;
  readonly caches: FixedCaches;
  readonly crds: KnownCrds | undefined;
  readonly schemas: KubernetesSchemas | undefined;
}

function kindToJudge(registry: Registry, type: GroupVersionKind, { summary }: Report): Kind | undefined {
  const kind = registry.find(type);
  if (kind === undefined) summary.withoutValidator++;
  if (kind === undefined || isUnnamed(kind)) {
    // If a known kind has a similar name, apiVersion or kind is probably mistyped.
    // Say so, or the object would pass unnoticed.
    const name = type.kind.trim().toLowerCase();
    const meant = registry.kinds.find((known) => known.kind.toLowerCase() === name)?.kind;
    if (meant === type.kind) summary.skipped.add(`${meant} has no validator for ${apiVersionOf(type)}`);
    else if (meant) summary.skipped.add(`the kind ${quote(type.kind)} has no validator, but ${meant} has`);
  }
  if (kind?.ceiling === "off") {
    summary.skipped.add(`${kind.kind} is off`);
    return undefined;
  }
  return kind;
}

function checkReview({ object, locate }: Manifest, { registry, report, caches }: CheckContext): void {
  const { request } = parseReview(object);
  const requested = requestedKind(request, registry);
  if (!isPlainWrite(request) && !(requested && hasRoute(requested.kind, request))) {
    report.summary.skipped.add("a review of a DELETE, a CONNECT or a subresource that no rule judges");
    return;
  }
  const type = requested ? { ...requested.kind, version: requested.version } : request.kind;
  const kind = kindToJudge(registry, type, report);
  if (kind === undefined) return;
  const write = {
    ...writeOf(request, { kind, version: type.version }),
    user: request.userInfo ?? undefined,
    caches,
  };
  const identity = { ...identityOf(write.object), group: kind.group, version: type.version, kind: kind.kind };
  const holder = request.operation === "DELETE" ? "oldObject" : "object";
  judgeObject({ identity, write, locate: (path) => locate(["request", holder, ...path]) }, report);
}

/** Fills in the default namespace, as kubectl does before it sends an object. */
function inNamespace(object: JsonObject, { scope }: Kind, namespace: string): JsonObject {
  const { metadata = {} } = object;
  const needsOne = scope !== "Cluster" && isObject(metadata) && !metadata.namespace;
  return needsOne ? { ...object, metadata: { ...metadata, namespace } } : object;
}

/** A manifest with a `generateName` has no name yet, so its file and line stand in for one. */
export function nameOf({ identity, locate }: Manifest): string {
  if (identity.name !== "") return identity.name;
  const { sourceFile, offset } = locate([]);
  return `(unnamed, at ${sourceFile.describe(offset)})`;
}

function reportAll(findings: readonly Finding[], manifest: Manifest, report: Report): void {
  const { identity, object, locate } = manifest;
  for (const finding of findings)
    if (!restsOnUnknown(finding, manifest))
      reportFinding(finding, { identity, write: { object }, locate }, report);
}

/** Returns the object and the old one as a webhook would get them, and reports what the CRD's schema refuses. */
function admitted(
  manifest: Manifest,
  { oldObjects, crds, report }: CheckContext,
): { object: JsonObject; old: JsonObject | undefined } {
  const { identity } = manifest;
  const before = oldObjects.of(manifest);
  const old = before?.object;
  if (
    before?.file.wasFound &&
    manifest.file.wasFound &&
    before.file.relativePath !== manifest.file.relativePath &&
    !isLive(before.object)
  )
    report.summary.skipped.add(
      `the create of ${manifest.file.name}, which was judged as an update of ${before.file.name}`,
    );
  // A manifest that was saved from a cluster is complete, so it replaces the old object and is not merged into it.
  const isApplied = old !== undefined && isLive(old) && !isLive(manifest.object);
  const object = isApplied
    ? afterApply(old, manifest.object, isKubernetesGroup(identity.group))
    : manifest.object;
  const prepared = crds?.prepare(manifest, object, old);
  if (prepared === undefined) return { object, old };
  reportAll(prepared.findings, manifest, report);
  for (const rule of prepared.skipped)
    report.summary.skipped.add(`of the CEL rules of ${identity.kind} ${identity.version}: ${rule}`);
  return prepared;
}

/** `onFinding` gets each finding of a validator. */
function applyRules(manifest: Manifest, context: CheckContext, onFinding: (finding: Finding) => void): void {
  const { registry, namespace, report, caches, crds } = context;
  const { identity, locate } = manifest;
  if (isOverride(identity))
    report.summary.skipped.add(
      "a RuleOverride among the manifests changes no verdict; only those of --overrides do",
    );
  const hasCrd = crds?.has(identity) === true;
  const kind = hasCrd && !registry.find(identity) ? undefined : kindToJudge(registry, identity, report);
  if (kind === undefined && !hasCrd) return;
  const { object, old } = admitted(manifest, context);
  if (kind === undefined) {
    countAsChecked(old, report);
    return;
  }
  if (crds && !hasCrd && !isKubernetesGroup(kind.group))
    report.summary.skipped.add(`--crds has no CRD of ${kind.kind}`);
  // An API server would convert the object for validators of other versions. That cannot be done offline.
  for (const { rules } of kind.validators.filter(({ scope }) => !includesVersion(scope, identity.version)))
    for (const { id } of rules)
      report.summary.skipped.add(
        `${kind.kind}/${id} was not run on ${apiVersionOf(identity)}: it is for another version`,
      );
  const write = {
    kind,
    version: identity.version,
    object: inNamespace(object, kind, namespace),
    old: old && inNamespace(old, kind, namespace),
    name: nameOf(manifest),
    caches: withoutCopies(caches, manifest),
  };
  function isNews(finding: Finding): boolean {
    onFinding(finding);
    return !restsOnUnknown(finding, manifest);
  }
  judgeObject({ identity, write, locate, isNews }, report);
}

export function checkManifest(manifest: Manifest, context: CheckContext): void {
  const [{ report, schemas }, { identity }] = [context, manifest];
  if (identity.group === "admission.k8s.io" && identity.kind === "AdmissionReview") {
    checkReview(manifest, context);
    return;
  }
  // A wrong type that a rule has refused is not reported a second time.
  const mistyped = new Set<string>();
  applyRules(
    manifest,
    context,
    ({ rule, error, denies }) => rule === FIELD_TYPE && denies && mistyped.add(`${error.path}`),
  );
  const findings = schemas?.findingsIn(manifest, report.summary) ?? [];
  reportAll(
    findings.filter(({ error }) => !mistyped.has(`${error.path}`)),
    manifest,
    report,
  );
}
