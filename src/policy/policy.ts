import type { EnforcedValidator, Kind, Registry } from "../engine/registry.js";
import { type DenyCode, statusReason } from "../field/status.js";
import { type Exemptions, LABELS, matchingOf, registeredName } from "../registration/matching.js";
import { hasCelForm } from "../rules/rule.js";
import { type Action, programsOf } from "./program.js";

const API_VERSION = "admissionregistration.k8s.io/v1";

export interface PolicyOptions {
  readonly exemptions: Exemptions;
  readonly denyCode: DenyCode;
}

export interface Policies {
  readonly manifests: readonly object[];
  /** `Kind/rule (mode)` for each rule that is on and has no CEL form. */
  readonly leftOut: readonly string[];
  /** The oldest Kubernetes that takes each policy, by its name. */
  readonly oldestKubernetes: ReadonlyMap<string, string>;
}

interface BoundPolicy {
  readonly name: string;
  readonly manifests: readonly object[];
  readonly oldestKubernetes: string;
}

function policiesOf(
  kind: Kind,
  enforced: EnforcedValidator,
  action: Action,
  options: PolicyOptions,
): BoundPolicy[] {
  const rules = enforced.rules.filter(({ rule, mode }) => mode === action && hasCelForm(rule));
  if (rules.length === 0) return [];

  const ordinal = kind.validators.indexOf(enforced) + 1;
  const stem = `${registeredName(kind)}${ordinal === 1 ? "" : `-${ordinal}`}${action === "warn" ? "-warn" : ""}`;
  // A validator that adds to a kind inherits the kind's exempt namespaces, as it does in the webhook.
  const { exemptNamespaces = kind.validators[0]?.validator.exemptNamespaces } = enforced.validator;
  const matching = matchingOf(kind, [{ ...enforced.validator, exemptNamespaces }], options.exemptions);

  return programsOf(kind.kind, rules, action).map(
    ({ variables, expression, messageExpression, oldestKubernetes }, at) => {
      const name = at === 0 ? stem : `${stem}-part-${at + 1}`;
      const metadata = { name, labels: { ...LABELS, "app.kubernetes.io/component": "policy" } };
      const spec = {
        failurePolicy: action === "deny" ? kind.failurePolicy : "Ignore",
        matchConstraints: {
          matchPolicy: "Equivalent",
          resourceRules: matching.rules,
          namespaceSelector: matching.namespaceSelector,
        },
        matchConditions: matching.matchConditions,
        variables,
        validations: [{ expression, messageExpression, reason: statusReason(options.denyCode) }],
      };
      const binding = { policyName: name, validationActions: [action === "deny" ? "Deny" : "Warn"] };
      const manifests = [
        { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicy", metadata, spec },
        { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicyBinding", metadata, spec: binding },
      ];
      return { name, manifests, oldestKubernetes };
    },
  );
}

export function compilePolicies({ kinds }: Registry, options: PolicyOptions): Policies {
  const validators = kinds.flatMap((kind) => kind.validators.map((enforced) => ({ kind, enforced })));
  const policies = validators.flatMap(({ kind, enforced }) => [
    ...policiesOf(kind, enforced, "deny", options),
    ...policiesOf(kind, enforced, "warn", options),
  ]);
  return {
    manifests: policies.flatMap(({ manifests }) => manifests),
    oldestKubernetes: new Map(policies.map(({ name, oldestKubernetes }) => [name, oldestKubernetes])),
    leftOut: validators.flatMap(({ kind, enforced }) =>
      enforced.rules
        .filter(({ rule, mode }) => mode !== "off" && !hasCelForm(rule))
        .map(({ id, mode }) => `${kind.kind}/${id} (${mode})`),
    ),
  };
}
