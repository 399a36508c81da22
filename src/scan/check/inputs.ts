// What `check` reads besides the manifests that it judges.
import type { Readable } from "node:stream";
import { InputError } from "../../base/text/input-error.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { IsExcluded } from "../../k8s/manifests/exclusions.js";
import { type Variables, variablesIn } from "../../k8s/repository/variables.js";
import type { Minor } from "../../k8s/versions.js";
import { problemText, type Report } from "../report/report.js";
import type { KnownCrds } from "./known-crds.js";
import { type Manifest, ManifestReader, type ReaderOptions } from "./manifest-stream.js";

export interface CheckOptions {
  readonly registry: Registry;
  readonly paths: readonly string[];
  readonly oldPaths: readonly string[];
  /** Other objects that rules may read. They are not judged. */
  readonly withPaths: readonly string[];
  readonly crdPaths: readonly string[];
  /** The namespace of objects that name none. */
  readonly namespace: string;
  readonly minor: Minor;
  /** What becomes of a fault against the schemas of Kubernetes' own kinds. */
  readonly schemas: "deny" | "warn" | "off";
  /** `undefined` if `${...}` is plain text. */
  readonly variables: Variables | undefined;
  /** ConfigMaps and Secrets with more variables. */
  readonly variablePaths: readonly string[];
  readonly isExcluded: IsExcluded;
  readonly stdin: Readable;
}

export async function gathered(
  inputs: AsyncIterable<Manifest>,
  isWanted: (manifest: Manifest) => boolean = () => true,
): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for await (const manifest of inputs) if (isWanted(manifest)) manifests.push(manifest);
  return manifests;
}

/** A reader for `--old`. A fault in an old file's text fails nothing, because the change may be what repairs it. */
export function readerOfOld(readerOptions: ReaderOptions, report: Report): ManifestReader {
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

/** Reads the objects of some kinds for a flag, and refuses paths that hold none. */
async function readFor(
  flag: string,
  kinds: readonly string[],
  paths: readonly string[],
  options: ReaderOptions,
): Promise<Manifest[]> {
  if (paths.length === 0) return [];
  let first = "";
  const reader = new ManifestReader({
    ...options,
    // Such a file is often kept in a folder that is not to be checked itself.
    isExcluded: () => false,
    onProblem(problem, file) {
      first ||= `: ${problemText(problem)}`;
      options.onProblem(problem, file);
    },
  });
  const found = await gathered(reader.read(paths), ({ identity }) => kinds.includes(identity.kind));
  if (found.length === 0)
    throw new InputError(
      `${flag}: no ${kinds.join(" or ")} could be read from ${paths.join(" or ")}${first}`,
    );
  return found;
}

export async function readCrds(
  { crdPaths, minor }: CheckOptions,
  options: ReaderOptions,
): Promise<KnownCrds | undefined> {
  const crds = await readFor("--crds", ["CustomResourceDefinition"], crdPaths, options);
  return crds.length === 0 ? undefined : new (await import("./known-crds.js")).KnownCrds(crds, minor);
}

export async function readVariables(
  { variables, variablePaths }: CheckOptions,
  options: ReaderOptions,
): Promise<Variables | undefined> {
  const holders = await readFor("--vars-from", ["ConfigMap", "Secret"], variablePaths, options);
  // What SOPS has encrypted stays unknown.
  const stored = holders.filter(({ object }) => !object.sops).flatMap(({ object }) => variablesIn(object));
  return variables && new Map([...stored, ...variables]);
}
