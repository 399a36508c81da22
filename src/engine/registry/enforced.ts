// A validator as it applies to one kind, under the modes and overrides in force.

import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { type Scope, scopeOf } from "../../k8s/scope/scope.js";
import type { Check } from "../../rules/checks/check.js";
import { FIELD_TYPE, paramsOf, type Rule, seesNameAlone } from "../../rules/checks/rule.js";
import { requestFieldsIn } from "../../rules/passes/analyse.js";
import { propertyOf } from "../../rules/tree/fields.js";
import type { Lookup } from "../../rules/tree/lookup.js";
import type { Validator } from "../../rules/validator/validator.js";
import { POD, type Workload } from "../../rules/workloads/kinds.js";
import { CONTAINER_LISTS, podView, type View } from "../../rules/workloads/view.js";
import { type BoundLookup, bindLookup } from "../lookups/bound-lookup.js";
import type { Overrides } from "../overrides/overrides.js";
import { type Clause, isAbout, isForKind, modeBy, type Overridable } from "../overrides/precedence.js";
import type { Member } from "./members.js";
import { type Mode, type Modes, strongest, weakest } from "./modes.js";
import { type Route, type Routing, routingOf } from "./routes.js";
import { type TypeTree, typeTree, wellTypedTest } from "./type-tree.js";

export interface EnforcedRule extends Overridable {
  readonly rule: Rule;
  /** The strictest mode that it can have for any write. Only a rule whose ceiling is `off` never runs. */
  readonly ceiling: Mode;
  /** The clauses of the overrides that were loaded with it, by precedence. */
  readonly clauses: readonly Clause[];
  /** The labels that its exceptions test. */
  readonly exceptedLabels: readonly string[];
  /** Set if the rule is in force and calls a function that a user wrote. The rule has this one symbol on every route. */
  readonly userCode: symbol | undefined;
  /** For a workload: the rule's mode for the Pods that are made of it. */
  readonly podMode: Mode | undefined;
}

export type EnforcedRoute = Route<EnforcedRule>;

export interface EnforcedValidator extends Routing<EnforcedRule>, Member {
  readonly overrides: Overrides;
  readonly scope: Scope;
  readonly failurePolicy: "Fail" | "Ignore";
  readonly view: View | undefined;
  readonly rules: readonly EnforcedRule[];
  /** The lookups of the rules in force. */
  readonly lookups: ReadonlyMap<Lookup, BoundLookup>;
  /** The fields that some of its rules read. */
  typesOf(rules: readonly EnforcedRule[]): TypeTree;
  /** For the fields that any rule in force reads. */
  isWellTyped(object: unknown): boolean;
  /** The mode of `field-type`, if a setting names it. */
  readonly typeMode: Mode | undefined;
  /** The mode that a setting gives the whole kind. */
  readonly kindMode: Mode;
  readonly typeClauses: readonly Clause[];
  readonly ceiling: Mode;
}

/** What a registry knows beyond the validator itself. */
export interface Settings {
  readonly modes: Modes;
  readonly overrides: Overrides;
  /** Any override may arrive later, so any rule may come to deny. */
  readonly watchesOverrides: boolean;
  /** The settings of the kind's built-in validator, which hold for another validator that has none of its own. */
  readonly inherited: Pick<Validator, "exemptNamespaces" | "failurePolicy">;
}

export const typedChecksOf = (rules: readonly EnforcedRule[]): Check[] =>
  rules.flatMap(({ rule }) => (rule.occasion ? [] : rule.checks));

function typeTrees({ object, isWorkload }: Validator): EnforcedValidator["typesOf"] {
  // The view of a workload leaves out a list of containers that has the wrong type, so that type is tested here.
  const lists = isWorkload ? CONTAINER_LISTS.map((name) => propertyOf(propertyOf(object, "spec"), name)) : [];
  const trees = new Map<string, TypeTree>();
  return (rules) => {
    const key = `${rules.map(({ id }) => id)}`;
    if (!trees.has(key)) trees.set(key, typeTree(object, typedChecksOf(rules), lists));
    return trees.get(key) as TypeTree;
  };
}

/** Skips the fields that only disabled rules read, unless all the rules are disabled. */
export function typedRules(
  rules: readonly EnforcedRule[],
  isOn: (rule: EnforcedRule) => boolean,
): readonly EnforcedRule[] {
  return rules.some(isOn) ? rules.filter(isOn) : rules;
}

function bindLookups(rules: readonly EnforcedRule[], kind: KindName, scope: Scope): Map<Lookup, BoundLookup> {
  const bound = new Map<Lookup, BoundLookup>();
  for (const { rule, ceiling } of rules.filter((one) => one.ceiling !== "off")) {
    for (const { lookups, claim } of rule.checks)
      for (const lookup of lookups)
        bound.set(lookup, bindLookup(lookup, kind, scope, ceiling === "deny" && lookup === claim?.lookup));
  }
  return bound;
}

