import { z } from "zod";
import type { FieldError } from "../../k8s/field/error.js";
import { rule } from "../../rules/blocks/functions.js";
import type { Frame } from "../../rules/js/frame.js";
import { OBJECT_SLOT } from "../../rules/tree/fields.js";
import { defineValidator } from "../../rules/validator/define.js";
import type { Validator } from "../../rules/validator/validator.js";
import type { Member } from "../registry/members.js";
import { readOverride } from "./override.js";
import { RULE_OVERRIDE } from "./rule-override.js";

const ID = "rule-override";

/** The validator that refuses a bad RuleOverride. It fails open and judges no delete, so a broken server never holds one in place. */
export function overrideGuard(members: readonly Member[]): Validator {
  const description = "An override names rules that are loaded, and its parameters fit their schemas.";
  const validator = defineValidator({
    ...RULE_OVERRIDE,
    failurePolicy: "Ignore",
    schema: z.object({ spec: z.unknown() }),
    rules: ({ spec }) => ({ [ID]: rule({ description, reads: { spec }, check: () => undefined }) }),
  });

  // A rule sees only the fields that its schema names, and this one must find those that nobody has named.
  function find({ values }: Frame): readonly FieldError[] | undefined {
    const reading = readOverride(values[OBJECT_SLOT], members);
    return "errors" in reading ? reading.errors : undefined;
  }
  const rules = [...validator.rules].map(
    ([id, one]) => [id, { ...one, checks: one.checks.map((check) => ({ ...check, find })) }] as const,
  );
  return { ...validator, isBuiltIn: true, rules: new Map(rules) };
}
