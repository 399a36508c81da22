// The overrides of one rule, written into its policy. This is the CEL form of `settle` and of `Coverage`.
import { and, equal, FALSE, isFalse, isTrue, not, or, TRUE } from "../../base/cel/logic.js";
import { celAt, celJson, celObject } from "../../base/cel/objects.js";
import { type Cel, call, index, list, literal, local, loop } from "../../base/cel/tree.js";
import {
  byAction,
  type Clause,
  coversAllObjects,
  givesParam,
  isForContainers,
  modeBy,
} from "../../engine/overrides/precedence.js";
import type { EnforcedRule, EnforcedValidator } from "../../engine/registry/enforced.js";
import { type Mode, strictnessOf } from "../../engine/registry/modes.js";
import { jsonPathOf } from "../../k8s/field/path.js";
import type { CelContext, Dialect } from "../../rules/cel/context.js";
import type { Place } from "../../rules/passes/place.js";
import { CONTAINER_LISTS } from "../../rules/workloads/view.js";
import { type CelSubject, celCovers, celMatchesObject, celNameOf } from "./clause-tests.js";
import type { PolicyInput } from "./input.js";

/** The modes that a rule has for some write. */
export function modesOf(rule: EnforcedRule, { kind }: EnforcedValidator): Set<Mode> {
  const clauses = byAction(rule.clauses, rule);
  const last = clauses.findIndex((clause) => !clause.namespaces && coversAllObjects(clause, kind));
  const reached = (last < 0 ? clauses : clauses.slice(0, last + 1)).map(
    (clause) => modeBy(clause, rule) as Mode,
  );
  return new Set(last < 0 ? [...reached, rule.mode] : reached);
}

/** Why a policy cannot hold a clause of one of its rules. */
export function whyNotInPolicy(
  clause: Clause,
  rule: EnforcedRule,
  { validator, view, wayToPod }: EnforcedValidator,
): string | undefined {
  const givesParams = rule.params.some((name) => givesParam(clause, validator, name));
  if (!givesParams && !clause.override.action) return undefined;
  if (clause.override.expires) return "it expires, and a policy has no clock";
  if (!isForContainers(clause) || !wayToPod) return undefined;
  if (givesParams) return "a policy cannot give one container its own parameters";
  const knowsContainers = view && !rule.rule.checks.some(({ isFunction }) => isFunction);
  return knowsContainers
    ? undefined
    : "a policy tells containers apart only in the expressions of a defineWorkloadValidator";
}

export class CelOverrides {
  readonly params: Cel;
  /** The update may take the object, or a container of it, out of an override. */
  readonly mayLeave: Cel;
  /** The policy's action is the rule's for the whole object, or may be for one of its containers. */
  readonly mayApply: Cel;
  readonly #rule: EnforcedRule;
  readonly #mode: Mode;
  readonly #now: CelSubject;
  readonly #old: CelSubject;
  readonly #changesParams: Cel;
  readonly #isByContainer: boolean;

