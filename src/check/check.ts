import type { Readable } from "node:stream";
import { parseReview } from "../admission/review.js";
import { hasRoute, isPlainWrite, requestedKind, writeOf } from "../admission/write.js";
import { needsOutsideAdmission } from "../engine/outside-admission.js";
import type { Kind, Registry } from "../engine/registry.js";
import { apiVersionOf, type GroupVersionKind, identityOf } from "../formats/identity.js";
import { isObject, type JsonObject } from "../formats/json.js";
import type { IsExcluded } from "../manifests/exclusions.js";
import { GivenObjects } from "../others/known-objects.js";
import { sourcesOf } from "../others/source.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { isKubernetesGroup } from "../scope/kubernetes-kinds.js";
import { InputError } from "../text/input-error.js";
import { quote } from "../text/printing.js";
import { afterApply, isLive } from "./applied.js";
import { type Manifest, ManifestReader, type ReaderOptions } from "./manifest-stream.js";
import { OldObjects } from "./old-objects.js";

export interface CheckOptions {
  readonly registry: Registry;
  readonly paths: readonly string[];
  readonly oldPaths: readonly string[];
  /** Other objects that rules may read. They are not judged. */
  readonly withPaths: readonly string[];
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly isExcluded: IsExcluded;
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
  const old = oldObjects.of(manifest)?.object;
  // A manifest that was saved from a cluster is as whole as the old one.
  const isApplied = old !== undefined && isLive(old) && !isLive(object);
  const write = {
    object: inNamespace(
      isApplied ? afterApply(old, object, isKubernetesGroup(kind.group)) : object,
      kind,
      namespace,
    ),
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

async function gathered(
  inputs: AsyncIterable<Manifest>,
  isWanted: (manifest: Manifest) => boolean = () => true,
): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for await (const manifest of inputs) if (isWanted(manifest)) manifests.push(manifest);
  return manifests;
}

/** The change may be what repairs an old file, so a fault in its text fails nothing. */
function readerOfOld(reading: ReaderOptions, report: Report): ManifestReader {
  return new ManifestReader({
    ...reading,
    onWarning: (warning) => warning.location ?? report.caution(warning),
    onProblem(problem, file) {
      const message = `what it held counts as new, since it cannot be read: ${problem.message}`;
      if (problem.location === undefined) reading.onProblem(problem, file);
      else if (file.wasFound) report.summary.skipped.add(`${problem.subject}: ${message}`);
      else report.caution({ ...problem, message });
    },
  });
}

function countWhatWasLeft({ ignored, excluded, passedOver }: ManifestReader, { summary }: Report): void {
  const { patch, template } = passedOver.owners;
  Object.assign(summary, { ignored, excluded, patches: patch.length, templates: template.length });
  for (const line of passedOver.advice()) summary.skipped.add(line);
}

export async function check(options: CheckOptions, report: Report): Promise<void> {
  const { registry, paths, oldPaths, withPaths, namespace } = options;
  const { problems } = report.summary;
  const reading: ReaderOptions = {
    ...options,
    onProblem: (problem) => problems.push(problem),
    onWarning: (warning) => report.caution(warning),
  };
  const old = await gathered(
    readerOfOld(reading, report).read(oldPaths),
    ({ identity }) => registry.find(identity) !== undefined,
  );
  const given = await gathered(new ManifestReader(reading).read(withPaths));
  const needs = needsOutsideAdmission(registry);

  const reader = new ManifestReader(reading);
  // A later manifest may be what one refers to, or the better successor of an old object. Otherwise none is held.
  const held = needs.length + old.length > 0 ? await gathered(reader.read(paths)) : undefined;
  const oldObjects = new OldObjects(old, held ?? [], registry, namespace);
  const run: Run = { ...options, report, oldObjects, others: new GivenObjects(sourcesOf(needs)) };
  for (const manifest of needs.length > 0 ? [...given, ...(held ?? [])] : given) addOther(manifest, run);
  for await (const manifest of held ?? reader.read(paths)) {
    try {
      checkManifest(manifest, run);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ subject: manifest.file.name, location: manifest.locate([]), message: error.message });
    }
  }
  countWhatWasLeft(reader, report);
}
