// From the bytes of a review to the text of its answer. The result is plain data, so that it can leave a process.

import { InputError } from "../../base/text/input-error.js";
import { stackOf } from "../../base/text/printing.js";
import { type AdmissionSettings, type Decision, decide } from "../../engine/admission/decide.js";
import { requestedKind } from "../../engine/admission/request.js";
import { parseReview } from "../../engine/admission/review.js";
import { isUnnamed, type Kind } from "../../engine/registry/registry.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { Budget } from "../../rules/js/budget.js";
import { parseBody } from "./parse-body.js";
import { type DecisionRecord, recordOf } from "./record.js";
import { Refusal } from "./refusal.js";

export interface Answer {
  /** The HTTP status. Only 200 is a verdict, and only it has a record. */
  readonly code: number;
  readonly text: string;
  readonly record?: DecisionRecord;
  /** The stack of the error behind a 500, for the log. */
  readonly stack?: string;
}

/** A review that comes back from a try unjudged, since it is slow or its kind runs users' functions. */
export interface HandOver {
  /** `""` if it is not known. */
  readonly kind: string;
  readonly runsFunctions: boolean;
}

export type Attempt = Answer | HandOver;

export interface TryLimits {
  readonly ms: number;
  /** In a last try, a rule that runs out of time fails. In an earlier one, it only ends the try. */
  readonly isLast: boolean;
  readonly runsFunctions: boolean;
}

class TooSlow extends Error {}

/** The budget of one try at a review. */
export class Try extends Budget {
  readonly limits: TryLimits;

  constructor(limits: TryLimits) {
    super(limits.ms);
    this.limits = limits;
  }

  override end(): void {
    super.end();
    if (this.isSpent && this.purpose !== "screen" && !this.limits.isLast) throw new TooSlow();
  }
}

export function refusalAnswer(error: unknown): Answer {
  const code = error instanceof Refusal ? error.statusCode : error instanceof InputError ? 400 : 500;
  const message = code === 500 ? "fieldgate failed; see its log" : (error as Error).message;
  const text = `${JSON.stringify({ apiVersion: "v1", kind: "Status", status: "Failure", code, message })}\n`;
  return code === 500 ? { code, text, stack: stackOf(error) } : { code, text };
}

const handOver = (kind: Kind | undefined): HandOver => ({
  kind: kind && !isUnnamed(kind) ? qualifiedKind(kind) : "",
  runsFunctions: kind?.runsUserCode === true,
});

/** Parses, judges and answers one review. It never throws or rejects. */
export function answerTo(
  body: Uint8Array,
  settings: AdmissionSettings,
  budget: Try,
  matchedScope: string | undefined,
): Attempt | Promise<Attempt> {
  let requested: Kind | undefined;
  const failed = (error: unknown): Attempt =>
    error instanceof TooSlow ? handOver(requested) : refusalAnswer(error);
  try {
    const start = performance.now();
    const { apiVersion, kind, request } = parseReview(parseBody(body));
    requested = requestedKind(request, settings.registry)?.kind;
    if (requested?.runsUserCode && !budget.limits.runsFunctions) return handOver(requested);
    const answerOf = (decision: Decision): Answer => ({
      code: 200,
      text: `${JSON.stringify({ apiVersion, kind, response: decision.response })}\n`,
      record: recordOf(decision, performance.now() - start),
    });
    const decided = decide(request, settings, budget, matchedScope);
    return decided instanceof Promise ? decided.then(answerOf).catch(failed) : answerOf(decided);
  } catch (error) {
    return failed(error);
  }
}
