// The files of `--overrides`.
import { InputError } from "../base/text/input-error.js";
import { errorsText } from "../engine/overrides/override.js";
import { RULE_OVERRIDE } from "../engine/overrides/rule-override.js";
import type { BadOverrides } from "../engine/registry/registry.js";
import { jsonPathOf } from "../k8s/field/path.js";
import { type Manifest, ManifestReader } from "../scan/check/manifest-stream.js";
import type { Location, Problem } from "../scan/report/report.js";

export interface OverrideFiles {
  readonly objects: readonly object[];
  /** The same faults, each with its file and line. */
  located(error: BadOverrides): InputError;
}

const lineOf = ({ sourceFile, offset }: Location): string => sourceFile.describe(offset);

function refuse({ subject, location, message }: Problem): never {
  throw new InputError(`${location ? lineOf(location) : `--overrides ${subject}`}: ${message}`);
}

/** A folder may hold other objects too. One with a misspelt kind or group is still taken, and so refused. */
function isMeant({ file, identity: { group, kind } }: Manifest): boolean {
  return (
    !file.wasFound || group.includes("fieldgate") || kind.toLowerCase() === RULE_OVERRIDE.kind.toLowerCase()
  );
}

export async function readOverrideFiles(paths: readonly string[]): Promise<OverrideFiles> {
  const reader = new ManifestReader({
    stdin: process.stdin,
    isExcluded: () => false,
    onProblem: refuse,
    onWarning: refuse,
  });
  const [manifests, lines] = [[] as Manifest[], new Map<string, string>()];
  for await (const manifest of reader.read(paths)) {
    if (!isMeant(manifest)) continue;
    const [{ name }, line] = [manifest.identity, lineOf(manifest.locate(["metadata", "name"]))];
    if (name && lines.has(name))
      throw new InputError(`${line}: metadata.name: the override at ${lines.get(name)} has this name too`);
    lines.set(name, line);
    manifests.push(manifest);
  }
  const [owner] = Object.values(reader.passedOver.owners).flat();
  if (owner !== undefined)
    throw new InputError(
      `--overrides: ${owner} has kustomize patches or Helm templates; render it, and give the result`,
    );
  return {
    objects: manifests.map(({ object }) => object),
    located({ readings }) {
      const faults = readings.flatMap((reading, at) =>
        ("errors" in reading ? reading.errors : []).map(
          (error) =>
            `${lineOf((manifests[at] as Manifest).locate(jsonPathOf(error.path)))}: ${errorsText([error])}`,
        ),
      );
      return new InputError([...new Set(faults)].join("; "));
    },
  };
}
