// GitHub's code scanning drops a result with no physical location, and finds a file by its path in the repository.
import { existsSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { ObjectIdentity } from "../../k8s/identity.js";
import type { SourceFile } from "../../k8s/manifests/source-file.js";
import { isInside, repositoryOf } from "../../k8s/repository/folders.js";
import { realPath } from "../../k8s/repository/kustomization.js";
import type { Location } from "./report.js";

const uriFrom = (segments: readonly string[]): string =>
  segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join("/");

export const isInFile = (location: Location | undefined): boolean =>
  location !== undefined &&
  !location.sourceFile.name.startsWith("/dev/") &&
  existsSync(location.sourceFile.name);

function fileUri(name: string): string {
  const [path, here] = [realPath(name), process.cwd()];
  // Prefer the working folder's repository, so that a file in a submodule gets its path from the outer one.
  const root = [repositoryOf(here), repositoryOf(dirname(path)), here].find(
    (one) => one && isInside(path, one),
  );
  return root === undefined ? pathToFileURL(path).href : uriFrom(relative(root, path).split(sep));
}

const URIS = new WeakMap<SourceFile, string>();

export function physicalLocation(location: Location): object {
  const { sourceFile, offset } = location;
  if (!URIS.has(sourceFile)) URIS.set(sourceFile, isInFile(location) ? fileUri(sourceFile.name) : "stdin");
  const { line, column } = sourceFile.positionOf(offset);
  const [rest = ""] = sourceFile.text.slice(offset, offset + 200).split(/[\r\n]/, 1);
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + rest.length };
  return { artifactLocation: { uri: URIS.get(sourceFile) }, region };
}

/** An object in a cluster has no file, so it gets a made-up path. */
export function clusterLocation({ kind, namespace, name }: ObjectIdentity): object {
  const uri = uriFrom(["cluster", namespace, kind, name].filter(Boolean));
  return { artifactLocation: { uri }, region: { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 } };
}
