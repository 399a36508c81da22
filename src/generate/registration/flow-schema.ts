// A write keeps its seat in the API server while it waits for the webhook. If the server's own calls needed
// the same seats, enough waiting writes would starve them, and all would time out.
import type { Registry } from "../../engine/registry/registry.js";
import { LABELS } from "./matching.js";
import type { ServiceAccount } from "./rbac.js";

/** The lowest number wins. Kubernetes' own schemas for all service accounts have 900 (kube-system) and 9000. */
const PRECEDENCE = 700;

/** The level is the server's alone, because each built-in one with a limit also carries writes that a rule may judge. */
export function priorityObjects({ name, namespace }: ServiceAccount): object[] {
  const apiVersion = "flowcontrol.apiserver.k8s.io/v1";
  // The suffix keeps an install called `system` or `exempt` from replacing Kubernetes' own objects.
  const metadata = { name: `${name}-lookups`, labels: LABELS };
  const limited = {
    // Kubernetes' own levels have 245 shares together.
    nominalConcurrencyShares: 20,
    // A lent seat takes up to 10 s to come back, which is longer than a write waits.
    lendablePercent: 0,
    limitResponse: { type: "Queue", queuing: { queues: 16, handSize: 4, queueLengthLimit: 50 } },
  };
  const rule = {
    subjects: [{ kind: "ServiceAccount", serviceAccount: { name, namespace } }],
    resourceRules: [
      { verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true },
    ],
    nonResourceRules: [{ verbs: ["*"], nonResourceURLs: ["*"] }],
  };
  return [
    { apiVersion, kind: "PriorityLevelConfiguration", metadata, spec: { type: "Limited", limited } },
    {
      apiVersion,
      kind: "FlowSchema",
      metadata,
      spec: {
        matchingPrecedence: PRECEDENCE,
        priorityLevelConfiguration: { name: metadata.name },
        // The lookups for one tenant then queue apart from those for another.
        distinguisherMethod: { type: "ByNamespace" },
        rules: [rule],
      },
    },
  ];
}

/** Without a lookup, no write waits for a call to the API server. */
export const rulesPriority = ({ lookups }: Registry, account: ServiceAccount): object[] =>
  lookups.length === 0 ? [] : priorityObjects(account);
