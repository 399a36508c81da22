import { formatCel } from "../cel/format.js";
import { concat } from "../cel/logic.js";
import type { EnforcedRule, EnforcedValidator, Kind, Registry } from "../engine/registry.js";
import { type DenyCode, statusReason } from "../field/status.js";
import { type Exemptions, LABELS, matchingOf, registeredName } from "../registration/matching.js";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";
import { hasCelForm } from "../validator/rule.js";
import { ruleExpression } from "./rule-expression.js";
import { policyScope } from "./scope.js";
import { type Variable, Variables } from "./variables.js";

const API_VERSION = "admissionregistration.k8s.io/v1";

/** A message over 5,120 bytes is discarded whole, and warnings share 4,096. The rest is for the count. */
const MESSAGE_BYTES = { deny: 5080, warn: 3500 } as const;
/** More than can fit; it bounds the cost of finding how many do. */
const MAX_LISTED = 150;

type Action = keyof typeof MESSAGE_BYTES;

export interface PolicyOptions {
  readonly exemptions: Exemptions;
  readonly denyCode: DenyCode;
}

export interface Policies {
  readonly manifests: readonly object[];
  /** `Kind/rule (mode)` for each rule that is on and has no CEL form. */
  readonly leftOut: readonly string[];
}

interface Program {
  readonly variables: readonly Variable[];
  readonly expression: string;
  readonly messageExpression: string;
}

function declareRule(kind: Kind, { id, rule, mode }: EnforcedRule, variables: Variables): string {
  const isAdvice = rule.severity === "warn" && mode === "warn";
  try {
    const expression = ruleExpression(rule, policyScope(variables, id, mode === "deny"), !isAdvice);
    return variables.declare(`rule_${id.replaceAll("-", "_")}`, expression);
  } catch (error) {
    throw new InputError(`the CEL form of ${kind.kind}/${id} failed: ${messageOf(error)}`);
  }
}

/** One validation for all rules, because the API server reports only the first that fails. */
function compile(kind: Kind, rules: readonly EnforcedRule[], action: Action): Program {
  const variables = new Variables();
  const all = variables.declare(
    "violations",
    concat(rules.map((rule) => declareRule(kind, rule, variables))),
  );
  const sizes = variables.declare(
    "violationSizes",
    `${all}.transformList(i, line, i < ${MAX_LISTED}, size(bytes(line)) + 2)`,
  );
  const listed = variables.declare(
    "listedViolations",
    `${sizes}.transformList(i, _, ${sizes}.transformList(j, length, j <= i, length).sum() <= ${MESSAGE_BYTES[action]}, ${all}[i])`,
  );
  const expression = `size(${all}) == 0`;
  const more = `size(${listed}) < size(${all}) ? "; and " + string(size(${all}) - size(${listed})) + " more" : ""`;
  const message = `${listed}.join("; ") + (${more})`;
  return {
    variables: variables.usedBy([expression, message]),
    expression,
    messageExpression: formatCel(message),
  };
}

function policyAndBinding(
  kind: Kind,
  enforced: EnforcedValidator,
  action: Action,
  options: PolicyOptions,
): object[] {
  const rules = enforced.rules.filter(({ rule, mode }) => mode === action && hasCelForm(rule));
  if (rules.length === 0) return [];

  const ordinal = kind.validators.indexOf(enforced) + 1;
  const name = `${registeredName(kind)}${ordinal === 1 ? "" : `-${ordinal}`}${action === "warn" ? "-warn" : ""}`;
  const metadata = { name, labels: { ...LABELS, "app.kubernetes.io/component": "policy" } };
  // A validator that adds to a kind inherits the kind's exempt namespaces, as it does in the webhook.
  const { exemptNamespaces = kind.validators[0]?.validator.exemptNamespaces } = enforced.validator;
  const matching = matchingOf(kind, [{ ...enforced.validator, exemptNamespaces }], options.exemptions);
  const { variables, expression, messageExpression } = compile(kind, rules, action);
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
  return [
    { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicy", metadata, spec },
    { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicyBinding", metadata, spec: binding },
  ];
}

export function compilePolicies({ kinds }: Registry, options: PolicyOptions): Policies {
  const validators = kinds.flatMap((kind) => kind.validators.map((enforced) => ({ kind, enforced })));
  return {
    manifests: validators.flatMap(({ kind, enforced }) => [
      ...policyAndBinding(kind, enforced, "deny", options),
      ...policyAndBinding(kind, enforced, "warn", options),
    ]),
    leftOut: validators.flatMap(({ kind, enforced }) =>
      enforced.rules
        .filter(({ rule, mode }) => mode !== "off" && !hasCelForm(rule))
        .map(({ id, mode }) => `${kind.kind}/${id} (${mode})`),
    ),
  };
}