/** Any write of a template leads to the creation of Pods, so a rule for those creates judges it. */
function onEveryWrite(rule: Rule): Rule {
  const checks = rule.checks.map((check) =>
    check.needsCreate
      ? { ...check, needsCreate: false, needsRequest: requestFieldsIn(check.expressions).length > 0 }
      : check,
  );
  return { ...rule, checks, sort: rule.sort === "create" ? "state" : rule.sort };
}

function clausesAbout(id: string, kind: KindName, { overrides }: Settings): Clause[] {
  return overrides.current.clauses.filter(
    (clause) => isAbout(clause, id) && (isEveryKind(kind) || isForKind(clause, kind)),
  );
}

/** The strictest mode that a rule gets from what was loaded with it. */
function loadedCeiling(rule: Overridable & Pick<EnforcedRule, "clauses">): Mode {
  return strongest([rule.mode, ...rule.clauses.flatMap((clause) => modeBy(clause, rule) ?? [])]);
}

function enforceRule(
  id: string,
  declared: Rule,
  { validator, kind }: Member,
  settings: Settings,
): EnforcedRule {
  const makesPods = validator.isWorkload && !isCore(kind, "Pod");
  const [mode, clauses] = [settings.modes.ofRule(kind, id, declared), clausesAbout(id, kind, settings)];
  const exceptedLabels = clauses.flatMap(({ override }) => Object.keys(override.exception?.labels ?? {}));
  if (seesNameAlone(declared) && exceptedLabels.length > 0)
    throw new Error(
      `the exception from ${id}: an eviction or a connection has no labels, so name a namespace alone`,
    );
  const overridable = {
    id,
    mode,
    clauses,
    wildcardLimit: strongest([mode, declared.severity]),
    params: paramsOf(declared),
  };
  const ceiling = settings.watchesOverrides ? "deny" : loadedCeiling(overridable);
  const callsUserCode =
    ceiling !== "off" && !validator.isBuiltIn && declared.checks.some(({ isFunction }) => isFunction);
  return {
    ...overridable,
    rule: makesPods ? onEveryWrite(declared) : declared,
    ceiling,
    exceptedLabels,
    userCode: callsUserCode ? Symbol(id) : undefined,
    podMode: makesPods ? settings.modes.ofRule(POD, id, declared) : undefined,
  };
}

export function enforce(member: Member, settings: Settings): EnforcedValidator {
  const [{ validator, kind }, { modes, overrides, inherited }] = [member, settings];
  const rules = [...validator.rules].map(([id, declared]) => enforceRule(id, declared, member, settings));
  const typeMode = modes.named(kind, FIELD_TYPE);
  const clauses = clausesAbout(FIELD_TYPE, kind, settings).filter(({ id }) => typeMode || id === FIELD_TYPE);
  const ofTypes = loadedCeiling({ ...typeRuleIn(typeMode ?? "off"), clauses });
  const ceiling = strongest([ofTypes, ...rules.map((rule) => rule.ceiling)]);
  const [counted, typesOf] = [typedRules(rules, (rule) => rule.ceiling !== "off"), typeTrees(validator)];
  // A built-in validator's matchCondition is no part of its scope: it only holds back writes that its rules would pass.
  const scope = scopeOf(kind, {
    ...validator,
    exemptNamespaces: validator.exemptNamespaces ?? inherited.exemptNamespaces,
    matchCondition: validator.isBuiltIn ? undefined : validator.matchCondition,
  });
  // Under `--mode warn` the webhook fails open, whatever an override in the cluster may say later.
  const failsClosed = [ofTypes, ...rules.map(loadedCeiling)].includes("deny");
  return {
    ...member,
    overrides,
    scope,
    failurePolicy: failsClosed ? (validator.failurePolicy ?? inherited.failurePolicy ?? "Fail") : "Ignore",
    view: validator.isWorkload ? podView(kind as Workload) : undefined,
    rules,
    ...routingOf(ceiling === "off" ? [] : counted, { validator, kind, scope }),
    lookups: bindLookups(rules, kind, scope),
    typesOf,
    isWellTyped: wellTypedTest(typesOf(counted)),
    typeMode,
    kindMode: modes.ofKind(kind),
    typeClauses: clauses,
    ceiling,
  };
}

const typeRuleIn = (mode: Mode): Overridable => ({ id: FIELD_TYPE, mode, wildcardLimit: "deny", params: [] });

/**
 * A rule says nothing of a value of the wrong type, so `field-type` is as strict as the strictest rule, unless it is named.
 * An override can make it stricter than its kind's mode, and a setting for another rule cannot.
 */
export function fieldTypeRule(
  { rules, typeMode, kindMode }: EnforcedValidator,
  modeOf: (rule: EnforcedRule) => Mode,
): Overridable {
  const modes = rules.map((rule) =>
    modeOf(rule) === rule.mode ? weakest(rule.mode, kindMode) : modeOf(rule),
  );
  return typeRuleIn(typeMode ?? strongest(modes));
}

/** Whether it has any rule in force for creates and updates. */
export function judgesWrites({ routes }: EnforcedValidator): boolean {
  return routes.some(({ payload }) => payload === "object");
}
