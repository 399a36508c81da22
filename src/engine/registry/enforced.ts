// A validator as it applies to one kind, under the modes and exceptions in force.

import { valueAt } from "../../base/json/values.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { meets, requirementsOf } from "../../k8s/scope/label-selector.js";
import { type Scope, scopeOf } from "../../k8s/scope/scope.js";
import type { Check } from "../../rules/checks/check.js";
import { type Rule, seesNameAlone } from "../../rules/checks/rule.js";
import type { Frame } from "../../rules/js/frame.js";
import { requestFieldsIn } from "../../rules/passes/analyse.js";
import { toJs } from "../../rules/passes/to-js.js";
import { OBJECT_SLOT, propertyOf } from "../../rules/tree/fields.js";
import type { Lookup } from "../../rules/tree/lookup.js";
import { type Exception, hasLabels, outside, withExceptions } from "../../rules/validator/exception.js";
import type { Validator } from "../../rules/validator/validator.js";
import { POD, type Workload } from "../../rules/workloads/kinds.js";
import { CONTAINER_LISTS, podView, type View } from "../../rules/workloads/view.js";
import { type BoundLookup, bindLookup } from "../lookups/bound-lookup.js";
import { type Mode, type Modes, strongest } from "./modes.js";
import { type Route, type Routing, routingOf } from "./routes.js";
import { type TypeTree, typeTree, wellTypedTest } from "./type-tree.js";

export interface EnforcedRule {
  readonly id: string;
  /** The rule with its exceptions built in as conditions. */
  readonly rule: Rule;
  readonly exceptions: readonly Exception[];
  readonly mode: Mode;
  /** A rule that only ever warns. It denies nothing, so it has nothing to forgive. */
  readonly isAdvice: boolean;
  /** Set if the rule is in force and calls a function that a user wrote. The rule has this one symbol on every route. */
  readonly userCode: symbol | undefined;
  /** For a workload: whether the rule also denies the Pods that are made of the one in the frame. */
  readonly deniesPods?: ((frame: Frame) => boolean) | undefined;
}

export type EnforcedRoute = Route<EnforcedRule>;

export interface EnforcedValidator extends Routing<EnforcedRule> {
  readonly validator: Validator;
  readonly kind: KindName;
  readonly scope: Scope;
  readonly failurePolicy: "Fail" | "Ignore";
  readonly view: View | undefined;
  readonly rules: readonly EnforcedRule[];
  /** The lookups of the rules in force. */
  readonly lookups: ReadonlyMap<Lookup, BoundLookup>;
  readonly types: TypeTree;
  /** The checks whose fields are in `types`. */
  readonly typedChecks: readonly Check[];
  isWellTyped(object: unknown): boolean;
  readonly typeMode: Mode;
  readonly mode: Mode;
}

/** What a registry knows beyond the validator itself. */
export interface Settings {
  readonly modes: Modes;
  exceptionsFrom(kind: KindName, id: string): readonly Exception[];
  /** The settings of the kind's built-in validator, which hold for another validator that has none of its own. */
  readonly inherited: Pick<Validator, "exemptNamespaces" | "failurePolicy">;
}

function typesOf({ object, isWorkload }: Validator, checks: readonly Check[]): TypeTree {
  // The view of a workload leaves out a list of containers that has the wrong type, so that type is tested here.
  const lists = isWorkload ? CONTAINER_LISTS.map((name) => propertyOf(propertyOf(object, "spec"), name)) : [];
  return typeTree(object, checks, lists);
}

function bindLookups(rules: readonly EnforcedRule[], kind: KindName, scope: Scope): Map<Lookup, BoundLookup> {
  const bound = new Map<Lookup, BoundLookup>();
  for (const { rule, mode } of rules.filter((one) => one.mode !== "off")) {
    for (const { lookups, claim } of rule.checks)
      for (const lookup of lookups)
        bound.set(lookup, bindLookup(lookup, kind, scope, mode === "deny" && lookup === claim?.lookup));
  }
  return bound;
}

function podTest(
  validator: Validator,
  id: string,
  { modes, exceptionsFrom }: Settings,
): EnforcedRule["deniesPods"] {
  if (modes.ofRule(POD, id, validator.rules.get(id) as Rule) !== "deny") return undefined;
  const selector = requirementsOf(validator.objectSelector);
  const applies = toJs(outside(exceptionsFrom(POD, id), validator.object, POD));
  return (frame) =>
    meets(selector, valueAt(frame.values[OBJECT_SLOT], ["metadata", "labels"])) && applies(frame) === true;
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

export function enforce(validator: Validator, kind: KindName, settings: Settings): EnforcedValidator {
  const { modes, exceptionsFrom, inherited } = settings;
  const makesPods = validator.isWorkload && !isCore(kind, "Pod");
  const rules = [...validator.rules].map(([id, declared]): EnforcedRule => {
    const [mode, exceptions] = [modes.ofRule(kind, id, declared), exceptionsFrom(kind, id)];
    if (seesNameAlone(declared) && exceptions.some(hasLabels))
      throw new Error(
        `the exception from ${id}: an eviction or a connection has no labels, so name a namespace alone`,
      );
    const excepted = withExceptions(declared, exceptions, validator.object, kind);
    const rule = makesPods ? onEveryWrite(excepted) : excepted;
    const callsUserCode =
      mode !== "off" && !validator.isBuiltIn && rule.checks.some(({ isFunction }) => isFunction);
    return {
      id,
      rule,
      exceptions,
      mode,
      userCode: callsUserCode ? Symbol(id) : undefined,
      isAdvice: rule.severity === "warn" && mode === "warn",
      deniesPods: makesPods ? podTest(validator, id, settings) : undefined,
    };
  });
  const ruleModes = rules.map(({ mode }) => mode);
  const typeMode = modes.ofFieldType(kind, ruleModes);
  // Skip the fields that only disabled rules read, unless all the rules are disabled.
  const counted = rules.filter(({ mode }) => mode !== "off" || strongest(ruleModes) === "off");
  const typedChecks = counted.flatMap(({ rule }) => (rule.occasion ? [] : rule.checks));
  const types = typesOf(validator, typedChecks);
  const mode = strongest([...ruleModes, typeMode]);
  // A built-in validator's matchCondition is no part of its scope: it only holds back writes that its rules would pass.
  const scope = scopeOf(kind, {
    ...validator,
    exemptNamespaces: validator.exemptNamespaces ?? inherited.exemptNamespaces,
    matchCondition: validator.isBuiltIn ? undefined : validator.matchCondition,
  });
  return {
    validator,
    kind,
    scope,
    failurePolicy:
      mode === "deny" ? (validator.failurePolicy ?? inherited.failurePolicy ?? "Fail") : "Ignore",
    view: validator.isWorkload ? podView(kind as Workload) : undefined,
    rules,
    ...routingOf(mode === "off" ? [] : counted, { validator, kind, scope }),
    lookups: bindLookups(rules, kind, scope),
    types,
    typedChecks,
    isWellTyped: wellTypedTest(types),
    typeMode,
    mode,
  };
}

/** Whether it has any rule in force for creates and updates. */
export function judgesWrites({ routes }: EnforcedValidator): boolean {
  return routes.some(({ payload }) => payload === "object");
}
