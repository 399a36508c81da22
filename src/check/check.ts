import type { Readable } from "node:stream";
import { parseReview } from "../admission/review.js";
import { hasRoute, isPlainWrite, requestedKind, writeOf } from "../admission/write.js";
import { needsOutsideAdmission } from "../engine/outside-admission.js";
import type { Kind, Registry } from "../engine/registry.js";
import { apiVersionOf, type GroupVersionKind, identityOf } from "../formats/identity.js";
import { isObject, type JsonObject } from "../formats/json.js";
import { GivenObjects } from "../others/known-objects.js";
import { sourcesOf } from "../others/source.js";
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
  /** Other objects that rules may read. They are not judged. */
  readonly withPaths: readonly string[];
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly stdin: Readable;
}

/** What the manifests of one run share. */
interface Run extends CheckOptions {
  readonly report: Report;
  readonly oldObjects: OldObjects;
  readonly others: GivenObjects;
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

function checkReview({ object, locate }: Manifest, { registry, report, others }: Run): void {
  const { request } = parseReview(object);
  const requested = requestedKind(request, registry);
  if (!isPlainWrite(request) && !(requested && hasRoute(requested.kind, request))) {
    report.summary.skipped.add("a review of a DELETE, a CONNECT or a subresource that no rule judges");
    return;
  }
  const type = requested ? { ...requested.kind, version: requested.version } : request.kind;
  const kind = kindToJudge(registry, type, report);
  if (kind === undefined) return;
  const write = { ...writeOf(request), user: request.userInfo ?? undefined, others };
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

/** A manifest with a `generateName` has no name yet, so its place tells it from the others. */
function nameOf({ identity, locate }: Manifest): string {
  if (identity.name !== "") return identity.name;
  const { source, offset } = locate([]);
  return `(unnamed, at ${source.describe(offset)})`;
}

function checkManifest(manifest: Manifest, run: Run): void {
  const { registry, namespace, report, oldObjects, others } = run;
  const { object, identity, locate } = manifest;
  if (identity.group === "admission.k8s.io" && identity.kind === "AdmissionReview") {
    checkReview(manifest, run);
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
    name: nameOf(manifest),
    others,
  };
  judgeObject({ kind, identity, write, locate }, report);
}

function addOther(manifest: Manifest, { others, namespace, report }: Run): void {
  const { object, identity } = manifest;
  if (
    !others.add(object, { ...identity, namespace: identity.namespace || namespace, name: nameOf(manifest) })
  )
    report.summary.skipped.add(
      `a ${identity.kind} in ${manifest.file.name} is not among the other objects: no rule reads ${apiVersionOf(identity)}`,
    );
}

/** A manifest may refer to one that comes later, so all are read before any is judged. */
async function gathered(inputs: AsyncIterable<Manifest>, run: Run): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for await (const manifest of inputs) {
    addOther(manifest, run);
    manifests.push(manifest);
  }
  return manifests;
}

export async function check(options: CheckOptions, report: Report): Promise<void> {
  const { registry, paths, oldPaths, withPaths, namespace, stdin } = options;
  const { problems } = report.summary;
  const oldObjects = new OldObjects(namespace);
  for await (const manifest of readManifests(oldPaths, stdin, { problems, ignored: 0 })) {
    const kind = registry.find(manifest.identity);
    if (kind !== undefined) oldObjects.add(kind, manifest);
  }

  const needs = needsOutsideAdmission(registry);
  const run: Run = { ...options, report, oldObjects, others: new GivenObjects(sourcesOf(needs)) };
  for await (const manifest of readManifests(withPaths, stdin, { problems, ignored: 0 }))
    addOther(manifest, run);
  const inputs = readManifests(paths, stdin, report.summary);
  for await (const manifest of needs.length > 0 ? await gathered(inputs, run) : inputs) {
    try {
      checkManifest(manifest, run);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ subject: manifest.file.name, location: manifest.locate([]), message: error.message });
    }
  }
}
