import { shorten, stackOf } from "../../base/text/printing.js";
import type { Decision } from "../../engine/admission/decide.js";
import type { RuleCount } from "../../engine/admission/tally.js";
import { isUnnamed } from "../../engine/registry/registry.js";
import type { Operation } from "../../engine/registry/routes.js";
import { MAX_NAME_LENGTH } from "../../k8s/field/status.js";
import { EVERY_KIND } from "../../k8s/scope/every-kind.js";
import { OutOfTime } from "../../rules/js/budget.js";

const MAX_FIELDS = 20;

/** What the log and the metrics keep of a decision. It has names and paths only, since objects may hold secrets. */
export interface DecisionRecord {
  /** `undefined` when no validator is registered for the request's kind. */
  readonly knownKind: string | undefined;
  readonly counts: readonly RuleCount[];
  readonly isOutOfTime: boolean;
  /** A rule that ran out of time has no `error`. */
  readonly failures: readonly { readonly rule: string; readonly error: string | undefined }[];
  readonly line: {
    readonly uid: string | undefined;
    readonly kind: string | undefined;
    readonly namespace: string | undefined;
    readonly name: string;
    readonly operation: Operation;
    readonly dryRun: boolean;
    readonly user: string | undefined;
    readonly verdict: "allowed" | "denied";
    readonly rules: readonly string[];
    readonly fields: readonly string[];
    readonly overrides: readonly string[] | undefined;
    readonly durationMs: number;
  };
}

const brief = (text: string | null | undefined): string | undefined =>
  text ? shorten(text, MAX_NAME_LENGTH) : undefined;

export function recordOf(
  { request, response, kind, name, tally }: Decision,
  durationMs: number,
): DecisionRecord {
  const { counts, denials, warnings, silent, overrides } = tally;
  const failures = tally.failures.map(({ rule, thrown }) => ({
    rule,
    error: thrown instanceof OutOfTime ? undefined : stackOf(thrown),
  }));
  return {
    knownKind: kind && (isUnnamed(kind) ? EVERY_KIND : kind).kind,
    counts,
    isOutOfTime: failures.some(({ error }) => error === undefined),
    failures,
    line: {
      uid: brief(request.uid),
      kind: brief(request.kind.kind),
      namespace: brief(request.namespace),
      name,
      operation: request.operation,
      dryRun: request.dryRun === true,
      user: brief(request.userInfo?.username),
      verdict: response.allowed ? "allowed" : "denied",
      rules: counts.map(({ rule }) => rule).filter((rule, at, all) => all.indexOf(rule) === at),
      fields: denials.first
        .concat(warnings.first, silent.first)
        .slice(0, MAX_FIELDS)
        .map(({ error }) => `${error.path}`),
      overrides: overrides.length > 0 ? overrides : undefined,
      durationMs: Math.round(durationMs * 1000) / 1000,
    },
  };
}
