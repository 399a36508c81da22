import type { Readable } from "node:stream";
import { InputError } from "../../base/text/input-error.js";
import type { Registry } from "../../engine/registry/registry.js";
import { type EditedFile, editFile } from "../../k8s/editing/editable-file.js";
import type { ManifestFile } from "../../k8s/manifests/files.js";
import { realPath, textOf } from "../../k8s/repository/kustomization.js";
import { looksLikeManifest, type Role, Roles } from "../../k8s/repository/roles.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { type Migration, planMigration } from "./migrate.js";
import { type Conversion, overlayObstacles } from "./overlays.js";

export interface MigratedFile extends EditedFile {
  readonly objects: readonly Migration[];
}

export interface Migrated {
  readonly files: readonly MigratedFile[];
  /** If there are any faults, no file may be written. */
  readonly faults: readonly string[];
  /** How many Helm templates were skipped, because they cannot be read until they are rendered. */
  readonly templates: number;
}

/** Gives `undefined` for another tool's file in a folder. */
async function migrateFile(
  file: ManifestFile,
  role: Role["is"],
  registry: Registry,
  stdin: Readable,
): Promise<MigratedFile | undefined> {
  const objects: Migration[] = [];
  try {
    const edited = await editFile(file, stdin, (document) => {
      const plans = planMigration(document, registry, role);
      for (const plan of plans) objects.push(plan);
      return plans.flatMap(({ edits }) => edits);
    });
    if (objects.length === 0 && !file.wasFound)
      throw new InputError(`${file.name} holds no Kubernetes object`);
    return objects.length > 0 ? { ...edited, objects } : undefined;
  } catch (error) {
    const text = file.wasFound && error instanceof InputError ? textOf(file.path) : "";
    if (text === "" || looksLikeManifest(text, role)) throw error;
    return undefined;
  }
}

function conversionsIn(files: readonly MigratedFile[]): Conversion[] {
  const conversions = new Map<LegacyField, Conversion & { files: Set<string> }>();
  for (const { file, objects } of files.filter((one) => one.file.path !== "-")) {
    for (const { kind, field } of objects.flatMap((one) => one.fields.map((field) => ({ ...one, field })))) {
      if (!conversions.has(field)) conversions.set(field, { kind, field, files: new Set() });
      conversions.get(field)?.files.add(realPath(file.path));
    }
  }
  return [...conversions.values()];
}

/** Works out the new text of each file, and writes nothing. */
export async function migrateFiles(
  found: readonly ManifestFile[],
  registry: Registry,
  stdin: Readable,
): Promise<Migrated> {
  const roles = new Roles(found);
  const [files, faults]: [MigratedFile[], string[]] = [[], []];
  let templates = 0;
  for (const file of found) {
    const { is } = roles.of(file);
    if (file.wasFound && (is === "template" || is === "data")) {
      templates += Number(is === "template");
      continue;
    }
    try {
      const migrated = await migrateFile(
        file,
        file.wasFound || is === "patch" ? is : "resource",
        registry,
        stdin,
      );
      if (migrated) files.push(migrated);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  return {
    files,
    templates,
    faults: [...faults, ...overlayObstacles(conversionsIn(files), roles.kustomizations)],
  };
}
