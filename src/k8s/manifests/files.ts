import { createReadStream, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import type { IsExcluded } from "./exclusions.js";
import { SourceFile } from "./source-file.js";

export const STANDARD_INPUT = "-";

export const MAX_FILE_BYTES = 128 * 2 ** 20;
export const MANIFEST_NAME = /\.(ya?ml|json)$/i;
const SKIPPED_FOLDERS: readonly string[] = [".git", "node_modules"];

export interface ManifestFile {
  readonly path: string;
  /** The name to show in messages. */
  readonly name: string;
  /** The path relative to the folder that the user named. */
  readonly relativePath: string;
  /** Whether the file was found in a folder and not named by the user. If so, it may be some other tool's YAML. */
  readonly wasFound: boolean;
  /** For a file that is not on the disk. */
  readonly content?: Buffer;
}

export function namedFile(path: string): ManifestFile {
  return {
    path,
    name: path === STANDARD_INPUT ? "<stdin>" : path,
    relativePath: basename(path),
    wasFound: false,
  };
}

/** Whether the file is standard input, or a shell's `<(command)`. */
export function isPiped({ path }: ManifestFile): boolean {
  return path === STANDARD_INPUT || /^\/(dev\/(fd\/|stdin$)|proc\/self\/fd\/)/.test(path);
}

type Kind = Pick<Stats, "isFile" | "isDirectory">;

interface Walk {
  readonly root: string;
  readonly seen: Set<string>;
  readonly isExcluded: IsExcluded;
}

/** Only regular files are read from a folder, because reading a named pipe could block forever. */
const isToRead = (stats: Kind, hasRightName: boolean, isNamed: boolean): boolean =>
  isNamed || stats.isDirectory() || (hasRightName && stats.isFile());

/** What a folder's listing has told of an entry that is no link, which saves two system calls. */
interface Listed {
  readonly stats: Kind;
  readonly real: string;
}

/** A path that cannot be listed is yielded too, so that the later read reports why. */
function* filesAt(path: string, walk: Walk, listed?: Listed): Generator<string> {
  const isNamed = path === walk.root;
  let isWanted = isNamed || MANIFEST_NAME.test(path);
  try {
    const stats = listed?.stats ?? statSync(path);
    isWanted = isToRead(stats, isWanted, isNamed);
    // A pipe such as <(git show ...) has no real path.
    const real =
      listed?.real ?? (isNamed && !stats.isDirectory() ? resolve(path) : realpathSync.native(path));
    if (!isWanted || walk.seen.has(real) || walk.isExcluded(path, walk.root)) return;
    walk.seen.add(real);
    yield* stats.isDirectory() ? filesIn(path, real, walk) : [path];
  } catch {
    if (isWanted && !walk.isExcluded(path, walk.root)) yield path;
  }
}

function* filesIn(folder: string, real: string, walk: Walk): Generator<string> {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !SKIPPED_FOLDERS.includes(name),
  );
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const listed = entry.isSymbolicLink() ? undefined : { stats: entry, real: join(real, entry.name) };
    yield* filesAt(join(folder, entry.name), walk, listed);
  }
}

/** Gives each file once, in a stable order. A file that is named counts as named, even if a folder holds it too. */
export function findFiles(paths: readonly string[], isExcluded: IsExcluded = () => false): ManifestFile[] {
  const [seen, named] = [new Set<string>(), new Set(paths.map((path) => resolve(path)))];
  return [...new Set(paths)].flatMap((root) =>
    [...(root === STANDARD_INPUT ? [root] : filesAt(root, { root, seen, isExcluded }))].map((path) =>
      path === root
        ? namedFile(path)
        : { path, name: path, relativePath: relative(root, path), wasFound: !named.has(resolve(path)) },
    ),
  );
}

/** The text of a system error, such as "no such file or directory", without the code and the system call. */
export function systemMessage(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

async function readStream(stream: Readable): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Returns `undefined` if the file is too large. A pipe has no size to ask for, so its bytes are counted as they come. */
function readWithinLimit(path: string, stdin: Readable): Buffer | undefined | Promise<Buffer | undefined> {
  if (path === STANDARD_INPUT) return readStream(stdin);
  const stats = statSync(path);
  if (!stats.isFile()) return readStream(createReadStream(path));
  return stats.size > MAX_FILE_BYTES ? undefined : readFileSync(path);
}

async function readBytes({ path, content }: ManifestFile, stdin: Readable): Promise<Buffer> {
  try {
    const bytes = content ?? (await readWithinLimit(path, stdin));
    if (bytes === undefined) throw new Error(`larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    return bytes;
  } catch (error) {
    throw new InputError(systemMessage(error));
  }
}

/** Decodes as kubectl does: UTF-8, unless a byte-order mark says otherwise. */
export async function readSourceFile(file: ManifestFile, stdin: Readable): Promise<SourceFile> {
  return new SourceFile(file.name, legacyHookDecode(await readBytes(file, stdin)));
}

/** Reads a file that will be written back. It must be UTF-8, so that every byte survives the round trip. */
export async function readExactSourceFile(file: ManifestFile, stdin: Readable): Promise<SourceFile> {
  const bytes = await readBytes(file, stdin);
  try {
    return new SourceFile(
      file.name,
      new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
    );
  } catch {
    throw new InputError("not UTF-8, so rewriting it would change its text; save it as UTF-8");
  }
}
