// The log's destination. pino's own retries a failed write forever, and writes synchronously when the process exits.
import { write } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { terminalSafeJson } from "../text/printing.js";

/**
 * If the log's reader stalls, lines beyond this length are dropped, so that reviews are not delayed and
 * memory does not grow.
 */
const MAX_WAITING_LENGTH = 16 * 1024 * 1024;
/** Lines are written in batches, since a system call costs more than judging a review. */
const BATCH_LENGTH = 12 * 1024;
const FLUSH_MS = 100;
const RETRY_MS = 20;
const DRAIN_MS = 2000;
const NEWLINE = 10;

const writeBytes = promisify(write);

/** Writes lines without ever blocking or failing. What cannot be written is dropped and counted. */
export class LogOutput {
  dropped = 0;
  readonly #descriptor: number;
  #waiting = "";
  #timer: NodeJS.Timeout | undefined;
  #flushing: Promise<void> | undefined;
  /** Whether a failed write ended in the middle of a line. */
  #isTorn = false;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  write(line: string): void {
    if (this.#waiting.length + line.length > MAX_WAITING_LENGTH) this.dropped++;
    else this.#waiting += line;
    if (this.#waiting.length >= BATCH_LENGTH) void this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
  }

  /** Resolves when every line is out, or after 2 s. */
  async drain(): Promise<void> {
    await Promise.race([this.#flush().then(() => this.#flush()), sleep(DRAIN_MS, undefined, { ref: false })]);
  }

  #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#flushing ??= this.#send().then(() => {
      this.#flushing = undefined;
      if (this.#waiting !== "") this.write("");
    });
    return this.#flushing;
  }

  async #send(): Promise<void> {
    if (this.#waiting === "") return;
    const opening = this.#isTorn ? "\n" : "";
    const bytes = Buffer.from(opening + terminalSafeJson(this.#waiting));
    this.#waiting = "";
    let sent = 0;
    while (sent < bytes.length) {
      try {
        sent += (await writeBytes(this.#descriptor, bytes, sent)).bytesWritten;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") break;
        await sleep(RETRY_MS);
      }
    }
    if (sent > 0) this.#isTorn = bytes[sent - 1] !== NEWLINE;
    for (const byte of bytes.subarray(Math.max(sent, opening.length))) if (byte === NEWLINE) this.dropped++;
  }
}
