import { qualifiedKind } from "../field/status.js";
import type { GroupVersionKind } from "../formats/identity.js";
import { passesOf, type Rule } from "../rules/rule.js";
import { InputError } from "../text/input-error.js";
import type { Validator } from "../validator/define.js";
import { type Mode, Modes, strongest } from "./modes.js";
import { type TypeNode, typeTree, wellTypedTest } from "./type-tree.js";
import { type Search, searchOf } from "./violations.js";

export interface EnforcedRule {
  readonly id: string;
  readonly rule: Rule;
  readonly mode: Mode;
  /** A rule that only ever warns. It denies nothing, so it has nothing to forgive. */
  readonly isAdvice: boolean;
  readonly searches: readonly Search[];
}

export interface EnforcedValidator {
  readonly validator: Validator;
  readonly rules: readonly EnforcedRule[];
  readonly types: TypeNode;
  isWellTyped(object: unknown): boolean;
  readonly typeMode: Mode;
  readonly mode: Mode;
}

/** All the validators of one kind, under the modes in force. */
export interface Kind {
  readonly group: string;
  readonly kind: string;
  readonly resource: string;
  readonly scope: "Namespaced" | "Cluster";
  readonly versions: readonly string[];
  /** The strongest mode of any of its rules. */
  readonly mode: Mode;
  readonly failurePolicy: "Fail" | "Ignore";
  readonly validators: readonly EnforcedValidator[];
}

function enforce(validator: Validator, modes: Modes): EnforcedValidator {
  const rules = [...validator.rules].map(([id, rule]): EnforcedRule => {
    const mode = modes.ofRule(validator, id, rule);
    const isAdvice = rule.severity === "warn" && mode === "warn";
    return { id, rule, mode, isAdvice, searches: passesOf(rule).map(searchOf) };
  });
  const ruleModes = rules.map(({ mode }) => mode);
  const typeMode = modes.ofFieldType(validator, ruleModes);
  // What only a rule that is off reads is as good as unknown.
  const reading = rules.filter(({ mode }) => mode !== "off" || strongest(ruleModes) === "off");
  const types = typeTree(
    validator.root,
    reading.flatMap(({ rule }) => rule.checks),
  );
  return {
    validator,
    rules,
    types,
    isWellTyped: wellTypedTest(types),
    typeMode,
    mode: strongest([...ruleModes, typeMode]),
  };
}

function agreed<T>(validators: readonly Validator[], what: string, pick: (one: Validator) => T): T {
  const [value, other] = new Set(validators.map(pick).filter((one) => one !== undefined));
  if (other !== undefined) {
    const name = qualifiedKind(validators[0] as Validator);
    throw new InputError(`the validators of ${name} disagree on its ${what}: ${value} and ${other}`);
  }
  return value as T;
}

function refuseDuplicateIds(validators: readonly Validator[]): void {
  const seen = new Set<string>();
  for (const validator of validators) {
    for (const id of validator.rules.keys()) {
      if (seen.has(id)) throw new InputError(`${qualifiedKind(validator)} has two rules with the id "${id}"`);
      seen.add(id);
    }
  }
}

function combine(validators: readonly Validator[], modes: Modes): Kind {
  refuseDuplicateIds(validators);
  const { group, kind } = validators[0] as Validator;
  const enforced = validators.map((validator) => enforce(validator, modes));
  const mode = strongest(enforced.map((one) => one.mode));
  // A later validator may say otherwise than a built-in one; if it says nothing, it inherits.
  const declared = validators.findLast(({ failurePolicy }) => failurePolicy !== undefined)?.failurePolicy;
  return {
    group,
    kind,
    resource: agreed(validators, "resource", ({ resource }) => resource),
    scope: agreed(validators, "scope", ({ scope }) => scope) ?? "Namespaced",
    versions: [...new Set(validators.flatMap(({ versions }) => versions))],
    mode,
    failurePolicy: mode === "deny" ? (declared ?? "Fail") : "Ignore",
    validators: enforced,
  };
}

/** The one list of kinds and rules, which every command reads. */
export class Registry {
  readonly kinds: readonly Kind[];

  constructor(validators: readonly Validator[], modeSettings: readonly string[] = []) {
    const distinct = [...new Set(validators)];
    const modes = new Modes(modeSettings, distinct);
    this.kinds = [...new Set(distinct.map(qualifiedKind))].map((name) =>
      combine(
        distinct.filter((validator) => qualifiedKind(validator) === name),
        modes,
      ),
    );
  }

  find({ group, version, kind }: GroupVersionKind): Kind | undefined {
    return this.kinds.find(
      (one) => one.kind === kind && one.group === group && one.versions.includes(version),
    );
  }
}

export function validatorsFor(kind: Kind, version: string): EnforcedValidator[] {
  return kind.validators.filter(({ validator }) => validator.versions.includes(version));
}
