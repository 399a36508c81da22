import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../base/text/input-error.js";
import { issueCertificate } from "./issue.js";
import { renewalTime, usable } from "./rotation.js";

const LIFETIME_MS = 365 * 24 * 60 * 60 * 1000;

/** Makes sure that a folder holds a certificate for loopback, and gives the path of its CA. */
export async function ensureDevelopmentCertificate(directory: string): Promise<string> {
  const file = (name: string): string => join(directory, name);
  const read = async (name: string): Promise<string> =>
    existsSync(file(name)) ? readFile(file(name), "utf8") : "";
  const now = Date.now();
  const found = { ca: await read("ca.crt"), cert: await read("tls.crt"), key: await read("tls.key") };
  if (usable(found, "localhost", now) === undefined || now >= renewalTime(found)) {
    const { ca, cert, key } = await issueCertificate({
      names: ["localhost", "127.0.0.1", "::1"],
      now,
      lifetimeMs: LIFETIME_MS,
    });
    try {
      await mkdir(directory, { recursive: true });
      await writeFile(file(".gitignore"), "*\n");
      await writeFile(file("tls.key"), key, { mode: 0o600 });
      await writeFile(file("tls.crt"), cert);
      await writeFile(file("ca.crt"), ca);
    } catch (cause) {
      throw new InputError(`cannot write a certificate to ${directory}: ${(cause as Error).message}`);
    }
  }
  return file("ca.crt");
}
