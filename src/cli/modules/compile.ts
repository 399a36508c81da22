// Turns users' modules into one piece of JavaScript, to import here or to put into a ConfigMap.
import { isBuiltin } from "node:module";
import { dirname, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { type OutputOptions, type Plugin, type RolldownError, rolldown } from "rolldown";
import { transform } from "rolldown/utils";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { PACKAGE_ROOT } from "../version.js";
import { scratchModule } from "./scratch.js";
import { BUNDLE_EXPORT, isOwnModule, OWN_REQUIRE, ownModuleUrl } from "./specifiers.js";

const ENTRY = "\0entry";
const OWN_FOLDER = fileURLToPath(new URL("dist/", PACKAGE_ROOT));
const OWN = "\0own/";

export interface Bundle {
  readonly code: string;
  /** Warnings about code that may behave differently in a pod. */
  readonly notes: readonly string[];
}

export interface CompileOptions {
  /** Called with each of the project's files that is read. */
  readonly onFile?: ((file: string) => void) | undefined;
  /** Changes a file's code first. */
  rewrite?(code: string, file: string): string;
}

function describe(thrown: unknown): string {
  const [first] = (thrown as { errors?: RolldownError[] }).errors ?? [];
  if (first === undefined) return messageOf(thrown);
  const [line = ""] = stripVTControlCharacters(first.message).trim().split("\n");
  const position = first.id && first.loc ? `${relative("", first.id)}:${first.loc.line}: ` : "";
  return position + line.replace(/^\[[\w -]+\] /, "");
}

async function build(input: string, plugin: Plugin, options: OutputOptions): Promise<string> {
  const missing: string[] = [];
  // Reports imports that cannot be found. A `require` may be optional, so it is left to fail when it runs.
  const findMissing: Plugin = {
    name: "missing",
    async resolveId(id, importer, { kind }) {
      if (importer === undefined || isBuiltin(id) || kind === "require-call") return null;
      const found = await this.resolve(id, importer, { kind });
      if (found === null) missing.push(`cannot find ${id}, which ${relative("", importer)} imports`);
      return found ?? false;
    },
  };
  const bundler = await rolldown({
    input,
    platform: "node",
    plugins: [plugin, findMissing],
    logLevel: "silent",
    // The debug comments would hold paths of the machine that bundles.
    experimental: { attachDebugInfo: "none" },
  });
  try {
    // `minify` is off because the default pass that removes dead code also moves calls past reads of what they change.
    const { output } = await bundler.generate({ codeSplitting: false, minify: false, ...options });
    if (missing.length > 0) throw new Error(missing.sort()[0]);
    return output[0].code;
  } catch (thrown) {
    throw new InputError(describe(thrown));
  } finally {
    await bundler.close();
  }
}

/**
 * Writes a file's own path in place of `import.meta.url`, `__dirname` and the like, so that it still finds
 * the files beside it.
 */
async function withOwnPaths(code: string, file: string): Promise<{ code: string } | null> {
  if (!/import\.meta\.|__dirname|__filename/.test(code)) return null;
  const [url, path, folder] = [pathToFileURL(file).href, file, dirname(file)].map((one) =>
    JSON.stringify(one),
  );
  const define = {
    "import.meta.url": `${url}`,
    "import.meta.filename": `${path}`,
    "import.meta.dirname": `${folder}`,
    __filename: `${path}`,
    __dirname: `${folder}`,
  };
  const result = await transform(file, code, { define, sourcemap: true });
  return result.errors.length > 0 ? null : result;
}

/**
 * Compiles a module to run on this machine: joins the project's own files, and leaves installed packages
 * where they are. Returns its URL.
 */
export async function compile(url: string, { onFile, rewrite }: CompileOptions): Promise<string> {
  const plugin: Plugin = {
    name: "this-machine",
    async resolveId(id, importer, { kind }) {
      if (importer === undefined || isBuiltin(id)) return null;
      const file = isOwnModule(id)
        ? fileURLToPath(await ownModuleUrl(id))
        : (await this.resolve(id, importer, { kind }))?.id;
      const isInstalled = file && /[\\/]node_modules[\\/].*\.([cm]?js|node)$/.test(file);
      if (!file || !(file.startsWith(OWN_FOLDER) || isInstalled)) return null;
      return { id: kind === "require-call" ? file : pathToFileURL(file).href, external: "absolute" };
    },
    load(file) {
      if (!file.startsWith("\0")) onFile?.(file);
    },
    async transform(code, file) {
      if (!/\.[cm]?[jt]s$/.test(file) || file.startsWith("\0")) return null;
      const rewritten = rewrite?.(code, file);
      return (await withOwnPaths(rewritten ?? code, file)) ?? rewritten;
    },
  };
  const input = fileURLToPath(url);
  const code = await build(input, plugin, {
    sourcemap: "inline",
    dir: dirname(input),
    sourcemapExcludeSources: true,
    sourcemapPathTransform: (path) => new URL(path, url).href,
  });
  return scratchModule(code);
}

/**
 * Bundles modules to run in a pod, with all their dependencies but fieldgate, for which the server's own copy
 * is used.
 */
export async function bundle(specifiers: readonly string[]): Promise<Bundle> {
  const [readsFiles, readsVariables] = [new Set<string>(), new Set<string>()];
  const entry = [
    ...specifiers.map((specifier, at) => `import * as module${at} from ${JSON.stringify(specifier)};`),
    `export const ${BUNDLE_EXPORT} = [${specifiers.map((_, at) => `module${at}`)}];`,
  ];
  const plugin: Plugin = {
    name: "any-machine",
    transform(code, file) {
      if (code.includes("process.env") && !file.includes("node_modules"))
        readsVariables.add(relative("", file));
    },
    resolveId(id, importer) {
      if (/^(node:)?fs(\/|$)/.test(id) && importer) readsFiles.add(relative("", importer));
      return id === ENTRY ? id : isOwnModule(id) ? OWN + id : null;
    },
    load(id) {
      if (id === ENTRY) return entry.join("\n");
      if (!id.startsWith(OWN)) return null;
      // fieldgate comes from a global and not from an import, so that the bundle works in any folder.
      const [key, name] = [OWN_REQUIRE.description, id.slice(OWN.length)].map((one) => JSON.stringify(one));
      return `module.exports = globalThis[Symbol.for(${key})](${name});`;
    },
  };
  const code = await build(ENTRY, plugin, { comments: { legal: true, annotation: false, jsdoc: false } });
  const noteOn = (files: ReadonlySet<string>, text: string): string[] =>
    [...files]
      .sort()
      .slice(0, 3)
      .map((file) => `${file} ${text}`);
  const notes = [
    ...noteOn(
      readsFiles,
      "imports node:fs, and a pod has none of your files; import data as JSON or as a module",
    ),
    ...noteOn(
      readsVariables,
      "reads process.env, and a pod has none of your variables, so it may judge otherwise",
    ),
  ];
  return { code, notes };
}
