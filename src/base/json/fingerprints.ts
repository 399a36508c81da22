import { isContainer } from "./values.js";

/** Gives equal values equal numbers, so that many values can be compared with many others through a set. */
export class Fingerprints {
  readonly #ids = new Map<string, number>();

  /** Returns the number of any JSON value. It does not recurse, since a value may nest thousands deep. */
  json(root: unknown): number {
    if (!isContainer(root)) return this.text(typeof root === "string" ? `"${root}` : String(root));
    // List the containers breadth first. Walking that list backwards then numbers each one after those inside it.
    const containers = [root];
    for (const container of containers) {
      for (const member of Object.values(container)) if (isContainer(member)) containers.push(member);
    }
    const ids = new Int32Array(containers.length);
    let next = containers.length;
    for (let at = containers.length - 1; at >= 0; at--) {
      const container = containers[at] as object;
      const members = Object.values(container)
        .reverse()
        .map((member) => (isContainer(member) ? (ids[--next] as number) : this.json(member)))
        .reverse();
      ids[at] = this.text(
        Array.isArray(container)
          ? `[${members}`
          : `{${Object.keys(container)
              .map((key, index) => `${this.json(key)}:${members[index]}`)
              .sort()}`,
      );
    }
    return ids[0] as number;
  }

  text(text: string): number {
    return this.#ids.get(text) ?? this.#ids.set(text, this.#ids.size).size - 1;
  }
}
