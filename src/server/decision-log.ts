import type { Logger } from "pino";
import type { Decision } from "../admission/decide.js";
import { MAX_NAME_LENGTH } from "../field/status.js";
import { messageOf, shorten } from "../text/printing.js";

const MAX_FIELDS = 20;

const brief = (text: string | null | undefined): string | undefined =>
  text ? shorten(text, MAX_NAME_LENGTH) : undefined;

/** Names and paths only: objects may hold secrets. */
export function logDecision(log: Logger, decision: Decision, durationMs: number): void {
  const { request, name, tally } = decision;
  const uid = brief(request.uid);
  for (const { rule, thrown } of tally.crashes) {
    const error = shorten((thrown instanceof Error && thrown.stack) || messageOf(thrown), 4096);
    log.error({ uid, kind: request.kind.kind, rule, error }, "a rule threw");
  }
  log.info(
    {
      uid,
      kind: brief(request.kind.kind),
      namespace: brief(request.namespace),
      name,
      operation: request.operation,
      dryRun: request.dryRun === true,
      user: brief(request.userInfo?.username),
      verdict: decision.response.allowed ? "allowed" : "denied",
      rules: tally.counts.map(({ rule }) => rule).filter((rule, at, all) => all.indexOf(rule) === at),
      fields: tally.denials.first
        .concat(tally.warnings.first)
        .slice(0, MAX_FIELDS)
        .map(({ error }) => `${error.path}`),
      durationMs: Math.round(durationMs * 1000) / 1000,
    },
    "decision",
  );
}
