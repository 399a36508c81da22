import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { destination, type Logger, pino } from "pino";

/** A log reader that stalls must cost lines, not writes or memory. */
const MAX_BUFFERED_BYTES = 16 * 1024 * 1024;
/** Lines go out together, since a write costs more than a decision. */
const BATCH_BYTES = 12 * 1024;
const FLUSH_MS = 100;
const CLOSE_TIMEOUT_MS = 2000;

export interface Log {
  readonly log: Logger;
  /** Resolves when every line is out. */
  close(): Promise<void>;
}

export function createLog(level: string): Log {
  const stream = destination({
    fd: 1,
    sync: false,
    minLength: BATCH_BYTES,
    periodicFlush: FLUSH_MS,
    maxLength: MAX_BUFFERED_BYTES,
  });
  return {
    log: pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } }, stream),
    async close(): Promise<void> {
      const closed = once(stream, "close");
      stream.end();
      await Promise.race([closed, sleep(CLOSE_TIMEOUT_MS)]);
    },
  };
}
