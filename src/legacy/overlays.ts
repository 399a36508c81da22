// A migration must leave every kustomize overlay building to what it meant.
import { dirname, relative } from "node:path";
import { identityOf } from "../formats/identity.js";
import { valueAt } from "../formats/json.js";
import { findFiles } from "../manifests/files.js";
import { objectsIn } from "../manifests/objects.js";
import { isInside, repositoryOf } from "../repository/folders.js";
import {
  documentsIn,
  type Kustomization,
  type Kustomizations,
  type Patch,
  textOf,
} from "../repository/kustomization.js";
import type { LegacyField } from "../rules/rule.js";
import { namesOf } from "./fields.js";
import { dependsOnOldForm, isConvertible } from "./patches.js";

/** A legacy field that a migration converts, and the real paths of the files in which it does. */
export interface Conversion {
  readonly kind: string;
  readonly field: LegacyField;
  readonly files: ReadonlySet<string>;
}

/** An overlay may lie outside the paths that were given, so the search starts above a changed file's kustomization. */
function searchRootOf(file: string, kustomizations: Kustomizations): string {
  const [folder, here] = [dirname(file), process.cwd()];
  const root = isInside(folder, here) && dirname(here) !== here ? here : folder;
  return repositoryOf(folder) ?? (kustomizations.in(root) ? dirname(root) : root);
}

/** With its bases and components, and theirs. */
function layersOf(top: Kustomization, kustomizations: Kustomizations): Kustomization[] {
  const layers = new Set([top]);
  for (const { resources } of layers)
    for (const path of resources) layers.add(kustomizations.in(path) ?? top);
  return [...layers];
}

function keepsOldForm(file: string, { kind, field, files }: Conversion): boolean {
  const objects = files.has(file) ? [] : documentsIn(textOf(file)).flatMap((one) => [...objectsIn(one)]);
  return objects.some(
    (one) => one.is === "object" && one.identity.kind === kind && valueAt(one.object, namesOf(field.legacy)),
  );
}

function obstaclesIn(layers: readonly Kustomization[], conversion: Conversion): string[] {
  const { kind, field, files } = conversion;
  const [legacy, replacement] = [field.legacy.source, field.replacement.source];
  const [resources, patches] = [layers.flatMap((one) => one.resources), layers.flatMap((one) => one.patches)];
  const isConverted = ({ file }: Patch, document: unknown): boolean =>
    files.has(file) && identityOf(document).kind === kind && isConvertible(document, field);
  if (![...resources, ...patches.map(({ file }) => file)].some((file) => files.has(file))) return [];

  return patches.flatMap((patch) =>
    patch.documents.flatMap((document) => {
      const inTheWay = `${relative("", patch.file)}: a patch is in the way`;
      if (!isConverted(patch, document)) {
        return dependsOnOldForm(document, patch.targetKind, kind, field)
          ? `${inTheWay}: it counts on ${legacy}. Make it set ${replacement} instead; a merge patch should also set ${legacy} to null`
          : [];
      }
      const left = resources.find((file) => keepsOldForm(file, conversion));
      if (left !== undefined)
        return `${inTheWay}: it sets ${legacy}, and so does ${relative("", left)}. Migrate both in one run`;
      return layers.some((one) => one.hasRemoteResources)
        ? `${inTheWay}: it sets ${legacy} on a base that is not here. Make it set ${replacement}, and ${legacy} to null`
        : [];
    }),
  );
}

/** Names each patch whose result the conversions would change. */
export function overlayObstacles(
  conversions: readonly Conversion[],
  kustomizations: Kustomizations,
): string[] {
  const roots = new Set(
    conversions.flatMap(({ files }) => [...files].map((file) => searchRootOf(file, kustomizations))),
  );
  const folders = new Set(findFiles([...roots]).map(({ path }) => dirname(path)));
  const overlays = [...folders].flatMap((folder) => kustomizations.in(folder) ?? []);
  const obstacles = overlays.flatMap((one) =>
    conversions.flatMap((conversion) => obstaclesIn(layersOf(one, kustomizations), conversion)),
  );
  return [...new Set(obstacles)];
}
