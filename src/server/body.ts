import type { IncomingMessage } from "node:http";
import { messageOf, printable } from "../text/printing.js";
import { Refusal } from "./refusal.js";

export const MEBIBYTE = 1024 * 1024;

/** Reviews up to this size are the last to be shed. */
const ORDINARY_BYTES = 256 * 1024;

/**
 * A parsed value costs up to 30 times its text, so bytes alone do not bound memory.
 * Two objects of the API server's 3 MiB hold fewer values than this, even as `0,0,0`.
 */
const MAX_VALUES = 3_200_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = Buffer.from('"\\,[{]}');

const decoder = new TextDecoder();

function countValues(json: Buffer): number {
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

export function parseBody(json: Buffer): unknown {
  if (json.length > MAX_VALUES && countValues(json) > MAX_VALUES) {
    throw new Refusal(413, `the body holds more than ${MAX_VALUES} JSON values`);
  }
  try {
    return JSON.parse(decoder.decode(json));
  } catch (error) {
    throw new Refusal(400, `not an AdmissionReview: the body is not JSON: ${printable(messageOf(error))}`);
  }
}

type Done = (refusal: Refusal | null, body?: Buffer) => void;

/**
 * Reads bodies within one budget for all connections. It counts bytes received, not bytes announced, so
 * a stalled upload holds only what it sent, and of many large bodies at least one always completes.
 */
export class BodyReader {
  readonly #limit: number;
  readonly #budget: number;
  #held = 0;

  constructor(limit: number) {
    this.#limit = limit;
    this.#budget = 2 * Math.max(limit, 16 * MEBIBYTE);
  }

  read(request: IncomingMessage, done: Done): void {
    const announced = Number(request.headers["content-length"]);
    let chunks: Buffer[] | undefined = [];
    let size = 0;

    const release = (): Buffer[] | undefined => {
      const kept = chunks;
      if (kept !== undefined) this.#held -= size;
      chunks = undefined;
      return kept;
    };
    const refuse = (refusal: Refusal): void => {
      release();
      // Closing on a caller who is still sending resets the connection, and the answer is lost.
      if (request.headers.connection === "close") request.on("end", () => done(refusal));
      else done(refusal);
    };

    request.on("data", (chunk: Buffer) => {
      if (chunks === undefined) return;
      chunks.push(chunk);
      size += chunk.length;
      this.#held += chunk.length;
      const refusal = this.#refusalOf(size, announced);
      if (refusal !== undefined) refuse(refusal);
    });
    request.on("end", () => {
      const kept = release();
      if (kept !== undefined) done(null, kept.length === 1 ? kept[0] : Buffer.concat(kept, size));
    });
    request.on("close", release);
    if (announced > this.#limit) refuse(this.#tooLarge());
  }

  #refusalOf(size: number, announced: number): Refusal | undefined {
    if (size > this.#limit) return this.#tooLarge();
    if (this.#held <= this.#budget || size === announced) return undefined;
    const isOrdinary = (announced || size) <= ORDINARY_BYTES;
    if (isOrdinary && this.#held <= 2 * this.#budget) return undefined;
    return new Refusal(429, "too many large reviews are being received; retry in a second");
  }

  #tooLarge(): Refusal {
    return new Refusal(413, `the body is larger than the limit of ${this.#limit / MEBIBYTE} MiB`);
  }
}
