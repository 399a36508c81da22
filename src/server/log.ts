import { type Logger, pino } from "pino";

export function createLog(level: string): Logger {
  return pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } });
}
