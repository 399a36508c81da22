import { createReadStream, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";
import { Source } from "./source.js";

export const STANDARD_INPUT = "-";

const MAX_FILE_BYTES = 128 * 2 ** 20;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;
const SKIPPED_FOLDERS: readonly string[] = [".git", "node_modules"];

export interface ManifestFile {
  readonly path: string;
  /** For messages. */
  readonly name: string;
  /** Below the folder that was named. */
  readonly relativePath: string;
  /** Found in a folder, where YAML of other tools lives too. */
  readonly wasFound: boolean;
}

export function namedFile(path: string): ManifestFile {
  return {
    path,
    name: path === STANDARD_INPUT ? "<stdin>" : path,
    relativePath: basename(path),
    wasFound: false,
  };
}

/** What cannot be listed is given too, so that reading it says why. */
function* filesAt(path: string, isNamed: boolean, seen: Set<string>): Generator<string> {
  let isWanted = isNamed || MANIFEST_NAME.test(path);
  try {
    const isFolder = statSync(path).isDirectory();
    isWanted ||= isFolder;
    // A pipe such as <(git show ...) has no real path.
    const real = isNamed && !isFolder ? resolve(path) : realpathSync.native(path);
    if (!isWanted || seen.has(real)) return;
    seen.add(real);
    if (!isFolder) yield path;
    else for (const name of childrenOf(path)) yield* filesAt(join(path, name), false, seen);
  } catch {
    if (isWanted) yield path;
  }
}

/** Gives each file once, in a stable order. */
export function findFiles(paths: readonly string[]): ManifestFile[] {
  const seen = new Set<string>();
  return [...new Set(paths)].flatMap((root) =>
    [...(root === STANDARD_INPUT ? [root] : filesAt(root, true, seen))].map((path) =>
      path === root
        ? namedFile(path)
        : { path, name: path, relativePath: relative(root, path), wasFound: true },
    ),
  );
}

function childrenOf(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !SKIPPED_FOLDERS.includes(name))
    .sort();
}

/** "no such file or directory", without the code and the system call. */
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

/** Nothing if it is too large. A pipe has no size to ask for, so it is counted as it comes. */
function readWithinLimit(path: string, stdin: Readable): Buffer | undefined | Promise<Buffer | undefined> {
  if (path === STANDARD_INPUT) return readStream(stdin);
  const stats = statSync(path);
  if (!stats.isFile()) return readStream(createReadStream(path));
  return stats.size > MAX_FILE_BYTES ? undefined : readFileSync(path);
}

async function readBytes({ path }: ManifestFile, stdin: Readable): Promise<Buffer> {
  try {
    const bytes = await readWithinLimit(path, stdin);
    if (bytes === undefined) throw new Error(`larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    return bytes;
  } catch (error) {
    throw new InputError(systemMessage(error));
  }
}

/** Decodes as kubectl does: UTF-8, unless a byte-order mark says otherwise. */
export async function readSource(file: ManifestFile, stdin: Readable): Promise<Source> {
  return new Source(file.name, legacyHookDecode(await readBytes(file, stdin)));
}

/** For a file that will be written back: every byte must survive the round trip. */
export async function readExactSource(file: ManifestFile, stdin: Readable): Promise<Source> {
  const bytes = await readBytes(file, stdin);
  try {
    return new Source(file.name, new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  } catch {
    throw new InputError("not UTF-8, so rewriting it would change its text; save it as UTF-8");
  }
}
