// A validator as it applies to one kind, under the modes and exceptions in force.

import { valueAt } from "../../base/json/values.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { meets, requirementsOf } from "../../k8s/scope/label-selector.js";
import { type Scope, scopeOf } from "../../k8s/scope/scope.js";
import { type Check, passesOf, type Rule, seesNameAlone } from "../../rules/checks/rule.js";
import { type Frame, OBJECT_SLOT } from "../../rules/expression/frame.js";
import type { Lookup } from "../../rules/expression/others.js";
import { propertyOf } from "../../rules/expression/selector.js";
import { type Exception, hasLabels, outside, withExceptions } from "../../rules/validator/exception.js";
import type { Validator } from "../../rules/validator/validator.js";
import { CONTAINER_LISTS, POD, podViewOf, type View } from "../../rules/workloads/view.js";
import { type Need, needOf } from "../lookups/need.js";
import { type TypeNode, typeTree, wellTypedTest } from "../type-tree.js";
import { type Search, searchOf } from "../violations.js";
import { type Mode, type Modes, strongest } from "./modes.js";
import { type Route, type Routing, routingOf } from "./routes.js";

export interface EnforcedRule {
  readonly id: string;
  /** With its exceptions built in. */
  readonly rule: Rule;
  readonly exceptions: readonly Exception[];
  readonly mode: Mode;
  /** A rule that only ever warns. It denies nothing, so it has nothing to forgive. */
  readonly isAdvice: boolean;
  readonly searches: readonly Search[];
  /** It is in force, and calls a function that a user wrote. */
  readonly runsUserCode: boolean;
  /** The same for each narrower form of the rule that a route has. */
  readonly identity: symbol;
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
  /** What the rules in force read of other objects. */
  readonly needs: ReadonlyMap<Lookup, Need>;
  readonly types: TypeNode;
  /** The checks whose fields those are. */
  readonly typedChecks: readonly Check[];
  isWellTyped(object: unknown): boolean;
  readonly typeMode: Mode;
  readonly mode: Mode;
}

export interface Circumstances {
  readonly modes: Modes;
  exceptionsFrom(kind: KindName, id: string): readonly Exception[];
  /** What it takes over where it says nothing itself. */
  readonly inherited: Pick<Validator, "exemptNamespaces" | "failurePolicy">;
}

function withChecks(enforced: Omit<EnforcedRule, "searches">, checks: readonly Check[]): EnforcedRule {
  const rule = { ...enforced.rule, checks };
  return { ...enforced, rule, searches: passesOf(rule).map(searchOf) };
}

function typesOf({ root, isWorkload }: Validator, checks: readonly Check[]): TypeNode {
  // The view passes over a list of containers that is no list, which must not hide it from the rules.
  const lists = isWorkload ? CONTAINER_LISTS.map((name) => propertyOf(propertyOf(root, "spec"), name)) : [];
  return typeTree(root, checks, lists);
}

function needsOf(rules: readonly EnforcedRule[], kind: KindName, scope: Scope): Map<Lookup, Need> {
  const needs = new Map<Lookup, Need>();
  for (const { rule, mode } of rules.filter((one) => one.mode !== "off")) {
    for (const { lookups, claim } of rule.checks)
      for (const lookup of lookups)
        needs.set(lookup, needOf(lookup, kind, scope, mode === "deny" && lookup === claim?.lookup));
  }
  return needs;
}

function podTest(
  validator: Validator,
  id: string,
  { modes, exceptionsFrom }: Circumstances,
): EnforcedRule["deniesPods"] {
  if (modes.ofRule(POD, id, validator.rules.get(id) as Rule) !== "deny") return undefined;
  const selector = requirementsOf(validator.objectSelector);
  const applies = outside(exceptionsFrom(POD, id), validator.root, false);
  return (frame) =>
    meets(selector, valueAt(frame.values[OBJECT_SLOT], ["metadata", "labels"])) &&
    applies.evaluate(frame) === true;
}

export function enforce(
  validator: Validator,
  kind: KindName,
  circumstances: Circumstances,
): EnforcedValidator {
  const { modes, exceptionsFrom, inherited } = circumstances;
  const makesPods = validator.isWorkload && !isCore(kind, "Pod");
  const rules = [...validator.rules].map(([id, declared]): EnforcedRule => {
    const [mode, exceptions] = [modes.ofRule(kind, id, declared), exceptionsFrom(kind, id)];
    if (seesNameAlone(declared) && exceptions.some(hasLabels))
      throw new Error(
        `the exception from ${id}: an eviction or a connection has no labels, so name a namespace alone`,
      );
    const rule = withExceptions(declared, exceptions, validator.root, isCore(kind, "Namespace"));
    return withChecks(
      {
        id,
        rule,
        exceptions,
        mode,
        runsUserCode:
          mode !== "off" && !validator.isBuiltIn && rule.checks.some(({ isFunction }) => isFunction),
        identity: Symbol(id),
        isAdvice: rule.severity === "warn" && mode === "warn",
        deniesPods: makesPods ? podTest(validator, id, circumstances) : undefined,
      },
      rule.checks,
    );
  });
  const ruleModes = rules.map(({ mode }) => mode);
  const typeMode = modes.ofFieldType(kind, ruleModes);
  // What only a rule that is off reads is as good as unknown.
  const reading = rules.filter(({ mode }) => mode !== "off" || strongest(ruleModes) === "off");
  const typedChecks = reading.flatMap(({ rule }) => (rule.occasion ? [] : rule.checks));
  const types = typesOf(validator, typedChecks);
  const mode = strongest([...ruleModes, typeMode]);
  // A built-in validator's condition only spares the server writes that its rules would pass.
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
    view: validator.isWorkload ? podViewOf(kind.kind) : undefined,
    rules,
    ...routingOf(mode === "off" ? [] : reading, { validator, kind, scope }, withChecks),
    needs: needsOf(rules, kind, scope),
    types,
    typedChecks,
    isWellTyped: wellTypedTest(types),
    typeMode,
    mode,
  };
}

/** Whether it has any rule in force for creates and updates. */
export function judgesWrites({ routes }: EnforcedValidator): boolean {
  return routes.some(({ holds }) => holds === "object");
}
