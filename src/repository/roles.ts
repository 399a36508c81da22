// A repository holds more than manifests. This tells from their surroundings what its files are.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { ManifestFile } from "../manifests/files.js";
import { foldersUpFrom } from "./folders.js";
import {
  KUSTOMIZATION_NAMES,
  type Kustomization,
  Kustomizations,
  realPath,
  textOf,
} from "./kustomization.js";

export type Role =
  /** A kustomization lists it as a resource. */
  | { readonly is: "resource" }
  /** `owner` is the folder to render. */
  | { readonly is: "patch" | "template"; readonly owner: string }
  /** Its name or a kustomization says that it is a tool's own, so a document that is half a manifest is none. */
  | { readonly is: "settings" }
  | { readonly is: "data" }
  | { readonly is: "unknown" };

const SETTINGS_NAME = /^(Chart|(.*[-_.])?values([-_.].*)?)\.ya?ml$/;
const HEADER_KEYS = ["apiVersion", "kind", "metadata"].map(
  (key) => new RegExp(`(^|[{,])\\s{0,80}["']?${key}["']?\\s{0,80}:`, "m"),
);

/** For a text that does not parse. */
export function looksLikeManifest(text: string): boolean {
  return HEADER_KEYS.filter((key) => key.test(text)).length >= 2;
}

export class Roles {
  readonly kustomizations: Kustomizations = new Kustomizations();
  readonly #byPath = new Map<string, Role>();
  readonly #charts = new Set<string>();

  constructor(files: readonly ManifestFile[]) {
    const own = new Set(files.map(({ path }) => dirname(resolve(path))));
    const folders = new Set([...own].flatMap((folder) => foldersUpFrom(realPath(folder))));
    for (const folder of folders) if (existsSync(join(folder, "Chart.yaml"))) this.#charts.add(folder);
    const found = [...folders].flatMap((folder) => this.kustomizations.in(folder) ?? []);
    // The later role wins, so that nothing hides a file which is also applied as it is.
    this.#assign(found, ({ data }) => data, "data");
    this.#assign(
      found,
      ({ patches, unusedPatches }) => [...patches.map(({ file }) => file), ...unusedPatches],
      "patch",
    );
    this.#assign(found, ({ file }) => [file], "data");
    this.#assign(found, ({ resources }) => resources, "resource");
  }

  of({ path }: ManifestFile): Role {
    const real = this.#byPath.size + this.#charts.size > 0 ? realPath(path) : path;
    const known = this.#byPath.get(real);
    if (known !== undefined) return known;
    const chart = [...this.#charts].find((folder) => relative(folder, real).split(sep)[0] === "templates");
    if (chart !== undefined && textOf(path).includes("{{")) return { is: "template", owner: chart };
    return {
      is:
        SETTINGS_NAME.test(basename(path)) || KUSTOMIZATION_NAMES.includes(basename(path))
          ? "settings"
          : "unknown",
    };
  }

  #assign(
    found: readonly Kustomization[],
    pathsOf: (one: Kustomization) => readonly string[],
    is: "data" | "patch" | "resource",
  ): void {
    for (const one of found)
      for (const path of pathsOf(one)) this.#byPath.set(path, { is, owner: dirname(one.file) } as Role);
  }
}
