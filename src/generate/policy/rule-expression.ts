// The CEL form of engine/violations.ts. Each expression here gives a list of lines, one for each violation.

import { and, choose, concat, equal, FALSE, isTrue, NULL, not, or, TRUE } from "../../base/cel/logic.js";
import {
  binary,
  bind,
  type Cel,
  index,
  list,
  literal,
  local,
  loop as loopNode,
  method,
} from "../../base/cel/tree.js";
import { isAdviceIn } from "../../engine/tasks.js";
import type { CelContext } from "../../rules/cel/context.js";
import { type CelForm, type Check, type CheckGroup, groupsOf } from "../../rules/checks/check.js";
import { behindId, loopsOf } from "../../rules/ratchet/behind.js";
import { celIsStored, celPartners } from "../../rules/ratchet/cel-partners.js";
import { celUnchanged, celUntouched, celWasStored } from "../../rules/ratchet/cel-ratchet.js";
import { isOverMap } from "../../rules/tree/inspect.js";
import { depthOf } from "../../rules/tree/loops.js";
import type { Loop } from "../../rules/tree/nodes.js";
import { OLD_OBJECT } from "./input.js";
import { BREAK, messageLine, type PolicyRule } from "./message-line.js";

const NONE = literal("");
const IS_CREATE = equal(OLD_OBJECT, NULL);
const LINE = local("line");

/** Lines that exist only while `when` is true. */
interface Lines {
  readonly when: Cel;
  readonly list: Cel;
  /** The only line, where there cannot be more. */
  readonly single?: Cel;
  /** All the lines joined into one text, where that is already worked out. */
  readonly joined?: Cel;
}

function asList({ when, list: lines }: Lines): Cel {
  return choose(when, lines, list());
}

/** The supported versions of Kubernetes have no `flatten`, so an item's lines are joined, and split again at the end. */
function perItem(loop: Loop, context: CelContext, linesAt: (inner: CelContext) => Lines): Lines {
  const { inner, call } = context.over(loop);
  const found = linesAt(inner);
  const text = found.single ?? found.joined ?? method(found.list, "join", BREAK);
  const texts = call("map", ...(isTrue(found.when) ? [] : [found.when]), text);
  if (found.single !== undefined) return { when: TRUE, list: texts };
  const joined = method(texts, "join", BREAK);
  return {
    when: TRUE,
    joined,
    list: loopNode(method(joined, "split", BREAK), "filter", [LINE], not(equal(LINE, NONE))),
  };
}

/** The condition under which the ratchet lets a violation through. */
function excuseOf(
  { rule, mode, entersScope }: PolicyRule,
  check: Check,
  context: CelContext,
  leaves: Cel,
): Cel {
  const isAdvice = isAdviceIn(rule, mode);
  if (check.needsCreate) return FALSE;
  if (check.ifUnchanged === "reported" || (check.ifUnchanged === "forgiven" && isAdvice)) return FALSE;
  if (check.needsOld) return celUnchanged(check, context);
  return and(
    check.loops.length > 0 ? TRUE : not(IS_CREATE),
    not(entersScope),
    not(leaves),
    celWasStored(check, context),
  );
}

/** Neighbouring checks with the same excuse test it once. */
function atItem(rule: PolicyRule, checks: readonly Check[], context: CelContext): Lines {
  const groups: { excuse: Cel; cases: { fails: Cel; line: Cel }[] }[] = [];
  for (const check of checks) {
    const form = check.cel as CelForm;
    const { applies, leaves } = rule.overrides.at(form.place, context);
    const fails = and(check.needsCreate ? IS_CREATE : TRUE, form.fails(context), applies);
    const excuse = excuseOf(rule, check, context, leaves);
    if (groups.at(-1)?.excuse.text !== excuse.text) groups.push({ excuse, cases: [] });
    groups.at(-1)?.cases.push({ fails, line: messageLine(rule, form, context, fails) });
  }
  const parts = groups.map(({ excuse, cases }): Lines => {
    const [only, other] = cases;
    if (only && !other)
      return { when: and(only.fails, not(excuse)), single: only.line, list: list(only.line) };
    const texts = list(...cases.map(({ fails, line }) => choose(fails, line, NONE)));
    return { when: TRUE, list: loopNode(texts, "filter", [LINE], and(not(equal(LINE, NONE)), not(excuse))) };
  });
  return parts.length === 1 ? (parts[0] as Lines) : { when: TRUE, list: concat(parts.map(asList)) };
}

