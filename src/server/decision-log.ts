import type { Logger } from "pino";
import type { Decision } from "../admission/decide.js";
import { MAX_NAME_LENGTH } from "../field/status.js";
import { messageOf, shorten } from "../field/text.js";

const MAX_FIELDS = 20;

const brief = (text: string | null | undefined): string | undefined =>
  text ? shorten(text, MAX_NAME_LENGTH) : undefined;

export function verdictOf({ response }: Decision): "allowed" | "denied" {
  return response.allowed ? "allowed" : "denied";
}

/** Names and paths only: objects may hold secrets. */
export function logDecision(log: Logger, decision: Decision, durationMs: number): void {
  const { request, name, tally } = decision;
  const uid = brief(request.uid);
  for (const { rule, thrown } of tally.crashes) {
    const error = shorten((thrown instanceof Error && thrown.stack) || messageOf(thrown), 4096);
    log.error({ uid, kind: request.kind.kind, rule, error }, "a rule threw");
  }
  const findings = [...tally.denials.first, ...tally.warnings.first].slice(0, MAX_FIELDS);
  log.info(
    {
      uid,
      kind: brief(request.kind.kind),
      namespace: brief(request.namespace),
      name,
      operation: request.operation,
      dryRun: request.dryRun === true,
      user: brief(request.userInfo?.username),
      verdict: verdictOf(decision),
      rules: [...new Set(tally.counts.map(({ rule }) => rule))],
      fields: findings.map(({ error }) => `${error.path}`),
      durationMs: Math.round(durationMs * 1000) / 1000,
    },
    "decision",
  );
}
