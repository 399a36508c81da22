import type { Readable } from "node:stream";
import { valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { collectFrom } from "../editing/editable-file.js";
import { findFiles, type ManifestFile, namedFile, readSourceFile } from "../manifests/files.js";
import { ManifestError } from "../manifests/manifest-error.js";
import { objectsIn } from "../manifests/objects.js";
import type { EditableDocument } from "../manifests/read-document.js";
import type { SourceFile } from "../manifests/source-file.js";
import { type Definition, definitionOf } from "./definition.js";
import { faultIn } from "./faults.js";

const KIND = "CustomResourceDefinition";

/** A CRD in a file. */
export interface Crd extends Definition {
  readonly document: EditableDocument;
}

/** The CRDs of a document. Other objects are skipped. Throws a `ManifestError` for a CRD that cannot be used. */
export function crdsIn(document: EditableDocument): Crd[] {
  return [...objectsIn(document.value)].flatMap((found) => {
    if (found.is !== "object" || found.identity.kind !== KIND) return [];
    const definition = definitionOf(found.object, found.path);
    const fault = faultIn(definition);
    if (fault) throw new ManifestError(document.offsetOf(fault.path), fault.why);
    return { ...definition, document };
  });
}

/**
 * Skips a file found in a folder if it never mentions the kind.
 * It belongs to some other tool, and may not even be YAML.
 */
async function mayHoldCrds(file: ManifestFile, stdin: Readable): Promise<boolean> {
  // A file that cannot be read is not skipped, so that the later read reports why.
  return (
    !file.wasFound ||
    readSourceFile(file, stdin).then(
      ({ text }) => text.includes(KIND),
      () => true,
    )
  );
}

/** Whether a document holds only partial CRDs: the kustomize patches that kubebuilder keeps beside the real ones. */
function isPatch({ value }: EditableDocument): boolean {
  return [...objectsIn(value)].every(
    (found) =>
      found.is !== "object" ||
      ["group", "versions"].every((key) => valueAt(found.object, ["spec", key]) === undefined),
  );
}

/** Finds the CRDs of one file or folder. It is an error if there are none, or if one appears twice. */
export class CrdFiles {
  readonly name: string;
  /** The file of each CRD seen so far, by the CRD's name. */
  readonly #files = new Map<string, ManifestFile>();
  readonly #candidates: readonly ManifestFile[];

  constructor(path: string, candidates: readonly ManifestFile[] = findFiles([path])) {
    this.name = namedFile(path).name;
    this.#candidates = candidates;
  }

  /**
   * The caller must pass each file to `crdsOf` before it asks for the next, since the test for no CRDs counts
   * on that.
   */
  async *files(stdin: Readable): AsyncGenerator<ManifestFile> {
    for (const file of this.#candidates) if (await mayHoldCrds(file, stdin)) yield file;
    if (this.#files.size === 0) throw new InputError(`${this.name} holds no ${KIND}`);
  }

  crdsOf(file: ManifestFile, document: EditableDocument): Crd[] {
    const crds = file.wasFound && isPatch(document) ? [] : crdsIn(document);
    for (const { name } of crds) {
      const first = this.#files.get(name);
      const where = first === file ? "" : `: in ${first?.name} and in ${file.name}`;
      if (first) throw new InputError(`${this.name} holds the CRD ${name} twice${where}`);
      this.#files.set(name, file);
    }
    return crds;
  }
}

export interface LocatedCrd extends Crd {
  readonly sourceFile: SourceFile;
}

/** The CRDs at `path`, by name. With `files`, those are read, and `path` only names them in errors. */
export async function readCrds(
  path: string,
  stdin: Readable,
  files?: readonly ManifestFile[],
): Promise<Map<string, LocatedCrd>> {
  const crdFiles = new CrdFiles(path, files);
  const crds: LocatedCrd[] = [];
  for await (const file of crdFiles.files(stdin)) {
    const pick = (document: EditableDocument, sourceFile: SourceFile): LocatedCrd[] =>
      crdFiles.crdsOf(file, document).map((crd) => ({ ...crd, sourceFile }));
    crds.push(...(await collectFrom(file, stdin, pick)));
  }
  return new Map(crds.map((crd) => [crd.name, crd]));
}
