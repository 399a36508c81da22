// What a kustomization says of the files around it.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { readDocument } from "../manifests/read-document.js";
import { documentSpans } from "../manifests/spans.js";

export const KUSTOMIZATION_NAMES: readonly string[] = [
  "kustomization.yaml",
  "kustomization.yml",
  "Kustomization",
];

/** kubebuilder's projects ship patches whose entries are commented out. */
const COMMENTED_PATCH = /^[ \t]*#[ \t]*-[ \t]+(?:path:[ \t]*(\S+)|(\S*patch\S*))/gim;

/** The documents of a file, or of a text in a kustomization. */
export interface Patch {
  readonly file: string;
  readonly documents: readonly unknown[];
  /** The `kind` of its target, or `""`. */
  readonly targetKind: string;
}

/** What a kustomization file lists. Every path here is absolute, with symbolic links resolved. */
export interface Kustomization {
  readonly file: string;
  /** It is `""` if it sets none. */
  readonly namespace: string;
  /** Files and folders, components too. */
  readonly resources: readonly string[];
  readonly hasRemoteResources: boolean;
  /** A component cannot be built by itself. */
  readonly isComponent: boolean;
  /**
   * The patches, and all else that changes the resources: transformers, replacements, variables and their
   * configurations.
   */
  readonly patches: readonly Patch[];
  readonly unusedPatches: readonly string[];
  /** Files that it reads, and that are neither objects nor patches. */
  readonly data: readonly string[];
}

export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : resolve(path);

/** Returns `""` for anything but a readable file. The code that needs the file reports the error. */
export function textOf(path: string): string {
  try {
    return statSync(path).isFile() ? legacyHookDecode(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

/** The values of the documents that parse. The others are skipped. */
export function documentsIn(text: string): unknown[] {
  return [...documentSpans(text)].flatMap((span) => {
    try {
      return [readDocument(text, span).value];
    } catch {
      return [];
    }
  });
}

const textsAt = (value: unknown, name: string): string[] =>
  listAt(value, [name]).filter((one) => typeof one === "string");

function fileIn(folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** A folder of transformers is a kustomization whose resources configure them. */
function pluginEntries(entry: unknown, folder: string, seen: Set<string> = new Set()): unknown[] {
  if (typeof entry !== "string" || entry.includes("\n")) return [entry];
  const path = realPath(resolve(folder, entry));
  const file = fileIn(path);
  if (file === undefined) return [existsSync(path) ? path : entry];
  if (seen.has(file)) return [];
  seen.add(file);
  return documentsIn(textOf(file)).flatMap((content) =>
    textsAt(content, "resources").flatMap((one) => pluginEntries(one, path, seen)),
  );
}

function read(file: string, folder: string): Kustomization {
  const text = textOf(file);
  const [content] = documentsIn(text).filter(Boolean);
  const pathOf = (name: string): string => realPath(resolve(folder, name));
  const all = (...names: string[]): unknown[] => names.flatMap((name) => listAt(content, [name]));

  /** An entry is a file's name or a text, or has one of the two as `path` or `patch`. */
  function patchOf(entry: unknown): Patch {
    const given = typeof entry === "string" ? entry : textAt(entry, ["path"]) || textAt(entry, ["patch"]);
    const isFile = given !== "" && !given.includes("\n") && existsSync(resolve(folder, given));
    return {
      file: isFile ? pathOf(given) : file,
      documents: documentsIn(isFile ? textOf(pathOf(given)) : given),
      targetKind: textAt(entry, ["target", "kind"]),
    };
  }

  const plugins = all("transformers", "generators", "validators")
    .flatMap((entry) => pluginEntries(entry, folder))
    .map(patchOf);
  const ofPlugins = plugins
    .flatMap(({ documents }) => documents)
    .filter((one) => /^Patch/.test(textAt(one, ["kind"])))
    .flatMap((one) => [one, ...textsAt(one, "paths"), textAt(one, ["patches"]), textAt(one, ["jsonOp"])]);
  const references = { file, documents: all("replacements", "vars"), targetKind: "" };
  const listed = ["resources", "bases", "components"].flatMap((name) => textsAt(content, name)).map(pathOf);
  const charts = all("helmCharts", "helmChartInflationGenerator");
  const data = [
    ...all("configMapGenerator", "secretGenerator").flatMap((one) =>
      textsAt(one, "files").map((name) => name.replace(/^[^=]*=/, "")),
    ),
    ...charts.flatMap((one) => [
      textAt(one, ["valuesFile"]),
      textAt(one, ["values"]),
      ...textsAt(one, "additionalValuesFiles"),
    ]),
    textAt(valueAt(content, ["openapi"]), ["path"]),
  ];
  return {
    file,
    namespace: textAt(content, ["namespace"]),
    resources: listed.filter((path) => existsSync(path)),
    isComponent: textAt(content, ["kind"]) === "Component",
    hasRemoteResources: charts.length > 0 || listed.some((path) => !existsSync(path)),
    patches: [
      ...[
        ...all("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "configurations"),
        ...ofPlugins,
      ].map(patchOf),
      ...plugins,
      references,
    ],
    unusedPatches: Array.from(text.matchAll(COMMENTED_PATCH), (match) => pathOf(match[1] ?? match[2] ?? "")),
    data: data.filter(Boolean).map(pathOf),
  };
}

/** Reads each folder's kustomization once. */
export class Kustomizations {
  readonly #byFolder = new Map<string, Kustomization | undefined>();

  in(folder: string): Kustomization | undefined {
    if (!this.#byFolder.has(folder)) {
      const file = fileIn(folder);
      this.#byFolder.set(folder, file === undefined ? undefined : read(realPath(file), folder));
    }
    return this.#byFolder.get(folder);
  }
}
