import { printable } from "../../base/text/printing.js";

export interface Position {
  readonly line: number;
  /** Counted in UTF-16 units, as editors and SARIF do. */
  readonly column: number;
}

function lineStartsIn(text: string): number[] {
  const [starts, lineEnd] = [[0], /\r\n?|\n/g];
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** The name and the text of one file. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  positionOf(offset: number): Position {
    this.#lineStarts ??= lineStartsIn(this.text);
    const starts = this.#lineStarts;
    let low = 0;
    for (let high = starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  }

  /** Prints an offset as `file:line:column`. */
  describe(offset: number): string {
    const { line, column } = this.positionOf(offset);
    return `${printable(this.name)}:${line}:${column}`;
  }
}
