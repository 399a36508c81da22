// Finds the shortest strings that match some patterns and not others.
import { memoizedByText } from "../../base/memoized.js";
import { Automaton, type State } from "./automaton.js";

const MAX_STATES = 5000;
const MAX_VISITS = 1_500_000;

export interface TextQuery {
  /** Every text matches these. */
  readonly required: readonly string[];
  /** There is one text for each way in which it can match some of these and not the rest. */
  readonly optional?: readonly string[];
  readonly minLength: number;
  readonly maxLength: number;
}

export interface FoundTexts {
  readonly texts: readonly string[];
  /** Whether the search ended before its limits did. If so, no text was missed. */
  readonly isComplete: boolean;
}

/** The states that one more character leads to, each with a text that reaches it. */
function nextLayer(automaton: Automaton, layer: Map<State, string>, seen: Set<State>): Map<State, string> {
  const next = new Map<State, string>();
  for (const [state, text] of layer) {
    for (const [letter, character] of automaton.alphabet.entries()) {
      const reached = automaton.after(state, letter);
      if (!next.has(reached) && !seen.has(reached)) next.set(reached, text + character);
    }
  }
  return next;
}

function search({ required, optional = [], minLength, maxLength }: TextQuery): FoundTexts {
  const automaton = new Automaton([...required, ...optional]);
  const [found, seen] = [new Map<string, string>(), new Set<State>()];
  function collect(reached: Map<State, string>): void {
    for (const [state, text] of reached) {
      seen.add(state);
      const matches = automaton.matchesOf(state);
      if (required.every((_, at) => matches[at]) && !found.has(`${matches}`)) found.set(`${matches}`, text);
    }
  }
  let [layer, visits] = [new Map([[automaton.start, ""]]), 0];
  for (let length = 0; length <= maxLength && layer.size > 0; length++) {
    if (length >= minLength) collect(layer);
    if (found.size === 2 ** optional.length) break;
    visits += layer.size;
    if (visits > MAX_VISITS || automaton.size > MAX_STATES)
      return { texts: [...found.values()], isComplete: false };
    layer = nextLayer(automaton, layer, seen);
  }
  return { texts: [...found.values()], isComplete: true };
}

const remembered = memoizedByText(Number.POSITIVE_INFINITY, (query): FoundTexts => {
  try {
    return search(JSON.parse(query));
  } catch (error) {
    if (error instanceof Error && error.name === "RE2JSSyntaxException")
      return { texts: [], isComplete: false };
    throw error;
  }
});

export function shortestTexts(query: TextQuery): FoundTexts {
  // JSON has no infinity.
  return remembered(
    JSON.stringify({ ...query, maxLength: Math.min(query.maxLength, Number.MAX_SAFE_INTEGER) }),
  );
}
