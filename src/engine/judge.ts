import type { Reason } from "../field/error.js";
import { identityOf } from "../formats/identity.js";
import type { JsonObject } from "../formats/json.js";
import type { User } from "../rules/rule.js";
import type { Validator } from "../validator/define.js";
import { evaluate, type Finding } from "./evaluate.js";
import { findingMessage } from "./messages.js";
import { type Kind, Registry } from "./registry.js";

export interface Violation {
  readonly rule: string;
  readonly field: string;
  readonly reason: Reason;
  readonly message: string;
}

export interface Verdict {
  readonly allowed: boolean;
  readonly errors: readonly Violation[];
  /** From warning rules, and for violations that ratcheting forgave. */
  readonly warnings: readonly Violation[];
}

export interface TestWrite {
  readonly object: object;
  /** Makes the write an update. */
  readonly old?: object | undefined;
  /** Requester rules run only with a user. */
  readonly user?: User | undefined;
}

function violationOf(finding: Finding): Violation {
  const { rule, error } = finding;
  return { rule, field: `${error.path}`, reason: error.reason, message: findingMessage(finding) };
}

/** For tests: judges a write as the webhook would. What a rule throws is thrown on. */
export function judge(validator: Validator, { object, old, user }: TestWrite): Verdict {
  const { kind } = identityOf(object);
  if (kind !== "" && kind !== validator.kind)
    throw new Error(`the validator of ${validator.kind} was given a ${kind}`);

  const findings: Finding[] = [];
  const write = { object: object as JsonObject, old: old as JsonObject | undefined, user };
  const [enforced] = new Registry([validator]).kinds;
  evaluate(enforced as Kind, validator.versions[0] as string, write, (finding) => findings.push(finding));
  const crash = findings.find(({ outcome }) => outcome === "error");
  if (crash !== undefined) throw crash.thrown;

  const errors = findings.filter(({ denies }) => denies).map(violationOf);
  const warnings = findings.filter(({ denies }) => !denies).map(violationOf);
  return { allowed: errors.length === 0, errors, warnings };
}
