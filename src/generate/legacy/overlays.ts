// Finds the kustomize patches that a migration would break. Every overlay must still build to what it meant.
import { dirname, relative } from "node:path";
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { identityOf } from "../../k8s/identity.js";
import { findFiles } from "../../k8s/manifests/files.js";
import { objectsIn } from "../../k8s/manifests/objects.js";
import { isInside, repositoryOf } from "../../k8s/repository/folders.js";
import {
  documentsIn,
  type Kustomization,
  type Kustomizations,
  type Patch,
  textOf,
} from "../../k8s/repository/kustomization.js";
import type { LegacyField } from "../../rules/checks/rule.js";
import { wordsOf } from "../../rules/passes/to-words.js";
import { namesOf } from "../../rules/tree/fields.js";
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

/** A kustomization with all its bases and components, at any depth. */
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

/** The patches that a Flux Kustomization or an Argo CD Application holds inline. */
function deployersPatches(file: string): Patch[] {
  const text = textOf(file);
  return (/toolkit\.fluxcd\.io|argoproj\.io/.test(text) ? documentsIn(text) : [])
    .flatMap((one) => [
      valueAt(one, ["spec"]),
      ...[valueAt(one, ["spec", "source"]), ...listAt(one, ["spec", "sources"])].map((source) =>
        valueAt(source, ["kustomize"]),
      ),
    ])
    .flatMap((holder) => listAt(holder, ["patches"]))
    .map((entry) => ({
      file,
      documents: documentsIn(textAt(entry, ["patch"])),
      targetKind: textAt(entry, ["target", "kind"]),
    }));
}

const inTheWay = ({ file }: Patch): string => `${relative("", file)}: a patch is in the way`;

/** Reports a patch that is not converted itself, if it depends on the legacy field. */
function obstacleOf(patch: Patch, document: unknown, { kind, field }: Conversion): string[] {
  const [legacy, replacement] = [wordsOf(field.legacy), wordsOf(field.replacement)];
  return dependsOnOldForm(document, patch.targetKind, kind, field)
    ? [
        `${inTheWay(patch)}: it counts on ${legacy}. Make it name ${replacement} instead; a merge patch should also set ${legacy} to null`,
      ]
    : [];
}

function obstaclesIn(layers: readonly Kustomization[], conversion: Conversion): string[] {
  const { kind, field, files } = conversion;
  const [legacy, replacement] = [wordsOf(field.legacy), wordsOf(field.replacement)];
  const [resources, patches] = [layers.flatMap((one) => one.resources), layers.flatMap((one) => one.patches)];
  const isConverted = ({ file }: Patch, document: unknown): boolean =>
    files.has(file) && identityOf(document).kind === kind && isConvertible(document, field);
  if (![...resources, ...patches.map(({ file }) => file)].some((file) => files.has(file))) return [];

  return patches.flatMap((patch) =>
    patch.documents.flatMap((document) => {
      if (!isConverted(patch, document)) return obstacleOf(patch, document, conversion);
      const left = resources.find((file) => keepsOldForm(file, conversion));
      if (left !== undefined)
        return `${inTheWay(patch)}: it sets ${legacy}, and so does ${relative("", left)}. Migrate both with one command`;
      return layers.some((one) => one.hasRemoteResources)
        ? `${inTheWay(patch)}: it sets ${legacy} on a base that is not here. Make it set ${replacement}, and ${legacy} to null`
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
  const files = findFiles([...roots]).map(({ path }) => path);
  const folders = new Set(files.map(dirname));
  const overlays = [...folders].flatMap((folder) => kustomizations.in(folder) ?? []);
  const obstacles = overlays.flatMap((one) =>
    conversions.flatMap((conversion) => obstaclesIn(layersOf(one, kustomizations), conversion)),
  );
  // Only Flux or Argo CD knows which objects its patches apply to, so each is tested against every conversion.
  const deployed = files
    .flatMap(deployersPatches)
    .flatMap((patch) =>
      conversions.flatMap((one) => patch.documents.flatMap((document) => obstacleOf(patch, document, one))),
    );
  return [...new Set([...obstacles, ...deployed])];
}
