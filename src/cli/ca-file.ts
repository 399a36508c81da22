import { readFile } from "node:fs/promises";
import { InputError } from "../base/text/input-error.js";
import { messageOf } from "../base/text/printing.js";
import { certificatesIn } from "../webhook/certs/key-pair.js";

/** Gives the file's certificates alone, so that a key stored beside them is never published. */
export async function readCaFile(flag: string, path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const pem = await readFile(path, "utf8").catch((error: unknown) => {
    throw new InputError(`${flag}: ${messageOf(error)}`);
  });
  const certificates = certificatesIn(pem);
  if (certificates.length === 0) throw new InputError(`${flag}: ${path} holds no PEM certificate`);
  return certificates.join("");
}
