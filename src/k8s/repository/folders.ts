import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";

/** An absolute folder, and then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function repositoryOf(folder: string): string | undefined {
  return foldersUpFrom(folder).find((one) => existsSync(join(one, ".git")));
}

export function isInside(path: string, folder: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== ".." && !isAbsolute(below);
}
