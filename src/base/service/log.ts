import { type Logger, pino } from "pino";
import { LogOutput } from "./log-output.js";

const REPEAT_MS = 10_000;

export interface Log {
  readonly log: Logger;
  readonly output: LogOutput;
}

export function createLog(level: string): Log {
  const output = new LogOutput(1);
  return {
    log: pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } }, output),
    output,
  };
}

/**
 * Limits the rate of a log line that an outsider can cause at will.
 * The first is logged at once, and then at most one in 10 s, with a count.
 */
export function sparingly(write: (fields: object) => void): (fields: object) => void {
  let held: { fields: object; count: number } | undefined;
  let isQuiet = true;
  function release(): void {
    isQuiet = held === undefined;
    if (held === undefined) return;
    write({ ...held.fields, count: held.count });
    held = undefined;
    setTimeout(release, REPEAT_MS).unref();
  }
  return (fields) => {
    held = { fields, count: (held?.count ?? 0) + 1 };
    if (isQuiet) release();
  };
}
