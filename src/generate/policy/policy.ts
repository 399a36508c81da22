import { InputError } from "../../base/text/input-error.js";
import type { EnforcedRoute, EnforcedValidator } from "../../engine/registry/enforced.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { type DenyCode, statusReason } from "../../k8s/field/status.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { hasCelForm } from "../../rules/checks/rule.js";
import {
  type Exemptions,
  LABELS,
  type Matched,
  matchingOf,
  registeredName,
} from "../registration/matching.js";
import { modesOf, whyNotInPolicy } from "./overrides.js";
import { type Action, programsOf } from "./program.js";

const API_VERSION = "admissionregistration.k8s.io/v1";

const VALIDATION_ACTIONS: Readonly<Record<Action, string>> = { deny: "Deny", warn: "Warn", audit: "Audit" };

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

/** What shares one policy: a route of a validator, on all of its kinds that have the same rules in force. */
interface Family {
  readonly stem: string;
  readonly matched: Matched[];
}

function suffixOf({ payload, subresource }: EnforcedRoute): string {
  return payload === "object" ? "" : `-${payload === "stored" ? "delete" : subresource}`;
}

function stemOf(kind: Kind, { validator }: EnforcedValidator): string {
  if (validator.name !== undefined) return `${validator.name}.fieldgate`;
  const ordinal =
    kind.validators
      .filter((one) => one.validator.name === undefined)
      .findIndex((one) => one.validator === validator) + 1;
  return `${registeredName(kind)}${ordinal === 1 ? "" : `-${ordinal}`}`;
}

/** A kind whose modes or overrides differ from the others' gets policies of its own. */
function familiesOf(kinds: readonly Kind[]): Family[] {
  const families = new Map<string, Family>();
  for (const kind of kinds) {
    for (const enforced of kind.validators) {
      for (const suffix of new Set(enforced.routes.map(suffixOf))) {
        const routes = enforced.routes.filter((route) => suffixOf(route) === suffix);
        const stem = stemOf(kind, enforced) + suffix;
        const scope = { ...enforced.scope, id: "", versions: [] };
        const rules = routes[0]?.rules.map((rule) => [
          rule.id,
          rule.mode,
          rule.clauses.map(({ override, rank }) => [override.name, override.exception, rank]),
          rule.rule.checks.some(({ needsCreate }) => needsCreate),
          rule.clauses.length > 0 && isCore(kind, "Namespace"),
        ]);
        const way = enforced.view?.isCustom && enforced.view.way;
        const key = JSON.stringify([stem, scope, way, enforced.failurePolicy, routes[0]?.scaled, rules]);
        const isTaken = [...families.values()].some((family) => family.stem === stem);
        const family = families.get(key) ?? {
          stem: isTaken ? `${stem}-${kind.resource}.${kind.group || "core"}` : stem,
          matched: [],
        };
        families.set(key, family);
        family.matched.push({ kind, enforced, routes });
      }
    }
  }
  return [...families.values()];
}

function policiesOf({ stem, matched }: Family, action: Action, options: PolicyOptions): BoundPolicy[] {
  const { enforced, routes } = matched[0] as Matched;
  const route = routes[0] as EnforcedRoute;
  const rules = route.rules.filter((one) => hasCelForm(one.rule) && modesOf(one, enforced).has(action));
  if (rules.length === 0) return [];
  const { rules: resourceRules, matchConditions, ...selectors } = matchingOf(matched, options.exemptions);
  const reason = statusReason(
    route.payload === "object" || route.payload === "scale" ? options.denyCode : 403,
  );
  const programs = programsOf(enforced, rules, action, {
    ...route,
    view: enforced.view,
    objectLabels: enforced.scope.objectLabels,
  });

  return programs.map(({ variables, expression, messageExpression, oldestKubernetes }, at) => {
    const name = `${stem}${action === "deny" ? "" : `-${action}`}${at === 0 ? "" : `-part-${at + 1}`}`;
    const metadata = { name, labels: { ...LABELS, "app.kubernetes.io/component": "policy" } };
    const spec = {
      failurePolicy: action === "deny" ? enforced.failurePolicy : "Ignore",
      matchConstraints: { matchPolicy: "Equivalent", resourceRules, ...selectors },
      matchConditions,
      variables,
      validations: [{ expression, messageExpression, reason }],
    };
    const binding = { policyName: name, validationActions: [VALIDATION_ACTIONS[action]] };
    const manifests = [
      { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicy", metadata, spec },
      { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicyBinding", metadata, spec: binding },
    ];
    return { name, manifests, oldestKubernetes };
  });
}

/** Leaving such an override out would deny what it allows, and leaving its rules out would drop them for everyone. */
function refuseUnheldOverrides(kinds: readonly Kind[]): void {
  const faults = kinds
    .flatMap(({ validators }) => validators)
    .flatMap((enforced) =>
      enforced.rules
        .filter(({ rule, ceiling }) => ceiling !== "off" && hasCelForm(rule))
        .flatMap((rule) =>
          rule.clauses.flatMap((clause) => {
            const why = whyNotInPolicy(clause, rule, enforced);
            return why ? `the override ${clause.override.name} cannot go into a policy: ${why}` : [];
          }),
        ),
    );
  if (faults.length > 0)
    throw new InputError(
      `${[...new Set(faults)].join("; ")}. To leave a rule to the webhook, give --mode '*/RULE=off' here`,
    );
}

export function compilePolicies({ kinds }: Registry, options: PolicyOptions): Policies {
  refuseUnheldOverrides(kinds);
  const actions = Object.keys(VALIDATION_ACTIONS) as Action[];
  const policies = familiesOf(kinds).flatMap((family) =>
    actions.flatMap((action) => policiesOf(family, action, options)),
  );
  const leftOut = kinds.flatMap(({ kind, validators }) =>
    validators.flatMap(({ validator, rules }) =>
      rules
        .filter(({ rule, ceiling }) => ceiling !== "off" && !hasCelForm(rule))
        .map(({ id, ceiling }) => `${validator.kinds ? "*" : kind}/${id} (${ceiling})`),
    ),
  );
  return {
    manifests: policies.flatMap(({ manifests }) => manifests),
    oldestKubernetes: new Map(policies.map(({ name, oldestKubernetes }) => [name, oldestKubernetes])),
    leftOut: [...new Set(leftOut)],
  };
}
