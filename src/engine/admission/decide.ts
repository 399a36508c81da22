import { textAt } from "../../base/json/values.js";
import { printable, shorten } from "../../base/text/printing.js";
import { withRuleId } from "../../k8s/field/error.js";
import {
  type Cause,
  type DenyCode,
  failureStatus,
  MAX_NAME_LENGTH,
  type Status,
} from "../../k8s/field/status.js";
import { apiVersionOf } from "../../k8s/identity.js";
import type { Budget } from "../../rules/js/budget.js";
import { evaluate } from "../evaluate.js";
import { findingMessage } from "../finding.js";
import type { Kind, Registry } from "../registry/registry.js";
import { containingNamespace, type Write } from "../write.js";
import { hasRoute, holdsNameAlone, isPlainWrite, requestedKind, requestedName, writeOf } from "./request.js";
import type { AdmissionRequest, AdmissionResponse } from "./review.js";
import { moreText, Tally } from "./tally.js";
import { fitWarning, warningsOf } from "./warnings.js";

export interface Decision {
  readonly request: AdmissionRequest;
  readonly response: AdmissionResponse;
  /** `undefined` when no validator is registered for the request's kind and version. */
  readonly kind: Kind | undefined;
  readonly name: string;
  readonly tally: Tally;
}

/** Judges a write whose rules have lookups, with the help of a cluster. */
export type ClusterJudge = (write: Write, budget: Budget, isDryRun: boolean) => Tally | Promise<Tally>;

export interface AdmissionSettings {
  readonly registry: Registry;
  readonly denyCode: DenyCode;
  /** Without it, rules that read other objects do not run. */
  readonly cluster?: ClusterJudge | undefined;
}

/** `request.name` is empty for a generated name and for a deletecollection. */
function nameOf(request: AdmissionRequest): string {
  const own = textAt(request.object ?? request.oldObject, ["metadata", "name"]);
  return shorten(own || (requestedName(request) ?? ""), MAX_NAME_LENGTH);
}

function causesOf(tally: Tally): Cause[] {
  const { first, total } = tally.denials;
  const hidden = total - first.length;
  return first.map((finding, at) => {
    // kubectl prints causes and nothing else, so the count rides on the last one.
    const more = hidden > 0 && at === first.length - 1 ? ` (and ${moreText(hidden, "error", tally)})` : "";
    const message = withRuleId(findingMessage(finding) + more, finding.rule);
    return { reason: finding.error.reason, field: `${finding.error.path}`, message };
  });
}

function statusOf({ group, kind }: Kind, name: string, tally: Tally, denyCode: DenyCode): Status {
  const code = tally.failures.some(({ denies }) => denies) ? 500 : denyCode;
  return failureStatus(code, { group, kind, name }, causesOf(tally));
}

function auditAnnotationsOf({ counts, overrides }: Tally): Record<string, string> {
  const annotations: Record<string, string> = overrides.length > 0 ? { overrides: overrides.join() } : {};
  for (const { rule, outcome } of counts) {
    const key = `${outcome}-rules`;
    annotations[key] = annotations[key] === undefined ? rule : `${annotations[key]},${rule}`;
  }
  return annotations;
}

function unknownKindWarning({ kind }: AdmissionRequest): string {
  const name = printable(shorten(`${apiVersionOf(kind)} ${kind.kind}`, 160));
  return fitWarning(`fieldgate has no validator for ${name}, so the object was not checked`);
}

function decisionOf(request: AdmissionRequest, kind: Kind, tally: Tally, denyCode: DenyCode): Decision {
  const [{ uid }, name] = [request, nameOf(request)];
  if (tally.counts.length + tally.overrides.length === 0)
    return { request, response: { uid, allowed: true }, kind, name, tally };
  const allowed = tally.denials.total === 0;
  const isAboutValues = request.operation !== "DELETE" && !holdsNameAlone(request);
  const response = {
    uid,
    allowed,
    status: allowed ? undefined : statusOf(kind, name, tally, isAboutValues ? denyCode : 403),
    warnings: tally.warnings.total === 0 ? undefined : warningsOf(tally),
    auditAnnotations: auditAnnotationsOf(tally),
  };
  return { request, response, kind, name, tally };
}

function readsCluster(write: Write, { overrides }: Registry): boolean {
  return (
    write.kind.lookups.length > 0 || overrides.current.in(containingNamespace(write)).selecting.length > 0
  );
}

/**
 * Answers one request, at once unless it must wait for an API server.
 * Throws an `InputError` for a request that lacks its objects.
 */
export function decide(
  request: AdmissionRequest,
  { registry, denyCode, cluster }: AdmissionSettings,
  budget: Budget,
  matchedScope?: string,
): Decision | Promise<Decision> {
  const requested = requestedKind(request, registry);
  const tally = new Tally();
  if (requested === undefined) {
    const warnings = isPlainWrite(request) ? [unknownKindWarning(request)] : undefined;
    return {
      request,
      response: { uid: request.uid, allowed: true, warnings },
      kind: undefined,
      name: nameOf(request),
      tally,
    };
  }

  const { kind } = requested;
  const write = hasRoute(kind, request) ? writeOf(request, requested, matchedScope) : undefined;
  if (write && cluster && readsCluster(write, registry)) {
    const found = cluster(write, budget, request.dryRun === true);
    const answer = (final: Tally): Decision => decisionOf(request, kind, final, denyCode);
    return found instanceof Promise ? found.then(answer) : answer(found);
  }
  if (write) tally.isComplete = evaluate(write, budget, (finding) => tally.add(finding));
  return decisionOf(request, kind, tally, denyCode);
}
