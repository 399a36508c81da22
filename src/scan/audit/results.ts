// What an audit keeps of one stored object: its findings, as plain data.

import { type JsonObject, textAt, valueAt } from "../../base/json/values.js";
import { evaluate } from "../../engine/evaluate.js";
import { type Finding, findingMessage } from "../../engine/finding.js";
import { judgingsOf } from "../../engine/judging.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { withNamespaceLabels } from "../../engine/lookups/outside-admission.js";
import { uncheckedRules } from "../../engine/lookups/unchecked.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { containingNamespace, type Write } from "../../engine/write.js";
import { apiVersionOf, identityOf, type ObjectIdentity } from "../../k8s/identity.js";
import { REPORT_GROUPS } from "../../k8s/report-groups.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { Budget } from "../../rules/js/budget.js";
import type { AuditScope, AuditTarget } from "./plan.js";
import { type Lineage, lineageOf, podKeyOf } from "./reported-workloads.js";

export interface Result extends Pick<Finding, "rule" | "outcome" | "overrides"> {
  readonly field: string;
  readonly message: string;
  readonly podKey: string | undefined;
}

export interface StoredObject extends ObjectIdentity {
  readonly uid: string;
}

export interface Judged {
  readonly subject: StoredObject;
  readonly lineage: Lineage | undefined;
  readonly results: readonly Result[];
  /** Some rules could not run, for want of other objects. So a missing result does not show that anything was mended. */
  readonly isPartial: boolean;
}

export function subjectOf({ kind, collection }: AuditTarget, item: JsonObject): StoredObject {
  const [{ namespace, name }, uid] = [identityOf(item), textAt(item, ["metadata", "uid"])];
  return { group: kind.group, version: collection.version, kind: kind.kind, namespace, name, uid };
}

/** `undefined` for an object in an exempt namespace. */
export function storedWrite(
  { kind, collection }: AuditTarget,
  item: JsonObject,
  caches: Caches,
  { exemptNamespaces }: AuditScope,
): Write | undefined {
  // The items of a list have no type.
  const object = { ...item, apiVersion: apiVersionOf(collection), kind: kind.kind };
  const write = { kind, version: collection.version, object, caches, isStored: true };
  return exemptNamespaces.includes(containingNamespace(write)) ? undefined : write;
}

/** False for what passes by its parameters, and for a rule that an override turns off everywhere. */
function isWorthKeeping({ outcome, overrides = [] }: Finding, registry: Registry): boolean {
  return (
    outcome !== "skipped" ||
    registry.overrides.all.some(
      ({ name, action, match = {} }) =>
        action === "Skip" && overrides.includes(name) && Object.keys(match).length > 0,
    )
  );
}

/** A function may put a Secret's data into its message, or into what it throws. */
function messageOf(finding: Finding, { validators, ...kind }: Kind): string {
  const isFunction = validators.some(({ rules }) =>
    rules.some(({ id, userCode }) => id === finding.rule && userCode),
  );
  if (finding.outcome === "error") return "the rule failed; `fieldgate audit` prints the cause";
  if (!isFunction || !isCore(kind, "Secret")) return findingMessage(finding);
  return findingMessage({
    ...finding,
    error: { reason: finding.error.reason, path: finding.error.path, detail: "" },
  });
}

/** `undefined` for an object that is being deleted, whose report the garbage collector would only take away again. */
export function judgeStored(
  target: AuditTarget,
  item: JsonObject,
  caches: Caches,
  scope: AuditScope,
): Judged | undefined {
  const given = storedWrite(target, item, caches, scope);
  // A report on a report would lead to another, with no end.
  const isReport = Object.hasOwn(REPORT_GROUPS, target.kind.group);
  if (given === undefined || isReport || valueAt(item, ["metadata", "deletionTimestamp"])) return undefined;
  const [write, results] = [withNamespaceLabels(given), [] as Result[]];
  const judgings = judgingsOf(write);
  const lacksNamespace =
    write.namespaceLabels === undefined &&
    write.kind.scope === "Namespaced" &&
    judgings.some(
      ({ enforced, coverage }) => enforced.scope.namespaceLabels.length + coverage.selecting.length > 0,
    );
  function keep(finding: Finding): void {
    if (!isWorthKeeping(finding, scope.registry)) return;
    const { rule, outcome, overrides, error } = finding;
    const [message, podKey] = [messageOf(finding, write.kind), podKeyOf(write.kind, finding)];
    results.push({ rule, outcome, overrides, field: `${error.path}`, message, podKey });
  }
  if (!lacksNamespace) evaluate(write, Budget.unlimited(), keep);
  return {
    subject: subjectOf(target, item),
    lineage: lineageOf(write.kind, item),
    results,
    isPartial: lacksNamespace || judgings.some((one) => !uncheckedRules(one, write).next().done),
  };
}
