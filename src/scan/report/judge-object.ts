import type { JsonPath } from "../../base/json/values.js";
import { evaluate } from "../../engine/evaluate.js";
import type { Finding } from "../../engine/finding.js";
import { type Judging, judgingsOf } from "../../engine/judging.js";
import { withNamespaceLabels } from "../../engine/lookups/outside-admission.js";
import { uncheckedRules } from "../../engine/lookups/unchecked.js";
import type { Write } from "../../engine/write.js";
import { jsonPathOf } from "../../k8s/field/path.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { Budget } from "../../rules/js/budget.js";
import { withPlaceholderHint } from "./placeholder-hint.js";
import type { Location, Report } from "./report.js";

export interface Candidate {
  readonly identity: ObjectIdentity;
  readonly write: Write;
  locate?(path: JsonPath): Location;
  /** Tells whether a finding is worth reporting. */
  isNews?(finding: Finding): boolean;
}

function unknownOverrides({ coverage }: Judging, { namespaceLabels, kind }: Write): string[] {
  const knowsLabels = namespaceLabels !== undefined || isCore(kind, "Namespace");
  return (knowsLabels ? [] : coverage.selecting).map(
    ({ override }) =>
      `the override ${override.name}, where the labels of an object's namespace are not known; give its Namespace`,
  );
}

/** A note for each thing that only an API server or a request could tell, and that was therefore assumed or skipped. */
function* unknownsIn(judging: Judging, write: Write): Generator<string> {
  const [{ enforced, route }, { kind }] = [judging, write];
  const { scope, validator } = enforced;
  const [title, owner] = [validator.name ?? kind.kind, validator.kinds ? "*" : kind.kind];
  if (scope.matchCondition !== undefined)
    yield `the matchCondition of ${title}, which only an API server can evaluate; it was taken as true`;
  if (scope.namespaceLabels.length > 0 && write.namespaceLabels === undefined)
    yield `the namespaceSelector of ${title}, since a namespace's labels are not known here; it was taken as met`;
  yield* unknownOverrides(judging, write);
  for (const [id, lacks] of uncheckedRules(judging, write))
    yield `${owner}/${id} was not checked: it needs ${lacks}`;
  for (const { id, rule, ceiling } of write.user === undefined ? route.rules : []) {
    if (ceiling !== "off" && rule.checks.some(({ needsUser }) => needsUser))
      yield `${owner}/${id} was not run: it needs the requesting user`;
  }
}

export function reportFinding(
  finding: Finding,
  { identity, write, locate }: Omit<Candidate, "write"> & { readonly write: Pick<Write, "object"> },
  report: Report,
): void {
  const shown = locate ? withPlaceholderHint(finding, write.object) : finding;
  report.add({ finding: shown, object: identity, location: locate?.(jsonPathOf(finding.error.path)) });
}

export function countAsChecked(old: unknown, { summary }: Report): void {
  summary.checked++;
  if (old !== undefined) summary.updates++;
}

/** Judges one object outside admission, and reports what it found and what could not be known. */
export function judgeObject(given: Candidate, report: Report): void {
  const candidate = { ...given, write: withNamespaceLabels(given.write) };
  const { write, isNews } = candidate;
  const { summary } = report;
  const judgings = judgingsOf(write);
  if (judgings.length === 0) {
    summary.outOfScope++;
    return;
  }
  countAsChecked(write.old, report);
  for (const judging of judgings)
    for (const unknown of unknownsIn(judging, write)) summary.skipped.add(unknown);
  evaluate(write, Budget.unlimited(), (finding) => {
    if (isNews?.(finding) !== false) reportFinding(finding, candidate, report);
  });
}
