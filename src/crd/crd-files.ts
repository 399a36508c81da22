import type { Readable } from "node:stream";
import { collectFrom } from "../editing/editable-file.js";
import { type ManifestFile, namedFile } from "../manifests/files.js";
import { InputError } from "../text/input-error.js";
import { type Crd, crdsIn } from "./definitions.js";

export function assertHoldsCrds({ name }: ManifestFile, names: readonly string[]): void {
  if (names.length === 0) throw new InputError(`${name} holds no CustomResourceDefinition`);
  const repeated = names.find((one, at) => names.indexOf(one) !== at);
  if (repeated !== undefined) throw new InputError(`${name} holds the CRD ${repeated} twice`);
}

export async function readCrds(path: string, stdin: Readable): Promise<Map<string, Crd>> {
  const file = namedFile(path);
  const crds = await collectFrom(file, stdin, crdsIn);
  assertHoldsCrds(
    file,
    crds.map(({ name }) => name),
  );
  return new Map(crds.map((crd) => [crd.name, crd]));
}
