// Works out what each file of a repository is, such as a manifest, a patch or a template, from the files around it.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ManifestFile } from "../manifests/files.js";
import { documentSpans } from "../manifests/spans.js";
import { foldersUpFrom, isInside } from "./folders.js";
import {
  documentsIn,
  KUSTOMIZATION_NAMES,
  type Kustomization,
  Kustomizations,
  realPath,
  textOf,
} from "./kustomization.js";
import { type Placements, placementsOf } from "./overlays.js";

export type Role =
  /** A kustomization lists it as a resource. */
  | { readonly is: "resource" }
  /** `owner` is the folder to render. */
  | { readonly is: "patch" | "template"; readonly owner: string }
  /** A tool's own file, such as Helm's values. A document in it that looks like half a manifest is not an error. */
  | { readonly is: "settings" }
  | { readonly is: "data" }
  | { readonly is: "unknown" };

const SETTINGS_NAME = /^(Chart|(.*[-_.])?values([-_.].*)?)\.ya?ml$/;
// These match a top-level key, and not one of an object that a playbook or a workflow embeds.
const HEADER_KEYS = ["apiVersion", "kind", "metadata"].map(
  (key) => new RegExp(`(^[ \\t]{0,4}['"]?|[{,]\\s{0,80}['"]?)${key}["']?\\s{0,80}:`, "m"),
);

/** Guesses whether a text that does not parse was meant as a manifest. */
export function looksLikeManifest(text: string, role: Role["is"]): boolean {
  const keys = HEADER_KEYS.filter((key) => key.test(text)).length;
  return role === "resource" || keys >= (role === "settings" ? HEADER_KEYS.length : 2);
}

export class Roles {
  readonly kustomizations: Kustomizations = new Kustomizations();
  readonly #byPath = new Map<string, Role>();
  readonly #charts = new Set<string>();
  readonly #placements: ReadonlyMap<string, Placements>;

  constructor(files: readonly ManifestFile[]) {
    const own = new Set(files.map(({ path }) => dirname(resolve(path))));
    const folders = new Set([...own].flatMap((folder) => foldersUpFrom(realPath(folder))));
    for (const folder of folders) if (existsSync(join(folder, "Chart.yaml"))) this.#charts.add(folder);
    const found = [...folders].flatMap((folder) => this.kustomizations.in(folder) ?? []);
    this.#placements = placementsOf(found, this.kustomizations);
    // A later role replaces an earlier one.
    // `resource` is last, so that a file which is also applied as it is never gets skipped.
    this.#assign(found, ({ data }) => data, "data");
    this.#assign(
      found,
      ({ patches, unusedPatches }) => [...patches.map(({ file }) => file), ...unusedPatches],
      "patch",
    );
    this.#assign(found, ({ file }) => [file], "data");
    this.#assign(found, ({ resources }) => resources, "resource");
  }

  /** `undefined` for a file that no kustomization uses. */
  placementsOf({ path }: ManifestFile): Placements | undefined {
    return this.#placements.size > 0 ? this.#placements.get(realPath(path)) : undefined;
  }

  of({ path }: ManifestFile): Role {
    const real = this.#byPath.size + this.#charts.size > 0 ? realPath(path) : path;
    const known = this.#byPath.get(real);
    if (known !== undefined) return known;
    const chart = this.#chartOf(real);
    if (chart !== undefined) return { is: "template", owner: chart };
    return {
      is:
        SETTINGS_NAME.test(basename(path)) || KUSTOMIZATION_NAMES.includes(basename(path))
          ? "settings"
          : "unknown",
    };
  }

  /**
   * The chart whose template a file is, if any. Charts also render files outside `templates` with `tpl`.
   * Those count only if they do not parse.
   */
  #chartOf(path: string): string | undefined {
    const charts = [...this.#charts].filter((folder) => isInside(path, folder)).sort();
    const text = charts.length > 0 ? textOf(path) : "";
    if (!text.includes("{{")) return undefined;
    const isInTemplates = charts.some((folder) => isInside(path, join(folder, "templates")));
    return isInTemplates || documentsIn(text).length < [...documentSpans(text)].length
      ? charts[0]
      : undefined;
  }

  #builderOf(one: Kustomization, all: readonly Kustomization[]): Kustomization {
    return (one.isComponent && all.find(({ resources }) => resources.includes(dirname(one.file)))) || one;
  }

  #assign(
    found: readonly Kustomization[],
    pathsOf: (one: Kustomization) => readonly string[],
    is: "data" | "patch" | "resource",
  ): void {
    for (const one of found)
      for (const path of pathsOf(one))
        this.#byPath.set(path, { is, owner: dirname(this.#builderOf(one, found).file) } as Role);
  }
}