/** An item that passes against any of its partners has no lines. Otherwise it has the lines against the first partner. */
function againstPartners(
  { checks }: CheckGroup,
  loop: Loop,
  context: CelContext,
  linesAt: (paired: CelContext) => Lines,
): Lines {
  const partners = celPartners(loop, context, context.old);
  const lines = partners.call("map", partners.sameKey, asList(linesAt(context.withOld(partners.inner))));
  const decided = bind(`${loop.name}Tries`, lines, (tries) =>
    choose(or(equal(tries, list()), binary(list(), "in", tries)), list(), index(tries, literal(0))),
  );
  // An item that is stored just as it was can be skipped, if the checks read nothing outside it.
  const readsItemAlone = checks.every(
    ({ behind, ifUnchanged }) =>
      ifUnchanged === "ignored" && behind.every((one) => loopsOf(one).length >= depthOf(loop) + 1),
  );
  const isUntouched = readsItemAlone && !isOverMap(loop) ? celIsStored(loop, context, partners) : FALSE;
  return { when: and(partners.hasKey, not(isUntouched)), list: decided };
}

function groupLines(rule: PolicyRule, group: CheckGroup, context: CelContext, depth = 0): Lines {
  const loop = group.loops[depth];
  if (loop === undefined) return atItem(rule, group.checks, context);
  const deeper = (inner: CelContext): Lines => groupLines(rule, group, inner, depth + 1);
  return perItem(loop, context, (inner) =>
    depth < group.pairedLoops ? againstPartners(group, loop, inner, deeper) : deeper(inner),
  );
}

/** A plain loop for each check is the shortest and the quickest. Checks stay together to share an old item, an excuse or an error. */
function splitGroup(group: CheckGroup): CheckGroup[] {
  if (group.pairedLoops > 0 || group.checks.some(({ mayRepeat }) => mayRepeat)) return [group];
  const groups: Check[][] = [];
  const excuse = (check: Check | undefined): string => `${check?.behind.map((one) => behindId(one)).sort()}`;
  for (const check of group.checks) {
    if (excuse(groups.at(-1)?.[0]) !== excuse(check) || check.behind.length < 2) groups.push([]);
    groups.at(-1)?.push(check);
  }
  return groups.map((checks) => ({ ...group, checks }));
}

function withoutRepeats(lines: Cel): Cel {
  const at = local("at");
  return bind("lines", lines, (all) => {
    const isNew = or(equal(at, literal(0)), not(equal(index(all, binary(at, "-", literal(1))), LINE)));
    return loopNode(all, "transformList", [at, LINE], isNew, LINE);
  });
}

/** A rule is skipped when its fields are stored as they were, so that an object of any size can lose its finalizer. */
export function ruleExpression(enforced: PolicyRule, context: CelContext): Cel {
  const { checks } = enforced.rule;
  const needsOld = checks.every((check) => check.needsOld);
  const parts = groupsOf(checks)
    .flatMap(splitGroup)
    .map((group) => {
      const lines = groupLines(enforced, group, context);
      return asList(
        group.needsOld && !needsOld ? { ...lines, when: and(not(IS_CREATE), lines.when) } : lines,
      );
    });
  const isUntouched = checks.some(({ ifUnchanged }) => ifUnchanged === "reported")
    ? FALSE
    : celUntouched(checks, context);
  const isSkipped = needsOld
    ? or(IS_CREATE, isUntouched)
    : and(not(IS_CREATE), not(enforced.entersScope), not(enforced.overrides.mayLeave), isUntouched);
  const lines = concat(parts);
  return choose(
    or(not(enforced.overrides.mayApply), isSkipped),
    list(),
    checks.some(({ mayRepeat }) => mayRepeat) ? withoutRepeats(lines) : lines,
  );
}
