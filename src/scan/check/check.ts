import type { Readable } from "node:stream";
import { InputError } from "../../base/text/input-error.js";
import { planCaches } from "../../engine/lookups/cache-plan.js";
import { FixedCaches } from "../../engine/lookups/caches.js";
import { lookupsOutsideAdmission } from "../../engine/lookups/outside-admission.js";
import type { Registry } from "../../engine/registry/registry.js";
import { apiVersionOf } from "../../k8s/identity.js";
import type { IsExcluded } from "../../k8s/manifests/exclusions.js";
import type { Report } from "../report/report.js";
import { type CheckContext, checkManifest, nameOf } from "./check-manifest.js";
import type { KnownCrds } from "./known-crds.js";
import { type Manifest, ManifestReader, type ReaderOptions } from "./manifest-stream.js";
import { OldObjects } from "./old-objects.js";

export interface CheckOptions {
  readonly registry: Registry;
  readonly paths: readonly string[];
  readonly oldPaths: readonly string[];
  /** Other objects that rules may read. They are not judged. */
  readonly withPaths: readonly string[];
  readonly crdPaths: readonly string[];
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly isExcluded: IsExcluded;
  readonly stdin: Readable;
}

function addOther(manifest: Manifest, { caches, namespace, report, crds }: CheckContext): void {
  const { identity } = manifest;
  // The object is passed as its own old object too, so that it keeps its status.
  const { object } = crds?.prepare(identity, manifest.object, manifest.object) ?? manifest;
  if (
    !caches.add(object, { ...identity, namespace: identity.namespace || namespace, name: nameOf(manifest) })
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

/** A reader for `--old`. A fault in an old file's text fails nothing, because the change may be what repairs it. */
function readerOfOld(readerOptions: ReaderOptions, report: Report): ManifestReader {
  return new ManifestReader({
    ...readerOptions,
    onWarning: (warning) => warning.location ?? report.caution(warning),
    onProblem(problem, file) {
      const message = `what it held counts as new, since it cannot be read: ${problem.message}`;
      if (problem.location === undefined) readerOptions.onProblem(problem, file);
      else if (file.wasFound) report.summary.skipped.add(`${problem.subject}: ${message}`);
      else report.caution({ ...problem, message });
    },
  });
}

async function readCrds(
  paths: readonly string[],
  readerOptions: ReaderOptions,
): Promise<KnownCrds | undefined> {
  if (paths.length === 0) return undefined;
  // A CRD is often kept in a folder that is not to be checked itself.
  const reader = new ManifestReader({ ...readerOptions, isExcluded: () => false });
  const crds = await gathered(
    reader.read(paths),
    ({ identity }) => identity.kind === "CustomResourceDefinition",
  );
  if (crds.length === 0)
    throw new InputError(`--crds: no CustomResourceDefinition could be read from ${paths.join(" or ")}`);
  return new (await import("./known-crds.js")).KnownCrds(crds);
}

function countWhatWasLeft({ ignored, excluded, passedOver }: ManifestReader, { summary }: Report): void {
  const { patch, template } = passedOver.owners;
  Object.assign(summary, { ignored, excluded, patches: patch.length, templates: template.length });
  for (const line of passedOver.advice()) summary.skipped.add(line);
}

export async function check(options: CheckOptions, report: Report): Promise<void> {
  const { registry, paths, oldPaths, withPaths, namespace } = options;
  const { problems } = report.summary;
  const readerOptions: ReaderOptions = {
    ...options,
    onProblem: (problem) => problems.push(problem),
    onWarning: (warning) => report.caution(warning),
  };
  const crds = await readCrds(options.crdPaths, readerOptions);
  const old = await gathered(
    readerOfOld(readerOptions, report).read(oldPaths),
    ({ identity }) => registry.find(identity) !== undefined || crds?.has(identity) === true,
  );
  const given = await gathered(new ManifestReader(readerOptions).read(withPaths));
  const lookups = lookupsOutsideAdmission(registry);

  const reader = new ManifestReader(readerOptions);
  // All manifests are read first if rules read other objects or there are old ones, since a later manifest
  // may be the one referred to or the better match. Otherwise they are streamed.
  const held = lookups.length + old.length > 0 ? await gathered(reader.read(paths)) : undefined;
  const oldObjects = new OldObjects(old, held ?? [], registry, namespace);
  const context: CheckContext = {
    ...options,
    report,
    oldObjects,
    crds,
    caches: new FixedCaches(planCaches(lookups)),
  };
  for (const manifest of lookups.length > 0 ? [...given, ...(held ?? [])] : given)
    addOther(manifest, context);
  for await (const manifest of held ?? reader.read(paths)) {
    try {
      checkManifest(manifest, context);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ subject: manifest.file.name, location: manifest.locate([]), message: error.message });
    }
  }
  countWhatWasLeft(reader, report);
}
