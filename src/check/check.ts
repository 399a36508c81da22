import type { Readable } from "node:stream";
import { parseReview } from "../admission/review.js";
import { isJudged, writeOf } from "../admission/write.js";
import type { Kind, Registry } from "../engine/registry.js";
import { apiVersionOf, type GroupVersionKind, identityOf } from "../formats/identity.js";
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
  /** The namespace of objects that name none, for pairing. */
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
  if (!isJudged(request)) {
    report.summary.skipped.add("a review of a DELETE, a CONNECT or a subresource is always allowed");
    return;
  }
  const kind = kindToJudge(registry, request.kind, report);
  if (kind === undefined) return;
  const identity = { ...identityOf(request.object), ...request.kind };
  const write = { ...writeOf(request), user: request.userInfo ?? undefined };
  judgeObject({ kind, identity, write, locate: (path) => locate(["request", "object", ...path]) }, report);
}

function checkManifest(manifest: Manifest, registry: Registry, oldObjects: OldObjects, report: Report): void {
  const { object, identity, locate } = manifest;
  if (identity.group === "admission.k8s.io" && identity.kind === "AdmissionReview") {
    checkReview(manifest, registry, report);
    return;
  }
  const kind = kindToJudge(registry, identity, report);
  if (kind)
    judgeObject({ kind, identity, write: { object, old: oldObjects.find(kind, manifest) }, locate }, report);
}

export async function check(
  { registry, paths, oldPaths, namespace, stdin }: CheckOptions,
  report: Report,
): Promise<void> {
  const { problems } = report.summary;
  const oldObjects = new OldObjects(namespace);
  for await (const manifest of readManifests(oldPaths, stdin, { problems, ignored: 0 })) {
    const kind = registry.find(manifest.identity);
    if (kind !== undefined) oldObjects.add(kind, manifest);
  }
  for await (const manifest of readManifests(paths, stdin, report.summary)) {
    try {
      checkManifest(manifest, registry, oldObjects, report);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ subject: manifest.file.name, location: manifest.locate([]), message: error.message });
    }
  }
}
