import { InputError } from "../../base/text/input-error.js";
import { planCaches } from "../../engine/lookups/cache-plan.js";
import { FixedCaches } from "../../engine/lookups/caches.js";
import { lookupsOutsideAdmission } from "../../engine/lookups/outside-admission.js";
import { apiVersionOf } from "../../k8s/identity.js";
import { knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import type { Report } from "../report/report.js";
import { asApplied, type Pipeline } from "./as-applied.js";
import { type CheckContext, checkManifest, nameOf } from "./check-manifest.js";
import { type CheckOptions, gathered, readCrds, readerOfOld, readVariables } from "./inputs.js";
import type { KnownCrds } from "./known-crds.js";
import { KubernetesSchemas } from "./kubernetes-schemas.js";
import { type Manifest, ManifestReader, type ReaderOptions } from "./manifest-stream.js";
import { OldObjects } from "./old-objects.js";
import { Releases } from "./releases.js";
import { UnknownValues } from "./unknown-values.js";

function addOther(manifest: Manifest, { caches, namespace, report, crds }: CheckContext): void {
  const { identity } = manifest;
  const object = crds?.defaulted(identity, manifest.object) ?? manifest.object;
  if (
    !caches.add(object, { ...identity, namespace: identity.namespace || namespace, name: nameOf(manifest) })
  )
    report.summary.skipped.add(
      `a ${identity.kind} in ${manifest.file.name} is not among the other objects: no rule reads ${apiVersionOf(identity)}`,
    );
}

function schemasFor(
  { schemas, minor, registry }: CheckOptions,
  crds: KnownCrds | undefined,
): KubernetesSchemas | undefined {
  const ofRules = registry.kinds.flatMap(({ group, kind, versions }) =>
    versions.map((version) => ({ group, version, kind })),
  );
  return schemas === "off"
    ? undefined
    : new KubernetesSchemas({ minor, isStrict: schemas === "deny" }, [...ofRules, ...(crds?.types ?? [])]);
}

function countWhatWasLeft({ ignored, excluded, passedOver }: ManifestReader, { summary }: Report): void {
  const { patch, template } = passedOver.owners;
  Object.assign(summary, { ignored, excluded, patches: patch.length, templates: template.length });
  for (const line of passedOver.advice()) summary.skipped.add(line);
}

async function checkAll(
  manifests: Iterable<Manifest> | AsyncIterable<Manifest>,
  context: CheckContext,
): Promise<void> {
  const { summary } = context.report;
  const tallies = [new UnknownValues(), new Releases()];
  for await (const manifest of manifests) {
    for (const tally of tallies) tally.add(manifest);
    try {
      checkManifest(manifest, context);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      summary.problems.push({
        subject: manifest.file.name,
        location: manifest.locate([]),
        message: error.message,
      });
    }
  }
  for (const tally of tallies) tally.tell(summary);
}

export async function check(options: CheckOptions, report: Report): Promise<void> {
  const { registry, paths, oldPaths, withPaths, namespace } = options;
  const { problems } = report.summary;
  const plainOptions: ReaderOptions = {
    ...options,
    onProblem: (problem) => problems.push(problem),
    onWarning: (warning) => report.caution(warning),
  };
  const crds = await readCrds(options, plainOptions);
  const pipeline: Pipeline = {
    variables: await readVariables(options, plainOptions),
    isClusterScoped: (type) =>
      (registry.find(type)?.scope ?? knownScope(type)) === "Cluster" || crds?.isClusterScoped(type) === true,
  };
  const readerOptions: ReaderOptions = {
    ...plainOptions,
    asApplied: (manifest) => asApplied(manifest, pipeline),
  };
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
    schemas: schemasFor(options, crds),
    caches: new FixedCaches(planCaches(lookups)),
  };
  for (const manifest of lookups.length > 0 ? [...given, ...(held ?? [])] : given)
    addOther(manifest, context);
  await checkAll(held ?? reader.read(paths), context);
  countWhatWasLeft(reader, report);
}
