// Which object of `--old` each manifest updates.

import { resolve, sep } from "node:path";
import { groupedBy } from "../../base/distinct.js";
import { Fingerprints } from "../../base/json/fingerprints.js";
import { InputError } from "../../base/text/input-error.js";
import type { Registry } from "../../engine/registry/registry.js";
import { knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { isLive } from "./applied.js";
import type { Manifest } from "./manifest-stream.js";

/** A way to match an old object with a new one of the same name: they match if it gives the same text for both. */
type Likeness = (manifest: Manifest) => string;

const segmentsOf = ({ file }: Manifest): string[] => resolve(file.path).split(sep);

/**
 * The ways to match, most reliable first: the same path below the named folder, a path with the same ending,
 * the same content, and finally any object.
 */
function likenesses(depth: number, content: Likeness): Likeness[] {
  const endings = Array.from(
    { length: depth },
    (_, at): Likeness =>
      (one) =>
        segmentsOf(one)
          .slice(at - depth)
          .join(),
  );
  const atSamePath = endings.map(
    (ending): Likeness =>
      (one) =>
        `${one.file.relativePath}\0${ending(one)}`,
  );
  return [...atSamePath, ...endings.slice(0, -1), content, ...endings.slice(-1), () => ""];
}

export class OldObjects {
  readonly #pairs = new Map<Manifest, readonly Manifest[]>();
  readonly #fingerprints = new Fingerprints();
  readonly #contents = new Map<Manifest, string>();

  constructor(
    old: readonly Manifest[],
    changed: readonly Manifest[],
    registry: Registry,
    defaultNamespace: string,
  ) {
    const keyOf = ({ identity }: Manifest): string => {
      const scope = registry.find(identity)?.scope ?? knownScope(identity);
      const { group, kind, namespace, name } = identity;
      return JSON.stringify([group, kind, scope === "Cluster" ? "" : namespace || defaultNamespace, name]);
    };
    const stored = groupedBy(
      old.filter(({ identity }) => identity.name !== ""),
      keyOf,
    );
    for (const [key, namesakes] of groupedBy(changed, keyOf)) this.#pair(stored.get(key) ?? [], namesakes);
  }

  /** The old object that a manifest updates, or `undefined` for a new one. Throws if several different ones match. */
  of(manifest: Manifest): Manifest | undefined {
    const [first, rival] = this.#pairs.get(manifest) ?? [];
    if (rival === undefined) return first;
    throw new InputError(
      `--old has two different objects of this name, in ${first?.file.name} and ${rival.file.name}`,
    );
  }

  #contentOf = (manifest: Manifest): string => {
    if (!this.#contents.has(manifest))
      this.#contents.set(manifest, `${this.#fingerprints.json(manifest.object)}`);
    return this.#contents.get(manifest) as string;
  };

  /**
   * Pairs the objects of one name, which overlays may repeat.
   * An old file is used up once it is matched, so an added overlay counts as new.
   */
  #pair(stored: readonly Manifest[], changed: readonly Manifest[]): void {
    if (stored.length === 1 && changed.length === 1)
      return void this.#pairs.set(changed[0] as Manifest, stored);
    let [free, waiting] = [stored, changed];
    const depth = changed.reduce((most, one) => Math.max(most, segmentsOf(one).length), 0);
    for (const likeness of stored.length > 0 ? likenesses(depth, this.#contentOf) : []) {
      const candidates = groupedBy(free, likeness);
      for (const [key, alike] of groupedBy(waiting, likeness)) {
        this.#assign(candidates.get(key) ?? [], alike);
        // An object saved from a cluster is not used up, since every overlay would be applied over it.
        candidates.set(key, candidates.get(key)?.filter((one) => isLive(one.object)) ?? []);
      }
      [free, waiting] = [[...candidates.values()].flat(), waiting.filter((one) => !this.#pairs.has(one))];
      if (waiting.length === 0) return;
    }
  }

  #assign(candidates: readonly Manifest[], alike: readonly Manifest[]): void {
    if (candidates.length === 0) return;
    const byContent = new Map(candidates.map((one) => [this.#contentOf(one), one]));
    const distinct = [...byContent.values()];
    for (const manifest of alike) {
      const same = byContent.get(this.#contentOf(manifest));
      this.#pairs.set(manifest, same ? [same] : distinct);
    }
  }
}
