import type { IncomingMessage } from "node:http";
import { Refusal } from "../answers/refusal.js";
import { ORDINARY_BYTES } from "../processes/lane.js";
import { free } from "./free.js";

export const MEBIBYTE = 1024 * 1024;

type Done = (refusal: Refusal | null, body?: Buffer) => void;

function joined(chunks: readonly Buffer[], size: number): Buffer {
  if (chunks.length === 1) return chunks[0] as Buffer;
  const body = Buffer.concat(chunks, size);
  if (size > ORDINARY_BYTES) free(chunks);
  return body;
}

/**
 * Reads bodies within one memory limit for all connections. It counts bytes received, not bytes announced, so
 * a stalled upload holds only what it sent, and of many large bodies at least one always completes.
 */
export class BodyReader {
  readonly #limit: number;
  readonly #totalLimit: number;
  #held = 0;

  constructor(limit: number) {
    this.#limit = limit;
    this.#totalLimit = 2 * Math.max(limit, 16 * MEBIBYTE);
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
      if (kept !== undefined) done(null, joined(kept, size));
    });
    request.on("close", release);
    if (announced > this.#limit) refuse(this.#tooLarge());
  }

  #refusalOf(size: number, announced: number): Refusal | undefined {
    if (size > this.#limit) return this.#tooLarge();
    // A body that is complete is never refused for lack of room.
    if (this.#held <= this.#totalLimit || size === announced) return undefined;
    // Reviews of ordinary size get twice the room, so they are the last to be refused.
    const isOrdinary = (announced || size) <= ORDINARY_BYTES;
    if (isOrdinary && this.#held <= 2 * this.#totalLimit) return undefined;
    return new Refusal(429, "too many large reviews are being received; retry in a second");
  }

  #tooLarge(): Refusal {
    return new Refusal(413, `the body is larger than the limit of ${this.#limit / MEBIBYTE} MiB`);
  }
}
