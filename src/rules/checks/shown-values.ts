// The values in a message, as the engine shows them. generate/policy/shown-value.ts is the CEL form.
import { shorten } from "../../base/text/printing.js";
import type { FieldError } from "../../k8s/field/error.js";
import type { Frame } from "../js/frame.js";
import type { Message } from "../language/text.js";
import { factsOf } from "../passes/analyse.js";
import { revealsSecret } from "../passes/secrecy.js";
import { toJs } from "../passes/to-js.js";
import type { Expression } from "../tree/nodes.js";
import type { CheckFacts } from "./check.js";

export const NO_VALUE = "<none>";
const HIDDEN = "<hidden>";

const MAX_VALUE_LENGTH = 120;
/** So that any number of values leaves room for the words, in a cause and in a policy's message. */
const MAX_TOTAL_LENGTH = 600;
const MIN_VALUE_LENGTH = 16;

/** How many characters each value of the message may take. */
export function roomForValues(message: Message): number {
  const count = message.filter((piece) => typeof piece !== "string").length;
  return Math.max(MIN_VALUE_LENGTH, Math.min(MAX_VALUE_LENGTH, Math.floor(MAX_TOTAL_LENGTH / count)));
}

/** Whether a check has the items that a value is of. */
export function isWithin(value: Expression, check: Pick<CheckFacts, "loops" | "pairedLoops">): boolean {
  const { loops, pairedLoops } = factsOf(value);
  return pairedLoops <= check.pairedLoops && loops.every((loop) => check.loops.includes(loop));
}

/** The message with words in the place of the values that a check must not show, or cannot. */
export function showable(message: Message, check: Pick<CheckFacts, "loops" | "pairedLoops">): Message {
  return message.map((piece) =>
    typeof piece === "string"
      ? piece
      : revealsSecret(piece)
        ? HIDDEN
        : isWithin(piece, check)
          ? piece
          : NO_VALUE,
  );
}

function shown(value: unknown, room: number): string {
  if (!Array.isArray(value)) return shorten(`${value ?? NO_VALUE}`, room);
  const items = value
    .slice(0, room)
    .map((item) => (typeof item === "object" ? "" : shorten(String(item), room)));
  return value.length === 0 ? NO_VALUE : shorten(items.join(", "), room);
}

export function detailAt(message: Message, frame: Frame): Pick<FieldError, "detail" | "pieces"> {
  const room = roomForValues(message);
  const pieces = message.map((piece) =>
    typeof piece === "string" ? piece : { value: shown(toJs(piece)(frame), room) },
  );
  return {
    detail: pieces.map((piece) => (typeof piece === "string" ? piece : piece.value)).join(""),
    pieces,
  };
}
