import { isDeepStrictEqual } from "node:util";
import type { Kind } from "../engine/registry.js";
import type { JsonObject } from "../formats/json.js";
import { InputError } from "../text/input-error.js";
import type { Manifest } from "./manifest-stream.js";

type Stored = Pick<Manifest, "file" | "object">;

/** The objects of `--old`, by group, kind, namespace and name. */
export class OldObjects {
  readonly #byKey = new Map<string, Stored[]>();
  readonly #defaultNamespace: string;

  constructor(defaultNamespace: string) {
    this.#defaultNamespace = defaultNamespace;
  }

  add(kind: Kind, manifest: Manifest): void {
    const key = this.#keyOf(kind, manifest);
    const ofThatName = this.#byKey.get(key) ?? [];
    ofThatName.push({ file: manifest.file, object: manifest.object });
    this.#byKey.set(key, ofThatName);
  }

  /** Overlays for several clusters repeat a name, so the file's path decides between objects of one name. */
  find(kind: Kind, manifest: Manifest): JsonObject | undefined {
    const ofThatName = (manifest.identity.name && this.#byKey.get(this.#keyOf(kind, manifest))) || [];
    const inSameFile = ofThatName.filter(({ file }) => file.relativePath === manifest.file.relativePath);
    const [first, ...others] = inSameFile.length > 0 ? inSameFile : ofThatName;
    const rival = others.find(({ object }) => !isDeepStrictEqual(object, first?.object));
    if (rival !== undefined) {
      throw new InputError(
        `--old has two different objects of this name, in ${first?.file.name} and ${rival.file.name}`,
      );
    }
    return first?.object;
  }

  #keyOf({ scope }: Kind, { identity: { group, kind, namespace, name } }: Manifest): string {
    return JSON.stringify([
      group,
      kind,
      scope === "Cluster" ? "" : namespace || this.#defaultNamespace,
      name,
    ]);
  }
}
