import { messageOf, printable } from "../../base/text/printing.js";
import { Refusal } from "./refusal.js";

/**
 * A parsed value costs up to 30 times its text, so bytes alone do not bound memory.
 * Two objects of the API server's 3 MiB hold fewer values than this, even as `0,0,0`.
 */
const MAX_VALUES = 3_200_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = Buffer.from('"\\,[{]}');

const decoder = new TextDecoder();

function countValues(json: Uint8Array): number {
  let count = 1;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === COMMA || opensMembers(byte, json[at + 1])) {
      count++;
    }
  }
  return count;
}

function opensMembers(byte: number | undefined, next: number | undefined): boolean {
  return (byte === OPEN_LIST && next !== CLOSE_LIST) || (byte === OPEN_OBJECT && next !== CLOSE_OBJECT);
}

export function parseBody(json: Uint8Array): unknown {
  if (json.length > MAX_VALUES && countValues(json) > MAX_VALUES) {
    throw new Refusal(413, `the body holds more than ${MAX_VALUES} JSON values`);
  }
  try {
    return JSON.parse(decoder.decode(json));
  } catch (error) {
    throw new Refusal(400, `not an AdmissionReview: the body is not JSON: ${printable(messageOf(error))}`);
  }
}
