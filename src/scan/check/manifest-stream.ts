import type { Readable } from "node:stream";
import { type JsonObject, type JsonPath, textAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import type { Document } from "../../k8s/manifests/document.js";
import type { IsExcluded } from "../../k8s/manifests/exclusions.js";
import { findFiles, isPiped, type ManifestFile, readSourceFile } from "../../k8s/manifests/files.js";
import { ManifestError } from "../../k8s/manifests/manifest-error.js";
import { type Found, isList, objectsIn } from "../../k8s/manifests/objects.js";
import { readDocument } from "../../k8s/manifests/read-document.js";
import type { SourceFile } from "../../k8s/manifests/source-file.js";
import { documentSpans } from "../../k8s/manifests/spans.js";
import type { Placements } from "../../k8s/repository/overlays.js";
import { PassedOver } from "../../k8s/repository/passed-over.js";
import { looksLikeManifest, type Role, Roles } from "../../k8s/repository/roles.js";
import type { Substituted } from "../../k8s/repository/variables.js";
import type { Location, Problem } from "../report/report.js";

export interface Manifest {
  readonly file: ManifestFile;
  readonly object: JsonObject;
  readonly identity: ObjectIdentity;
  readonly placements: Placements | undefined;
  /** False if neither its file nor a kustomization can have given it a `${`. */
  readonly mayHaveVariables: boolean;
  /** The texts in it that hold a variable with no value. */
  readonly unknown?: Substituted["unknown"];
  locate(path: JsonPath): Location;
}

export interface ReaderOptions {
  readonly stdin: Readable;
  readonly isExcluded: IsExcluded;
  /** A problem with a location is in a file's text. Any other is with the file itself. */
  onProblem(problem: Problem, file: ManifestFile): void;
  onWarning(warning: Problem): void;
  /** What each manifest becomes before it reaches a cluster. */
  readonly asApplied?: ((manifest: Manifest) => Manifest[]) | undefined;
}

interface Opened extends Pick<Manifest, "placements" | "mayHaveVariables"> {
  readonly file: ManifestFile;
  readonly sourceFile: SourceFile;
  readonly role: Role["is"];
}

/** Finds where kubectl would read a document differently from what its author probably meant. */
function surpriseIn({
  value,
  hiddenKindAt,
  offsetOf,
}: Document): [offset: number, message: string] | undefined {
  if (hiddenKindAt !== undefined)
    return [
      hiddenKindAt,
      "a later `kind` in this document hides this object from kubectl; a --- may be missing",
    ];
  const kind = textAt(value, ["kind"]);
  if (!isList(value) || kind === "" || kind.endsWith("List")) return undefined;
  return [offsetOf(["items"]), "kubectl takes an object with `items` for a list, and applies only those"];
}

function withPrefix({ identity, object }: Pick<Manifest, "identity" | "object">): ObjectIdentity {
  const generateName = identity.name === "" && textAt(object, ["metadata", "generateName"]);
  return generateName ? { ...identity, generateName } : identity;
}

/** Reads the objects below some paths. What cannot be read is reported, and reading goes on. */
export class ManifestReader {
  readonly passedOver: PassedOver = new PassedOver();
  /** How many documents and files were skipped because they belong to other tools. */
  ignored = 0;
  excluded = 0;
  readonly #options: ReaderOptions;

  constructor(options: ReaderOptions) {
    this.#options = options;
  }

  async *read(paths: readonly string[]): AsyncGenerator<Manifest> {
    const files = findFiles(
      paths,
      (path, root) => this.#options.isExcluded(path, root) && ++this.excluded > 0,
    );
    const roles = new Roles(files.filter((file) => !isPiped(file)));
    for (const file of files) {
      const role: Role = file.wasFound ? roles.of(file) : { is: "resource" };
      if (role.is === "patch" || role.is === "template") this.passedOver.add(role);
      else if (role.is === "data") this.ignored++;
      else yield* await this.#open(file, role.is, roles.placementsOf(file));
    }
  }

  async #open(
    file: ManifestFile,
    role: Role["is"],
    placements: Placements | undefined,
  ): Promise<Iterable<Manifest>> {
    try {
      const sourceFile = await readSourceFile(file, this.#options.stdin);
      return this.#manifestsIn({
        file,
        role,
        sourceFile,
        placements,
        mayHaveVariables: sourceFile.text.includes("${") || placements !== undefined,
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#options.onProblem({ subject: file.name, message: error.message }, file);
      return [];
    }
  }

  *#manifestsIn(opened: Opened): Generator<Manifest> {
    const { file, sourceFile, role } = opened;
    let isEmpty = true;
    for (const span of documentSpans(sourceFile.text)) {
      try {
        const document = readDocument(sourceFile.text, span);
        isEmpty &&= document.value === null;
        yield* this.#manifestsOf(document, opened);
      } catch (error) {
        if (!(error instanceof ManifestError)) throw error;
        isEmpty = false;
        if (looksLikeManifest(sourceFile.text, role)) this.#refuse(opened, error.offset, error.message);
        else this.ignored++;
      }
    }
    if (isEmpty && isPiped(file))
      this.#options.onWarning({
        subject: file.name,
        message: "it is empty; the command that writes it may have failed",
      });
  }

  *#manifestsOf(document: Document, opened: Opened): Generator<Manifest> {
    const { file, sourceFile, role, placements, mayHaveVariables } = opened;
    const { asApplied = (manifest) => [manifest] } = this.#options;
    const isForeign = ({ is }: Found): boolean =>
      role === "settings" || (role === "unknown" && is === "foreign");
    const [offset, message] = surpriseIn(document) ?? [];
    if (offset !== undefined && message && textAt(document.value, ["apiVersion"]))
      this.#options.onWarning({ subject: file.name, location: { sourceFile, offset }, message });
    for (const found of objectsIn(document.value)) {
      const locate = (path: JsonPath): Location => ({
        sourceFile,
        offset: document.offsetOf([...found.path, ...path]),
      });
      if (found.is === "object")
        yield* asApplied({
          file,
          object: found.object,
          identity: withPrefix(found),
          placements,
          mayHaveVariables,
          locate,
        });
      else if (isForeign(found)) this.ignored++;
      else this.#refuse(opened, locate([]).offset, found.why);
    }
  }

  #refuse({ file, sourceFile, role }: Opened, offset: number, why: string): void {
    const message = role === "resource" ? why : `${why}. If it is no manifest, use --exclude`;
    this.#options.onProblem({ subject: file.name, location: { sourceFile, offset }, message }, file);
  }
}
