import { choose, concat } from "../../base/cel/logic.js";
import { type Cel, list, node } from "../../base/cel/tree.js";
import { oldestKubernetes } from "../../base/cel/version.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import type { EnforcedRule, EnforcedValidator } from "../../engine/registry/enforced.js";
import { policyContext, sharing } from "./dialect.js";
import { type PolicyRoute, policyInput } from "./input.js";
import { CelOverrides } from "./overrides.js";
import { ruleExpression } from "./rule-expression.js";
import { type Variable, Variables, variablesOf } from "./variables.js";

/** The API server discards a message of over 5,120 bytes, and warnings share 4,096. These leave room for "and 7 more". */
const MESSAGE_BYTES = { deny: 5080, warn: 3500, audit: 3500 } as const;
/** More lines than can fit in a message. This bounds the cost of finding out how many do fit. */
const MAX_LISTED = 150;

/** `kubectl apply` copies the policy into an annotation, and those may hold 256 KiB together. */
const MAX_VARIABLE_BYTES = 200_000;
/** What the API server's CEL parser takes, in characters and in levels of nesting. Each `+` is a level. */
const MAX_EXPRESSION_LENGTH = 100_000;
const MAX_DEPTH = 200;
const MAX_RULES = 100;

export type Action = keyof typeof MESSAGE_BYTES;

/** The CEL of one policy. It has one validation for all its rules, because the API server reports only the first that fails. */
export interface Program {
  readonly variables: readonly Variable[];
  readonly expression: string;
  readonly messageExpression: string;
  readonly oldestKubernetes: string;
}

function depthOf({ form, name, args }: Cel): number {
  if (form === "variable") return 0;
  return Math.max(0, ...args.map(depthOf)) + (name === "+" ? args.length : 1);
}

function compile(
  enforced: EnforcedValidator,
  rules: readonly EnforcedRule[],
  action: Action,
  route: PolicyRoute,
): Program & { readonly depth: number } {
  const names = new Variables();
  for (const name of ["violations", "violationSizes", "listedViolations"])
    names.declare(name, node("literal", ""));
  const input = policyInput(route, sharing(names));
  const perRule = rules.map((rule) => {
    try {
      const overrides = new CelOverrides(rule, action, enforced, input, sharing(names));
      const context = policyContext(names, input, overrides.params);
      return ruleExpression({ ...rule, ...input, mode: action, overrides }, context);
    } catch (error) {
      throw new InputError(`the CEL form of ${enforced.kind.kind}/${rule.id} failed: ${messageOf(error)}`);
    }
  });
  const declared = perRule.map((definition, at) =>
    names.declare(`rule_${rules[at]?.id.replaceAll("-", "_")}`, definition),
  );
  const violations = node("variable", "violations", [choose(input.isJudged, concat(declared), list())]);
  const [all, sizes, listed] = [violations.text, "variables.violationSizes", "variables.listedViolations"];
  const fits = `${sizes}.transformList(j, length, j <= i, length).sum() <= ${MESSAGE_BYTES[action]}`;
  const more = `size(${listed}) < size(${all})\n  ? "; and " + string(size(${all}) - size(${listed})) + " more"\n  : ""`;
  return {
    variables: [
      ...variablesOf(violations),
      {
        name: "violationSizes",
        expression: `${all}.transformList(i, line, i < ${MAX_LISTED}, size(bytes(line)) + 2)`,
      },
      { name: "listedViolations", expression: `${sizes}.transformList(i, _,\n  ${fits},\n  ${all}[i]\n)` },
    ],
    expression: `size(${all}) == 0`,
    messageExpression: `${listed}.join("; ") + (\n  ${more}\n)`,
    oldestKubernetes: oldestKubernetes(declared),
    depth: Math.max(...perRule.map(depthOf)),
  };
}

function isTooLarge({ variables, depth }: ReturnType<typeof compile>): boolean {
  // Go writes `&`, `<` and `>` as six bytes each.
  const bytes = Buffer.byteLength(JSON.stringify(variables).replace(/[&<>]/g, "\\u0000"));
  return (
    bytes > MAX_VARIABLE_BYTES ||
    depth > MAX_DEPTH ||
    variables.some(({ expression }) => expression.length > MAX_EXPRESSION_LENGTH)
  );
}

/** One program for the rules, or several where one could not be applied. Throws if one rule alone is too large. */
export function programsOf(
  enforced: EnforcedValidator,
  rules: readonly EnforcedRule[],
  action: Action,
  route: PolicyRoute,
): Program[] {
  const { kind } = enforced.kind;
  const program = rules.length > MAX_RULES ? undefined : compile(enforced, rules, action, route);
  if (program !== undefined && !isTooLarge(program)) return [program];
  if (rules.length === 1)
    throw new InputError(
      `the CEL form of ${kind}/${rules[0]?.id} is too large for a policy: split it into several rules, or leave it out with --mode ${kind}/${rules[0]?.id}=off`,
    );
  const half = Math.ceil(rules.length / 2);
  return [rules.slice(0, half), rules.slice(half)].flatMap((some) =>
    programsOf(enforced, some, action, route),
  );
}
