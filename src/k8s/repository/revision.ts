// Reads manifests as they were in a git revision.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { InputError } from "../../base/text/input-error.js";
import { MANIFEST_NAME, MAX_FILE_BYTES, type ManifestFile, systemMessage } from "../manifests/files.js";
import { foldersUpFrom } from "./folders.js";

function git(folder: string, args: readonly string[], input = ""): Buffer {
  const { error, status, stdout, stderr } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    input,
    maxBuffer: 4 * MAX_FILE_BYTES,
  });
  if (error) throw new InputError(`cannot run git: ${systemMessage(error)}`);
  if (status !== 0) throw new InputError(`git: ${`${stderr}`.trim().replace(/^fatal: /, "")}`);
  return stdout;
}

/** `git cat-file --batch` prints a line with each object's size, the object, and a line end. */
function contentsOf(folder: string, revision: string, paths: readonly string[]): (Buffer | undefined)[] {
  const all = git(
    folder,
    ["cat-file", "--batch", "--follow-symlinks"],
    paths.map((path) => `${revision}:./${path}\n`).join(""),
  );
  let offset = 0;
  return paths.map(() => {
    const start = all.indexOf("\n", offset) + 1;
    const [, type, size] = /(\w+) (\d+)\n$/.exec(all.toString("utf8", offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? all.subarray(start, offset - 1) : undefined;
  });
}

/** The files at `path` in a revision of the repository that holds it. The path need not exist any more. */
export function filesInRevision(revision: string, path: string): ManifestFile[] {
  const folder = foldersUpFrom(resolve(path)).find(
    (one) => existsSync(one) && statSync(one).isDirectory(),
  ) as string;
  const named = relative(folder, resolve(path));
  const listing = git(folder, [
    "ls-tree",
    "-r",
    "-z",
    "--name-only",
    "--end-of-options",
    revision,
    named || ".",
  ]);
  const paths = `${listing}`
    .split("\0")
    .filter((one) => one !== "" && (one === named || MANIFEST_NAME.test(one)));
  if (paths.length === 0)
    throw new InputError(
      `${revision} has no manifests at ${path}; if the CRDs have moved, give their old path first`,
    );
  return contentsOf(folder, revision, paths).map((content, at) => {
    const inFolder = paths[at] as string;
    const name = `${revision}:${relative(".", join(folder, inFolder))}`;
    if (content === undefined) throw new InputError(`${name} is not a file in the repository`);
    return { path: name, name, relativePath: inFolder, wasFound: inFolder !== named, content };
  });
}
