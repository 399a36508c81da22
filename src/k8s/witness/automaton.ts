// Steps through several patterns at once, a character at a time. It reads the programs that RE2 compiles them to.
import { createRequire } from "node:module";

/** One instruction of such a program. These are private parts of re2js. */
interface Instruction {
  readonly op: number;
  readonly out: number;
  readonly arg: number;
  /** One character, or the first and the last of each range. */
  readonly runes: Iterable<number> | null;
  matchRune(rune: number): boolean;
}

interface Program {
  readonly inst: readonly Instruction[];
  readonly start: number;
}

const [ALT, CAPTURE, EMPTY_WIDTH, MATCH, NOP, FIRST_RUNE_OP] = [1, 3, 4, 6, 7, 8];
const [BEGIN_LINE, END_LINE, BEGIN_TEXT, END_TEXT, BOUNDARY, NO_BOUNDARY] = [1, 2, 4, 8, 16, 32];

/** What anchors need to know of the characters on either side of a position. */
type Side = "edge" | "newline" | "word" | "other";

/** The instructions that wait for the next character, or that the pattern has been found already. */
type Threads = readonly number[] | "found";

export interface State {
  readonly threads: readonly Threads[];
  readonly before: Side;
  /** By the index of a character in the alphabet. */
  readonly next: State[];
}

/** The characters that read best come first. */
const PREFERRED = [
  ..."a0A-._/: ",
  ...Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at)),
  "\n",
  "é",
];

const sideOf = (character: string): Side =>
  character === "\n" ? "newline" : /\w/.test(character) ? "word" : "other";

function anchorsBetween(before: Side, after: Side): number {
  const ofBefore = before === "edge" ? BEGIN_TEXT | BEGIN_LINE : before === "newline" ? BEGIN_LINE : 0;
  const ofAfter = after === "edge" ? END_TEXT | END_LINE : after === "newline" ? END_LINE : 0;
  return ofBefore | ofAfter | ((before === "word") === (after === "word") ? NO_BOUNDARY : BOUNDARY);
}

/** Follows every instruction that reads no character. A pattern may start anywhere, so its start is always added. */
function settled({ inst, start }: Program, threads: Threads, anchors: number): Instruction[] | "found" {
  if (threads === "found") return threads;
  const reached = new Set([start, ...threads]);
  for (const at of reached) {
    const { op, out, arg } = inst[at] as Instruction;
    if (op === MATCH) return "found";
    if (op === ALT) reached.add(arg);
    if (op === ALT || op === CAPTURE || op === NOP || (op === EMPTY_WIDTH && (arg & ~anchors) === 0))
      reached.add(out);
  }
  return Array.from(reached, (at) => inst[at] as Instruction).filter(({ op }) => op >= FIRST_RUNE_OP);
}

/** One character for each class of characters that the patterns treat alike. */
function alphabetOf(programs: readonly Program[]): string[] {
  const readers = programs.flatMap(({ inst }) => inst.filter(({ op }) => op >= FIRST_RUNE_OP));
  const distinct = [...new Map(readers.map((one) => [`${one.runes} ${one.arg}`, one])).values()];
  const edges = distinct
    .flatMap(({ runes }) => [...(runes ?? [])].flatMap((rune) => [rune, rune + 1]))
    .filter((rune) => rune <= 0x10ffff && (rune < 0xd800 || rune > 0xdfff));
  const classes = new Map<string, string>();
  for (const character of new Set([...PREFERRED, ...edges.map((rune) => String.fromCodePoint(rune))])) {
    const treatment = distinct.map((one) => Number(one.matchRune(character.codePointAt(0) as number)));
    const key = sideOf(character) + treatment.join("");
    if (!classes.has(key)) classes.set(key, character);
  }
  return [...classes.values()];
}

export class Automaton {
  readonly alphabet: readonly string[];
  readonly start: State;
  readonly #programs: readonly Program[];
  readonly #states = new Map<string, State>();

  /** Throws for a pattern that RE2 does not take. */
  constructor(patterns: readonly string[]) {
    const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
    this.#programs = patterns.map((one) => (RE2JS.compile(one).re2() as unknown as { prog: Program }).prog);
    this.alphabet = alphabetOf(this.#programs);
    this.start = { threads: patterns.map(() => []), before: "edge", next: [] };
  }

  /** How many states have been worked out so far. */
  get size(): number {
    return this.#states.size;
  }

  after(state: State, letter: number): State {
    state.next[letter] ??= this.#follow(state, this.alphabet[letter] as string);
    return state.next[letter];
  }

  /** Whether each pattern is found in a text that ends in this state. */
  matchesOf(state: State): boolean[] {
    return this.#settled(state, "edge").map((one) => one === "found");
  }

  #settled({ threads, before }: State, after: Side): (Instruction[] | "found")[] {
    return this.#programs.map((one, at) =>
      settled(one, threads[at] as Threads, anchorsBetween(before, after)),
    );
  }

  #follow(state: State, character: string): State {
    const [before, rune] = [sideOf(character), character.codePointAt(0) as number];
    const threads = this.#settled(state, before).map((readers) =>
      readers === "found"
        ? readers
        : [...new Set(readers.filter((one) => one.matchRune(rune)).map(({ out }) => out))].sort(),
    );
    const key = `${before} ${threads.join(" ")}`;
    if (!this.#states.has(key)) this.#states.set(key, { threads, before, next: [] });
    return this.#states.get(key) as State;
  }
}
