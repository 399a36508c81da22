import { STATUS_CODES } from "node:http";
import type { Logger } from "pino";
import type { Answer } from "../answers/answer.js";
import type { Metrics } from "./metrics.js";

export function recordAnswer({ code, record, stack }: Answer, log: Logger, metrics: Metrics): void {
  if (record === undefined) {
    if (stack !== undefined) log.error({ error: stack }, "a review failed");
    metrics.countRefusal(code);
    // The answer's message may quote the body, so it stays out of the log.
    log.warn({ code, reason: STATUS_CODES[code] }, "request refused");
    return;
  }
  const { line, failures } = record;
  metrics.countDecision(record);
  for (const { rule, error } of failures)
    log.error(
      { uid: line.uid, kind: line.kind, rule, error },
      error === undefined ? "a review ran out of time" : "a rule threw",
    );
  log.info(line, "decision");
}
