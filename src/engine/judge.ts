import type { Reason } from "../field/error.js";
import { identityOf } from "../formats/identity.js";
import type { JsonObject } from "../formats/json.js";
import type { User } from "../rules/rule.js";
import { ALL_CONNECTIONS } from "../scope/kubernetes-kinds.js";
import { listed } from "../text/words.js";
import type { Exception } from "../validator/exception.js";
import type { Validator } from "../validator/validator.js";
import { evaluate, type Finding } from "./evaluate.js";
import { findingMessage } from "./messages.js";
import { type Kind, Registry } from "./registry.js";
import type { Write } from "./write.js";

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

const REQUESTS = ["delete", "eviction", ...ALL_CONNECTIONS] as const;

export interface TestWrite {
  readonly object: object;
  /** Makes the write an update. */
  readonly old?: object | undefined;
  /** Requester rules run only with a user. */
  readonly user?: User | undefined;
  /** Makes it a request to delete `object`, to evict it or to connect to it. */
  readonly request?: (typeof REQUESTS)[number] | undefined;
}

function violationOf(finding: Finding): Violation {
  const { rule, error } = finding;
  return { rule, field: `${error.path}`, reason: error.reason, message: findingMessage(finding) };
}

function kindToJudge({ kinds }: Registry, object: object): Kind {
  const { kind: name } = identityOf(object);
  const found = name === "" && kinds.length === 1 ? kinds[0] : kinds.find(({ kind }) => kind === name);
  if (found !== undefined) return found;
  const known = listed(
    kinds.map(({ kind }) => kind),
    "and",
  );
  throw new Error(
    `the validator of ${known} was given ${name === "" ? "an object with no kind" : `a ${name}`}`,
  );
}

function routeOf({ request }: TestWrite): Pick<Write, "operation" | "subresource"> {
  if (request === undefined) return {};
  if (!REQUESTS.includes(request))
    throw new Error(`request must be ${listed(REQUESTS, "or")}, not ${JSON.stringify(request)}`);
  return request === "delete"
    ? { operation: "DELETE" }
    : { operation: request === "eviction" ? "CREATE" : "CONNECT", subresource: request };
}

/** For tests: judges a write as the webhook would, by one validator or by several with their exceptions. What a rule throws is thrown on. */
export function judge(validators: Validator | readonly (Validator | Exception)[], given: TestWrite): Verdict {
  const { object, old, user } = given;
  const kind = kindToJudge(new Registry([validators].flat()), object);
  const version =
    kind.versions.find((one) => one === identityOf(object).version) ?? (kind.versions[0] as string);

  const findings: Finding[] = [];
  const write = { object: object as JsonObject, old: old as JsonObject | undefined, user, ...routeOf(given) };
  evaluate(kind, version, write, (finding) => findings.push(finding));
  const crash = findings.find(({ outcome }) => outcome === "error");
  if (crash !== undefined) throw crash.thrown;

  const errors = findings.filter(({ denies }) => denies).map(violationOf);
  const warnings = findings.filter(({ denies }) => !denies).map(violationOf);
  return { allowed: errors.length === 0, errors, warnings };
}
