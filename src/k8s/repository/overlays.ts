// Which namespaces a repository's kustomizations give the objects of each file.
import { dirname, relative } from "node:path";
import type { Kustomization, Kustomizations } from "./kustomization.js";

/** One use of a file, in the namespace that an overlay sets. */
export interface Placement {
  readonly namespace: string;
  /** The folder of the kustomization that sets it. */
  readonly overlay: string;
}

/** `undefined` stands for a use in which no kustomization sets a namespace. */
export type Placements = ReadonlySet<Placement | undefined>;

/** By the real path of a file. Only the kustomizations that no other one includes are taken to be applied. */
export function placementsOf(found: readonly Kustomization[], all: Kustomizations): Map<string, Placements> {
  const [byPath, included] = [
    new Map<string, Set<Placement | undefined>>(),
    new Set(found.flatMap(({ resources }) => resources)),
  ];

  function descend(one: Kustomization, outer: Placement | undefined): void {
    // The outermost namespace is applied last. A component sets that of the kustomization which uses it.
    const setter = one.namespace
      ? one
      : one.resources.map((path) => all.in(path)).findLast((part) => part?.isComponent && part.namespace);
    const placement =
      outer ?? (setter && { namespace: setter.namespace, overlay: relative("", dirname(one.file)) || "." });
    for (const path of one.resources) {
      const uses = byPath.get(path) ?? new Set();
      if ([...uses].some((use) => use?.overlay === placement?.overlay)) continue;
      byPath.set(path, uses.add(placement));
      const inner = all.in(path);
      if (inner) descend(inner, placement);
    }
  }

  for (const one of found) if (!one.isComponent && !included.has(dirname(one.file))) descend(one, undefined);
  return byPath;
}