  constructor(
    rule: EnforcedRule,
    mode: Mode,
    enforced: EnforcedValidator,
    input: PolicyInput,
    share: Dialect["share"],
  ) {
    this.#rule = rule;
    this.#mode = mode;
    this.#now = { kind: enforced.kind, object: input.object, name: input.name, share };
    this.#old = { ...this.#now, object: input.old };
    this.#isByContainer = enforced.view !== undefined && rule.clauses.some(isForContainers);
    this.params = this.#paramsOf(this.#now, enforced);
    this.#changesParams = not(equal(this.params, this.#paramsOf(this.#old, enforced)));
    this.mayApply = this.#isByContainer ? TRUE : this.#has(this.#now, undefined, (one) => one === mode);
    const moves = (this.#isByContainer ? rule.clauses : []).map((clause) =>
      not(equal(celMatchesObject(clause, this.#now), celMatchesObject(clause, this.#old))),
    );
    this.mayLeave = or(this.#leaves(undefined), ...moves);
  }

  /** For a violation at a place: whether the policy's action is the rule's, and whether the update leaves an override. */
  at(place: Place, context: CelContext): { readonly applies: Cel; readonly leaves: Cel } {
    if (!this.#isByContainer) return { applies: TRUE, leaves: this.mayLeave };
    const container = this.#containerAt(place, context);
    return {
      applies: this.#has(this.#now, container, (one) => one === this.#mode),
      leaves: this.#leaves(container),
    };
  }

  #containerAt({ path, loops: [first] }: Place, context: CelContext): Cel | undefined {
    const steps = jsonPathOf(path).map(String);
    const way = steps.slice(0, steps.indexOf("*"));
    const isInContainer = ["containers", ...CONTAINER_LISTS.map((name) => `spec,${name}`)].includes(`${way}`);
    return first && isInContainer
      ? index(celAt(this.#now.object, way, list()), context.keyOf(first))
      : undefined;
  }

  #leaves(container: Cel | undefined): Cel {
    const isWeaker = (mode: Mode): boolean => strictnessOf(mode) < strictnessOf(this.#mode);
    if (container === undefined) {
      const [now, old] = [this.#now, this.#old].map((subject) => this.#has(subject, undefined, isWeaker)) as [
        Cel,
        Cel,
      ];
      return or(now.text === old.text ? FALSE : old, this.#changesParams);
    }
    const stored = local("stored");
    const wasWeaker = and(
      equal(celNameOf(stored), celNameOf(container)),
      this.#has(this.#old, stored, isWeaker),
    );
    const inOld = isFalse(wasWeaker)
      ? FALSE
      : loop(celAt(this.#old.object, ["containers"], list()), "exists", [stored], wasWeaker);
    return or(inOld, this.#changesParams);
  }

  /** Whether the mode that wins passes a test. Neighbours with the same result share one `||`, so that 200 overrides do not nest. */
  #has(subject: CelSubject, container: Cel | undefined, test: (mode: Mode) => boolean): Cel {
    const rule = this.#rule;
    const groups: { passes: boolean; covers: Cel[] }[] = [];
    for (const clause of byAction(rule.clauses, rule)) {
      const passes = test(modeBy(clause, rule) as Mode);
      if (groups.at(-1)?.passes !== passes) groups.push({ passes, covers: [] });
      groups.at(-1)?.covers.push(celCovers(clause, subject, container));
    }
    return subject.share(
      "is in force",
      groups.reduceRight(
        (rest, { passes, covers }) => (passes ? or(...covers, rest) : and(...covers.map(not), rest)),
        test(rule.mode) ? TRUE : FALSE,
      ),
    );
  }

  #paramsOf(subject: CelSubject, { validator }: EnforcedValidator): Cel {
    const members = this.#rule.params.map((name) => {
      const given = this.#rule.clauses
        .filter((clause) => givesParam(clause, validator, name))
        .map(
          (clause) =>
            [
              celCovers(clause, subject, undefined),
              celJson(clause.override.values.get(validator)?.[name]),
            ] as const,
        );
      return [name, firstOf([...given, [TRUE, celJson(validator.params.defaults[name])]])];
    });
    return subject.share("parameters", celObject(Object.fromEntries(members)));
  }
}

/** The value of the first pair whose condition is true. A chain of `? :` would be too deep for CEL's parser. */
function firstOf(pairs: readonly (readonly [condition: Cel, value: Cel])[]): Cel {
  const reached = pairs.slice(0, pairs.findIndex(([condition]) => isTrue(condition)) + 1);
  if (reached.length === 1) return reached[0]?.[1] as Cel;
  const [pair, all] = [
    local("pair"),
    list(...reached.map((one) => list(...one.map((part) => call("dyn", part))))),
  ];
  return index(
    index(loop(all, "filter", [pair], equal(index(pair, literal(0)), TRUE)), literal(0)),
    literal(1),
  );
}
