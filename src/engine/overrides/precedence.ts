// Which override wins. generate/policy/overrides.ts is the CEL form.

import type { JsonObject } from "../../base/json/values.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { type LabelRequirement, requirementsOf } from "../../k8s/scope/label-selector.js";
import { isGlob } from "../../k8s/scope/namespace-glob.js";
import type { Validator } from "../../rules/validator/validator.js";
import { isNamed, type Mode, type NamedKind, strictnessOf, weakest } from "../registry/modes.js";
import { type Override, ruleNameOf } from "./override.js";
import { type Match, MODE_OF_ACTION } from "./rule-override.js";

/** A part of an override that has one rank: one entry of its rules, with either its exact namespaces or its globs. */
export interface Clause extends Pick<Match, "namespaces" | "names" | "containers" | "images"> {
  readonly override: Override;
  /** A rule's id, or `*`. */
  readonly id: string;
  /** The kind must be named in each of these lists. */
  readonly kinds: readonly (readonly string[])[];
  readonly labels: readonly LabelRequirement[];
  readonly namespaceLabels: readonly LabelRequirement[];
  /** The higher wins. */
  readonly rank: number;
}

/** What overrides can change of a rule. */
export interface Overridable {
  readonly id: string;
  /** What `--mode` gives it, which lies under every override. */
  readonly mode: Mode;
  /** The strictest mode that `*` can give it. A `warning()` denies only when it is named. */
  readonly wildcardLimit: Mode;
  readonly params: readonly string[];
}

/** How a rule holds for one object, or for one container. */
export interface Terms {
  readonly mode: Mode;
  /** The validator's defaults themselves, unless an override gives a value. */
  readonly params: JsonObject;
  /** The names of the overrides that made them differ from the rule's own. */
  readonly overrides: readonly string[];
}

export function clausesOf(override: Override): Clause[] {
  const { namespaces, namespaceSelector, kinds, names, labels, containers, images } = override.match ?? {};
  const groups = namespaces
    ? [namespaces.filter((one) => !isGlob(one)), namespaces.filter(isGlob)].filter(({ length }) => length > 0)
    : [undefined];
  const namespaceLabels = requirementsOf(namespaceSelector);
  const shared = {
    override,
    names,
    containers,
    images,
    namespaceLabels,
    labels: requirementsOf({ matchLabels: labels }),
  };
  return override.rules.map(ruleNameOf).flatMap(({ kind, id }) =>
    groups.map((group) => {
      const ofKinds = [[kind], kinds ?? ["*"]].filter((list) => !list.includes("*"));
      const isByGlob = group?.some(isGlob);
      // Each of these outweighs all that follow it.
      const narrowings = [
        containers ?? images,
        names,
        labels,
        group && !isByGlob,
        isByGlob || namespaceLabels.length > 0,
        ofKinds.length > 0,
        id !== "*",
      ];
      const rank = narrowings.reduce((sum: number, isMet) => 2 * sum + Number(Boolean(isMet)), 0);
      return { ...shared, id, kinds: ofKinds, namespaces: group, rank };
    }),
  );
}

/** The narrowest comes first, and among equals the later name. */
export function byPrecedence(a: Clause, b: Clause): number {
  const [first, second] = [a.override.name, b.override.name];
  return b.rank - a.rank || Number(first < second) - Number(first > second);
}

export const isAbout = (clause: Clause, id: string): boolean => clause.id === id || clause.id === "*";

export const isForContainers = ({ containers, images }: Clause): boolean =>
  (containers ?? images) !== undefined;

export function isForKind({ kinds }: Clause, kind: NamedKind): boolean {
  return kinds.length === 0 || kinds.every((list) => list.some((name) => isNamed(kind, name)));
}

export function modeBy({ id, override: { action } }: Clause, rule: Overridable): Mode | undefined {
  return action && weakest(MODE_OF_ACTION[action], id === "*" ? rule.wildcardLimit : "deny");
}

/** Those that have an action, with the winner first: among equals, the stricter. */
export function byAction(clauses: readonly Clause[], rule: Overridable): Clause[] {
  const strictness = (clause: Clause): number => strictnessOf(modeBy(clause, rule) as Mode);
  return clauses
    .filter(({ override }) => override.action)
    .sort((a, b) => b.rank - a.rank || strictness(b) - strictness(a));
}

export function givesParam({ override }: Clause, validator: Validator, name: string): boolean {
  const values = override.values.get(validator);
  return values !== undefined && Object.hasOwn(values, name);
}

/** `clauses` are those that apply, by precedence. The action and each parameter are settled apart. */
export function settle(clauses: readonly Clause[], rule: Overridable, validator: Validator): Terms {
  const [winner] = byAction(clauses, rule);
  const mode = (winner && modeBy(winner, rule)) ?? rule.mode;
  const overrides = winner?.override.name && mode !== rule.mode ? [winner.override.name] : [];
  let params = validator.params.defaults;
  for (const name of rule.params) {
    const override = clauses.find((clause) => givesParam(clause, validator, name))?.override;
    if (override === undefined) continue;
    params = { ...params, [name]: override.values.get(validator)?.[name] };
    if (mode !== "off" && !overrides.includes(override.name)) overrides.push(override.name);
  }
  return { mode, params, overrides };
}

/** Whether it applies to every object of a kind, in a namespace that it is for. */
export function coversAllObjects(clause: Clause, kind: NamedKind): boolean {
  const { names, labels, namespaceLabels, kinds } = clause;
  return (
    !names &&
    !isForContainers(clause) &&
    labels.length + namespaceLabels.length === 0 &&
    !(isEveryKind(kind) && kinds.length > 0)
  );
}
