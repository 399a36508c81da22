import type { JsonObject } from "../base/json/values.js";
import { showValue } from "../base/text/printing.js";
import { listed } from "../base/text/words.js";
import type { Reason } from "../k8s/field/error.js";
import { identityOf } from "../k8s/identity.js";
import { ALL_CONNECTIONS } from "../k8s/scope/kubernetes-kinds.js";
import type { User } from "../rules/checks/rule.js";
import { Budget } from "../rules/js/budget.js";
import { refuseUnknownOptions } from "../rules/language/arguments.js";
import type { Definition } from "../rules/validator/definition.js";
import type { Validator } from "../rules/validator/validator.js";
import { evaluate } from "./evaluate.js";
import { type Finding, findingMessage } from "./finding.js";
import { judgingsOf } from "./judging.js";
import { Cache } from "./lookups/cache.js";
import { planCaches } from "./lookups/cache-plan.js";
import { FixedCaches } from "./lookups/caches.js";
import { lookupsOutsideAdmission, withNamespaceLabels } from "./lookups/outside-admission.js";
import { uncheckedRules } from "./lookups/unchecked.js";
import { type Kind, Registry } from "./registry/registry.js";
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
  /** What an override lets through with `Audit`. It is left out if there is none. */
  readonly audited?: readonly Violation[];
  /** The ids of the rules that needed other objects which were not given. It is left out if there are none. */
  readonly unchecked?: readonly string[];
}

const REQUESTS = ["delete", "eviction", ...ALL_CONNECTIONS] as const;

export interface TestWrite {
  readonly object: object;
  /** Makes the write an update. */
  readonly old?: object | undefined;
  /** Requester rules run only with a user. */
  readonly user?: User | undefined;
  /** All the other objects that there are, each with its `apiVersion` and `kind`. Rules that read them run only with this. */
  readonly objects?: readonly object[] | undefined;
  /** RuleOverride objects, which also give parameters their values. */
  readonly overrides?: readonly object[] | undefined;
  /** Makes it a request to delete `object`, to evict it or to connect to it. */
  readonly request?: (typeof REQUESTS)[number] | undefined;
  /** What rules read as `request.command` and `request.container`. */
  readonly command?: readonly string[] | undefined;
  readonly container?: string | undefined;
}

function violationOf(finding: Finding): Violation {
  const { rule, error } = finding;
  return { rule, field: `${error.path}`, reason: error.reason, message: findingMessage(finding) };
}

function kindToJudge(registry: Registry, object: object): Kind {
  const [{ kinds, everyKind }, identity] = [registry, identityOf(object)];
  const { kind: name } = identity;
  const ofName = name === "" && kinds.length === 1 ? kinds : kinds.filter(({ kind }) => kind === name);
  const own =
    ofName.find(({ group }) => group === identity.group) ?? (everyKind && name ? undefined : ofName[0]);
  if (own !== undefined) return registry.withEveryKind(own);
  if (everyKind) return registry.find(identity) ?? { ...everyKind, validators: [] };
  const known = listed(
    kinds.map(({ kind }) => kind),
    "and",
  );
  throw new Error(
    `the validator of ${known} was given ${name === "" ? "an object with no kind" : `a ${name}`}`,
  );
}

function routeOf({
  request,
  command,
  container,
}: TestWrite): Pick<Write, "operation" | "subresource" | "connection"> {
  if (request === undefined) return {};
  if (!REQUESTS.includes(request))
    throw new Error(`request must be ${listed(REQUESTS, "or")}, not ${JSON.stringify(request)}`);
  return request === "delete"
    ? { operation: "DELETE" }
    : {
        operation: request === "eviction" ? "CREATE" : "CONNECT",
        subresource: request,
        connection: { command, container },
      };
}

function cachesOf(registry: Registry, objects: readonly object[]): FixedCaches {
  const plans = planCaches(lookupsOutsideAdmission(registry));
  const caches = new FixedCaches(plans);
  for (const plan of plans) caches.complete(new Cache(plan));
  for (const object of objects) {
    const identity = identityOf(object);
    if (!(identity.version && identity.kind && identity.name))
      throw new Error(`each of objects needs an apiVersion, a kind and a name, unlike ${showValue(object)}`);
    if (!caches.add(object as JsonObject, { ...identity, namespace: identity.namespace || "default" }))
      throw new Error(`no rule reads a ${identity.kind} in the version ${identity.version}`);
  }
  return caches;
}

/** For tests: judges a write as the webhook would, by one validator or by several with their exceptions. What a rule throws is thrown on. */
export function judge(
  validators: Validator | readonly (Definition | readonly Definition[])[],
  given: TestWrite,
): Verdict {
  refuseUnknownOptions(given, "judge()", [
    "object",
    "old",
    "user",
    "objects",
    "overrides",
    "request",
    "command",
    "container",
  ]);
  const { object, old, user, objects, overrides, request } = given;
  const registry = new Registry([validators].flat(2), [], { overrides });
  const kind = kindToJudge(registry, object);
  const version =
    kind.versions.find((one) => one === identityOf(object).version) ?? (kind.versions[0] as string);

  const [identity, caches] = [identityOf(object), objects && cachesOf(registry, objects)];
  const namespace = identity.namespace || "default";
  // A request that writes nothing is about an object that is stored.
  if (request) caches?.add(object as JsonObject, { ...identity, ...kind, version, namespace });

  const findings: Finding[] = [];
  const write = withNamespaceLabels({
    kind,
    version,
    object: object as JsonObject,
    old: old as JsonObject | undefined,
    user,
    writtenAs: identity.version === "" ? undefined : identity,
    ...routeOf(given),
    ...(caches && { caches }),
    ...((caches || registry.everyKind) && kind.scope !== "Cluster" && { namespace }),
  });
  evaluate(write, Budget.unlimited(), (finding) => findings.push(finding));
  const failure = findings.find(({ outcome }) => outcome === "error");
  if (failure !== undefined) throw failure.thrown;

  const errors = findings.filter(({ denies }) => denies).map(violationOf);
  const warnings = findings.filter(({ denies, isSilent }) => !denies && !isSilent).map(violationOf);
  const audited = findings.filter(({ outcome }) => outcome === "audited").map(violationOf);
  const unchecked = judgingsOf(write).flatMap((judging) =>
    Array.from(uncheckedRules(judging, write), ([id]) => id),
  );
  return {
    allowed: errors.length === 0,
    errors,
    warnings,
    ...(audited.length > 0 && { audited }),
    ...(unchecked.length > 0 && { unchecked: [...new Set(unchecked)] }),
  };
}
