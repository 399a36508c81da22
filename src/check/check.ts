import type { Readable } from "node:stream";
import { parseReview } from "../admission/review.js";
import { hasRoute, isPlainWrite, requestedKind, writeOf } from "../admission/write.js";
import type { Kind, Registry } from "../engine/registry.js";
import { apiVersionOf, type GroupVersionKind, identityOf } from "../formats/identity.js";
import { isObject, type JsonObject } from "../formats/json.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { InputError } from "../text/input-error.js";
import { quote } from "../text/printing.js";
import { type Manifest, readManifests } from "./manifest-stream.js";
import { OldObjects } from "./old-objects.js";

export interface CheckOptions {
  readonly registry: Registry;
  readonly paths: readonly string[];
  readonly oldPaths: readonly string[];
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly stdin: Readable;
}

function kindToJudge(registry: Registry, type: GroupVersionKind, { summary }: Report): Kind | undefined {
  const kind = registry.find(type);
  if (kind === undefined) {
    summary.withoutValidator++;
    // Most likely a slip in apiVersion or kind, which would otherwise pass unseen.
    const name = type.kind.trim().toLowerCase();
    const meant = registry.kinds.find((known) => known.kind.toLowerCase() === name)?.kind;
    if (meant === type.kind) summary.skipped.add(`${meant} has no validator for ${apiVersionOf(type)}`);
    else if (meant) summary.skipped.add(`the kind ${quote(type.kind)} has no validator, but ${meant} has`);
  } else if (kind.mode === "off") {
    summary.skipped.add(`${kind.kind} is off`);
    return undefined;
  }
  return kind;
}

function checkReview({ object, locate }: Manifest, registry: Registry, report: Report): void {
  const { request } = parseReview(object);
  const requested = requestedKind(request, registry);
  if (!isPlainWrite(request) && !(requested && hasRoute(requested.kind, request))) {
    report.summary.skipped.add("a review of a DELETE, a CONNECT or a subresource that no rule judges");
    return;
  }
  const type = requested ? { ...requested.kind, version: requested.version } : request.kind;
  const kind = kindToJudge(registry, type, report);
  if (kind === undefined) return;
  const write = { ...writeOf(request), user: request.userInfo ?? undefined };
  const identity = { ...identityOf(write.object), group: kind.group, version: type.version, kind: kind.kind };
  const holder = request.operation === "DELETE" ? "oldObject" : "object";
  judgeObject({ kind, identity, write, locate: (path) => locate(["request", holder, ...path]) }, report);
}

/** As kubectl would send it. */
function inNamespace(object: JsonObject, { scope }: Kind, namespace: string): JsonObject {
  const { metadata = {} } = object;
  const needsOne = scope !== "Cluster" && isObject(metadata) && !metadata.namespace;
  return needsOne ? { ...object, metadata: { ...metadata, namespace } } : object;
}

function checkManifest(
  manifest: Manifest,
  { registry, namespace }: CheckOptions,
  oldObjects: OldObjects,
  report: Report,
): void {
  const { object, identity, locate } = manifest;
  if (identity.group === "admission.k8s.io" && identity.kind === "AdmissionReview") {
    checkReview(manifest, registry, report);
    return;
  }
  const kind = kindToJudge(registry, identity, report);
  if (kind === undefined) return;
  // An API server would convert the object for these. Only it knows how.
  for (const { rules } of kind.validators.filter(({ scope }) => !scope.versions.includes(identity.version)))
    for (const { id } of rules)
      report.summary.skipped.add(
        `${kind.kind}/${id} was not run on ${apiVersionOf(identity)}: it is for another version`,
      );
  const old = oldObjects.find(kind, manifest);
  const write = {
    object: inNamespace(object, kind, namespace),
    old: old && inNamespace(old, kind, namespace),
  };
  judgeObject({ kind, identity, write, locate }, report);
}

export async function check(options: CheckOptions, report: Report): Promise<void> {
  const { registry, paths, oldPaths, namespace, stdin } = options;
  const { problems } = report.summary;
  const oldObjects = new OldObjects(namespace);
  for await (const manifest of readManifests(oldPaths, stdin, { problems, ignored: 0 })) {
    const kind = registry.find(manifest.identity);
    if (kind !== undefined) oldObjects.add(kind, manifest);
  }
  for await (const manifest of readManifests(paths, stdin, report.summary)) {
    try {
      checkManifest(manifest, options, oldObjects, report);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ subject: manifest.file.name, location: manifest.locate([]), message: error.message });
    }
  }
}
