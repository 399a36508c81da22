// Blocks about the value of a field that is set.

import { DNS_LABEL, DNS_SUBDOMAIN } from "../../base/formats/dns-name.js";
import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { expressionOf, expressionsOf, listOf, operandOf, refuseMore } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { eq } from "../operators/comparison.js";
import { not, or } from "../operators/logic.js";
import { isAmong } from "../operators/membership.js";
import { IS_CIDR } from "../operators/network.js";
import { ifSet, isSet } from "../operators/presence.js";
import { fixedValue } from "../operators/strict.js";
import { IS_DNS_LABEL, IS_DNS_SUBDOMAIN } from "../operators/text.js";
import { wordsOf } from "../passes/to-words.js";
import { ANY_SCALAR, type Scalar, TEXT } from "../schema/shape.js";
import { apply, constant, demand } from "../tree/build.js";
import type { Expression } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { mention, pathOf } from "./wording.js";

function ifSetHolds(field: Expression, test: (value: Expression) => Expression): Expression {
  return or(not(isSet(field)), test(ifSet(field)));
}

function hasFormat(
  usedBy: string,
  given: readonly unknown[],
  test: CallOperator,
  name: string,
  advice: string,
): Rule {
  return deferErrors(() => {
    const fields = expressionsOf(given, usedBy).map((field) => demand(field, TEXT, usedBy));
    const detail = `must be ${name}${advice}`;
    const checks = fields.map((field) =>
      expressionCheck({
        holds: ifSetHolds(field, (set) => apply(test, set)),
        reason: "FieldValueInvalid",
        detail,
      }),
    );
    return ruleOf(`${mention(fields)} must be ${name}.`, checks);
  });
}

/** Each field, if it is set, is what Kubernetes' `isCIDR` accepts. */
export function cidr(...fields: readonly Selected<string>[]): Rule {
  return hasFormat(
    "cidr()",
    fields,
    IS_CIDR,
    "a CIDR",
    ", such as 10.0.0.0/8 or 2001:db8::/32, with no leading zeros",
  );
}

/** Each field, if it is set, is a valid name for most Kubernetes objects. */
export function dnsSubdomain(...fields: readonly Selected<string>[]): Rule {
  const advice = `: at most ${DNS_SUBDOMAIN.maxLength} of a-z, 0-9, '-' and '.', each part starting and ending with a letter or digit`;
  return hasFormat("dnsSubdomain()", fields, IS_DNS_SUBDOMAIN, "a DNS-1123 subdomain", advice);
}

/** Each field, if it is set, is a valid name for a namespace or a container. */
export function dnsLabel(...fields: readonly Selected<string>[]): Rule {
  const advice = `: at most ${DNS_LABEL.maxLength} of a-z, 0-9 and '-', starting and ending with a letter or digit`;
  return hasFormat("dnsLabel()", fields, IS_DNS_LABEL, "a DNS-1123 label", advice);
}

/** The field, if it is set, has one of the values. */
export function oneOf<T extends Scalar>(
  field: Selected<T>,
  allowed: readonly NoInfer<T>[],
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    const value = demand(expressionOf(field, "oneOf()"), ANY_SCALAR, "oneOf()");
    const choices = listOf(allowed, "oneOf()").map((one) => operandOf(one, "oneOf()"));
    refuseMore(surplus, "oneOf()");
    const values = choices.map((one) => fixedValue(one, "oneOf()") as Scalar);
    const check = expressionCheck({
      holds: ifSetHolds(value, (set) => isAmong(set, choices, `oneOf(${wordsOf(value)})`)),
      reason: "FieldValueNotSupported",
      detail: `supported values: ${values.map((one) => showValue(one)).join(", ")}`,
      allowed: value.kind === "field" && value.root.owner === "object" ? { field: value, values } : undefined,
    });
    const shown = values.map((one) => `\`${one}\``);
    return ruleOf(`${mention([value])}, if set, must be ${listed(shown, "or")}.`, [check]);
  });
}

/** `field` may be set only while `other` has the value `expected`. If `other` is not set, it counts as `""`, `0` or `false`. */
export function onlyWhen<T extends Scalar>(
  field: Selected,
  other: Selected<T>,
  expected: NoInfer<T>,
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    const guarded = expressionOf(field, "onlyWhen()");
    const deciding = demand(expressionOf(other, "onlyWhen()"), ANY_SCALAR, "onlyWhen()");
    const wanted = demand(
      constant(fixedValue(operandOf(expected, "onlyWhen()"), "onlyWhen()") as Scalar),
      deciding.type,
      `onlyWhen(${wordsOf(deciding)})`,
    );
    refuseMore(surplus, "onlyWhen()");
    const isExpected = eq(ifSet(deciding), wanted);
    const check = expressionCheck({
      holds: or(not(isSet(guarded)), isExpected, ...(expected ? [] : [not(isSet(deciding))])),
      field: guarded,
      reason: "FieldValueForbidden",
      detail: `may be set only when ${pathOf(deciding)} is ${showValue(expected)}`,
    });
    return ruleOf(`${mention([guarded])} may be set only when ${mention([deciding])} is \`${expected}\`.`, [
      check,
    ]);
  });
}
