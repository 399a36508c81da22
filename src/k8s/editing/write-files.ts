import { randomBytes } from "node:crypto";
import { chmod, chown, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { InputError } from "../../base/text/input-error.js";
import { systemMessage } from "../manifests/files.js";

export interface NewContent {
  readonly path: string;
  readonly text: string;
}

/** Writes every file beside its target before it replaces any, so that a full disk or an interruption changes nothing. */
export async function replaceFiles(files: readonly NewContent[], signal?: AbortSignal): Promise<void> {
  const staged: { path: string; target: string; temporary: string }[] = [];
  let current = "";
  try {
    for (const { path, text } of files) {
      current = path;
      // Replace a symbolic link's target, so that the link stays a link.
      const target = await realpath(path);
      const temporary = `${target}.${randomBytes(4).toString("hex")}.tmp`;
      const { mode, uid, gid } = await stat(target);
      staged.push({ path, target, temporary });
      await writeFile(temporary, text, { flag: "wx", mode: 0o600, flush: true });
      // Keep the file's owner when running as root, as in a container over a mounted checkout.
      // No other user may do that.
      if (process.getuid?.() === 0) await chown(temporary, uid, gid);
      await chmod(temporary, mode);
      signal?.throwIfAborted();
    }
    for (const { path, target, temporary } of staged) {
      current = path;
      await rename(temporary, target);
    }
  } catch (error) {
    await Promise.all(staged.map(({ temporary }) => rm(temporary, { force: true })));
    throw new InputError(`cannot write ${current}: ${systemMessage(error)}`);
  }
}
