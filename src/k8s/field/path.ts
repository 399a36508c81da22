import { printable, shorten } from "../../base/text/printing.js";

/** The length of the longest label or annotation key: a DNS subdomain, a slash and a name. */
export const MAX_KEY_LENGTH = 317;

export type Segment =
  | { readonly type: "property" | "key"; readonly name: string }
  | { readonly type: "index"; readonly index: number }
  | { readonly type: "each" };

/** The path of a field, such as `spec.ports[0].name`. It is immutable, and is printed only on demand. */
export class Path {
  static readonly root: Path = new Path([]);

  readonly segments: readonly Segment[];

  constructor(segments: readonly Segment[]) {
    this.segments = segments;
  }

  child(name: string): Path {
    return new Path([...this.segments, { type: "property", name }]);
  }

  key(name: string): Path {
    return new Path([...this.segments, { type: "key", name }]);
  }

  index(index: number): Path {
    return new Path([...this.segments, { type: "index", index }]);
  }

  /** Every item of a list or entry of a map, shown as `[*]` until `bind` says which. */
  each(): Path {
    return new Path([...this.segments, { type: "each" }]);
  }

  /** A copy that users' code cannot change, and that shares nothing with this path. */
  frozen(): Path {
    return Object.freeze(
      new Path(Object.freeze(this.segments.map((segment) => Object.freeze({ ...segment })))),
    );
  }

  parent(): Path {
    return new Path(this.segments.slice(0, -1));
  }

  /** Replaces each `[*]`, from the left, with one of `indexes`: a list's index or a map's key. */
  bind(indexes: readonly (number | string)[]): Path {
    let next = 0;
    return new Path(
      this.segments.map((segment): Segment => {
        const index = segment.type === "each" ? indexes[next++] : undefined;
        if (typeof index === "string") return { type: "key", name: index };
        return index === undefined ? segment : { type: "index", index };
      }),
    );
  }

  /** Equal for two paths exactly when they are the same path. The printed form is not: it is shortened, and a name may hold a dot. */
  get id(): string {
    return JSON.stringify(this.segments);
  }

  toString(): string {
    let text = "";
    for (const segment of this.segments)
      text += segment.type === "property" && text === "" ? showName(segment.name) : render(segment);
    return text;
  }
}

/** Names are shortened and escaped. Even a property's name can be a user's text, if the field is unknown. */
function showName(name: string): string {
  return printable(shorten(name, MAX_KEY_LENGTH));
}

function render(segment: Segment): string {
  switch (segment.type) {
    case "property":
      return `.${showName(segment.name)}`;
    case "key":
      return `[${showName(segment.name)}]`;
    case "index":
      return `[${segment.index}]`;
    case "each":
      return "[*]";
  }
}

export function jsonPathOf({ segments }: Path): (string | number)[] {
  return segments.map((segment) =>
    "name" in segment ? segment.name : "index" in segment ? segment.index : "*",
  );
}
