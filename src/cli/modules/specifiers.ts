// Resolves what `--validators` may name: a file, a pack or a package.
import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";

/**
 * A bundle's only export, which lists the modules that it was made of.
 * Bundles are stored in clusters, so never rename it.
 */
export const BUNDLE_EXPORT = "fieldgateModules";
/** The global through which a bundle gets the fieldgate that loads it. Stored bundles use it, so never rename it. */
export const OWN_REQUIRE: unique symbol = Symbol.for("fieldgate.require");

const PACKS: readonly string[] = [
  "pod-security",
  "pod-security/baseline",
  "pod-security/restricted",
  "best-practices",
  "cloudstack",
  "kamaji",
  "net-operator",
  "workloads",
].map((name) => `fieldgate/${name}`);

export const isOwnModule = (specifier: string): boolean => /^fieldgate(\/|$)/.test(specifier);

export const isTypeScript = (url: string): boolean => /\.[cm]?ts$/.test(url);

// Node's own `import.meta.resolve` cannot start from another folder.
async function resolveFrom(parent: string, specifier: string): Promise<string> {
  return (await import("import-meta-resolve")).resolve(specifier, parent);
}

export async function ownModuleUrl(specifier: string): Promise<string> {
  if (specifier === "fieldgate" || PACKS.includes(specifier)) return resolveFrom(import.meta.url, specifier);
  throw new InputError(`no such pack; use ${listed(PACKS, "or")}`);
}

export const isFile = (specifier: string): boolean =>
  existsSync(specifier) && !statSync(specifier).isDirectory();

export const isPack = (specifier: string): boolean =>
  specifier.startsWith("fieldgate/") && !isFile(specifier);

/** A file, one of our packs, or a package that is installed in or above the working folder. */
export async function urlOf(specifier: string): Promise<string> {
  if (isFile(specifier)) return pathToFileURL(specifier).href;
  if (isPack(specifier)) return ownModuleUrl(specifier);
  try {
    const url = await resolveFrom(pathToFileURL("package.json").href, specifier);
    if (existsSync(new URL(url))) return url;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_PACKAGE_PATH_NOT_EXPORTED")
      throw new InputError(messageOf(error));
  }
  throw new InputError(
    existsSync(specifier) ? "it is a folder; name a file in it" : "no such file or package",
  );
}
