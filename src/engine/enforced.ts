// A validator as it applies to one kind, under the modes and exceptions in force.
import { propertyOf } from "../expression/selector.js";
import { type Check, passesOf, type Rule } from "../rules/rule.js";
import { isCore, type KindName } from "../scope/kubernetes-kinds.js";
import { type Scope, scopeOf } from "../scope/scope.js";
import { type Exception, hasLabels, withExceptions } from "../validator/exception.js";
import type { Validator } from "../validator/validator.js";
import { CONTAINER_LISTS, podViewOf, type View } from "../workloads/view.js";
import { type Mode, type Modes, strongest } from "./modes.js";
import { type Route, type Routing, routingOf } from "./routes.js";
import { type TypeNode, typeTree, wellTypedTest } from "./type-tree.js";
import { type Search, searchOf } from "./violations.js";

export interface EnforcedRule {
  readonly id: string;
  /** With its exceptions built in. */
  readonly rule: Rule;
  readonly exceptions: readonly Exception[];
  readonly mode: Mode;
  /** A rule that only ever warns. It denies nothing, so it has nothing to forgive. */
  readonly isAdvice: boolean;
  readonly searches: readonly Search[];
}

export type EnforcedRoute = Route<EnforcedRule>;

export interface EnforcedValidator extends Routing<EnforcedRule> {
  readonly validator: Validator;
  readonly kind: KindName;
  readonly scope: Scope;
  readonly failurePolicy: "Fail" | "Ignore";
  readonly view: View | undefined;
  readonly rules: readonly EnforcedRule[];
  readonly types: TypeNode;
  isWellTyped(object: unknown): boolean;
  readonly typeMode: Mode;
  readonly mode: Mode;
}

export interface Circumstances {
  readonly modes: Modes;
  exceptionsFrom(id: string): readonly Exception[];
  /** What it takes over where it says nothing itself. */
  readonly inherited: Pick<Validator, "exemptNamespaces" | "failurePolicy">;
}

function withChecks(enforced: Omit<EnforcedRule, "searches">, checks: readonly Check[]): EnforcedRule {
  const rule = { ...enforced.rule, checks };
  return { ...enforced, rule, searches: passesOf(rule).map(searchOf) };
}

function typesOf({ root, isWorkload }: Validator, rules: readonly EnforcedRule[]): TypeNode {
  const checks = rules.flatMap(({ rule }) => (rule.occasion ? [] : rule.checks));
  // The view passes over a list of containers that is no list, which must not hide it from the rules.
  const lists = isWorkload ? CONTAINER_LISTS.map((name) => propertyOf(propertyOf(root, "spec"), name)) : [];
  return typeTree(root, checks, lists);
}

export function enforce(
  validator: Validator,
  kind: KindName,
  { modes, exceptionsFrom, inherited }: Circumstances,
): EnforcedValidator {
  const rules = [...validator.rules].map(([id, declared]): EnforcedRule => {
    const [mode, exceptions] = [modes.ofRule(kind, id, declared), exceptionsFrom(id)];
    if (declared.occasion?.subresources.length && exceptions.some(hasLabels))
      throw new Error(
        `the exception from ${id}: an eviction or a connection has no labels, so name a namespace alone`,
      );
    const rule = withExceptions(declared, exceptions, validator.root, isCore(kind, "Namespace"));
    return withChecks(
      { id, rule, exceptions, mode, isAdvice: rule.severity === "warn" && mode === "warn" },
      rule.checks,
    );
  });
  const ruleModes = rules.map(({ mode }) => mode);
  const typeMode = modes.ofFieldType(kind, ruleModes);
  // What only a rule that is off reads is as good as unknown.
  const reading = rules.filter(({ mode }) => mode !== "off" || strongest(ruleModes) === "off");
  const types = typesOf(validator, reading);
  const mode = strongest([...ruleModes, typeMode]);
  // A built-in validator's condition only spares the server writes that its rules would pass.
  const scope = scopeOf(kind.versions, {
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
    types,
    isWellTyped: wellTypedTest(types),
    typeMode,
    mode,
  };
}

/** Whether it has any rule in force for creates and updates. */
export function judgesWrites({ routes }: EnforcedValidator): boolean {
  return routes.some(({ holds }) => holds === "object");
}
