// What `check`, `audit` and `judge` must know of other objects. In admission, the API server applies namespace selectors.

import { textAt } from "../../base/json/values.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { scopeOf } from "../../k8s/scope/scope.js";
import { runsInAudit } from "../../rules/checks/rule.js";
import { labelsOfNamespace, OWN_NAMESPACE } from "../../rules/operators/others.js";
import type { EnforcedRule, EnforcedValidator } from "../registry/enforced.js";
import type { Registry } from "../registry/registry.js";
import type { Write } from "../write.js";
import { type Need, needOf, type Selected } from "./need.js";

const NAMESPACE = OWN_NAMESPACE.kind as KindName;
const NAMESPACES: Need = needOf(OWN_NAMESPACE, NAMESPACE, scopeOf(NAMESPACE, {}));

/** `runs` tells which rules can run at all. */
export function needsOutsideAdmission(
  { kinds }: Registry,
  runs: (rule: EnforcedRule) => boolean = () => true,
): Need[] {
  const needsOf = ({ rules, needs, scope }: EnforcedValidator): Need[] => {
    const running = rules.filter((rule) => rule.mode !== "off" && runs(rule));
    const lookups = running.flatMap(({ rule }) => rule.checks.flatMap((check) => check.lookups));
    const selects = running.length > 0 && scope.namespaceLabels.length > 0;
    return [...lookups.map((lookup) => needs.get(lookup) as Need), ...(selects ? [NAMESPACES] : [])];
  };
  return kinds.flatMap(({ validators }) => validators.flatMap(needsOf));
}

export function auditNeeds(registry: Registry): Need[] {
  return needsOutsideAdmission(registry, ({ rule }) => runsInAudit(rule));
}

/** Adds the labels of the write's Namespace, if that is among the other objects. */
export function withNamespaceLabels(write: Write): Write {
  const name = write.namespace || textAt(write.object, ["metadata", "namespace"]);
  const reading = {
    need: NAMESPACES,
    from: NAMESPACES.selected[0] as Selected,
    namespace: undefined,
    name,
    key: undefined,
  };
  return { ...write, namespaceLabels: labelsOfNamespace(write.others?.find(reading) ?? []) };
}
