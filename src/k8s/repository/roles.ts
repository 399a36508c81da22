// A repository holds more than manifests. This tells from their surroundings what its files are.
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
// A key of the document itself, not of an object that a playbook or a workflow embeds.
const HEADER_KEYS = ["apiVersion", "kind", "metadata"].map(
  (key) => new RegExp(`(^[ \\t]{0,4}['"]?|[{,]\\s{0,80}['"]?)${key}["']?\\s{0,80}:`, "m"),
);

/** For a text that does not parse. */
export function looksLikeManifest(text: string, role: Role["is"]): boolean {
  const keys = HEADER_KEYS.filter((key) => key.test(text)).length;
  return role === "resource" || keys >= (role === "settings" ? HEADER_KEYS.length : 2);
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
    const chart = this.#chartOf(real);
    if (chart !== undefined) return { is: "template", owner: chart };
    return {
      is:
        SETTINGS_NAME.test(basename(path)) || KUSTOMIZATION_NAMES.includes(basename(path))
          ? "settings"
          : "unknown",
    };
  }

  /** Outside `templates`, a chart renders files with `tpl`. They are told from plain manifests by not parsing. */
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
