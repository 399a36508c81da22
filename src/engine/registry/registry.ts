import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import type { GroupVersionKind } from "../../k8s/identity.js";
import { isEveryKind, isKindLeftOut } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName, type KindScope, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { includesNamespace, includesVersion } from "../../k8s/scope/scope.js";
import type { Definition } from "../../rules/validator/definition.js";
import { type Exception, isException } from "../../rules/validator/exception.js";
import type { BoundLookup } from "../lookups/bound-lookup.js";
import { type EnforcedValidator, enforce } from "./enforced.js";
import { type Member, membersOf } from "./members.js";
import { isNamed, type Mode, Modes, strongest } from "./modes.js";

/** All the validators of one kind, under the modes in force. */
export interface Kind extends KindName {
  /** The strongest mode of any of its rules. */
  readonly mode: Mode;
  /** `Fail` if any of its validators fails closed. */
  readonly failurePolicy: "Fail" | "Ignore";
  readonly validators: readonly EnforcedValidator[];
  readonly lookups: readonly BoundLookup[];
  readonly runsUserCode: boolean;
}

function agreed<T>(members: readonly Member[], what: string, pick: (kind: KindName) => T): T {
  const [value, other] = new Set(members.map(({ kind }) => pick(kind)).filter((one) => one !== undefined));
  if (other !== undefined) {
    const name = qualifiedKind((members[0] as Member).kind);
    throw new InputError(`the validators of ${name} disagree on its ${what}: ${value} and ${other}`);
  }
  return value as T;
}

function refuseDuplicateIds(kind: Kind): void {
  const ids = kind.validators.flatMap(({ rules }) => rules.map(({ id }) => id));
  const twice = ids.find((id, at) => ids.indexOf(id) !== at);
  if (twice)
    throw new InputError(
      `${isEveryKind(kind) ? "every kind" : qualifiedKind(kind)} has two rules with the id "${twice}"`,
    );
}

function kindOf(
  { group, kind, resource, scope, versions }: KindName,
  validators: readonly EnforcedValidator[],
): Kind {
  return {
    group,
    kind,
    resource,
    scope,
    versions,
    mode: strongest(validators.map(({ mode }) => mode)),
    failurePolicy: validators.some(({ failurePolicy }) => failurePolicy === "Fail") ? "Fail" : "Ignore",
    validators,
    lookups: validators.flatMap(({ lookups }) => [...lookups.values()]),
    runsUserCode: validators.some(({ rules }) => rules.some(({ userCode }) => userCode)),
  };
}

function isFrom({ rule }: Exception, kind: KindName, id: string): boolean {
  const slash = rule.lastIndexOf("/");
  return rule.slice(slash + 1) === id && (slash < 0 || isNamed(kind, rule.slice(0, slash)));
}

function combine(members: readonly Member[], modes: Modes, exceptions: readonly Exception[]): Kind {
  const first = (members[0] as Member).kind;
  const builtIn = members.find(({ validator }) => validator.isBuiltIn)?.validator;
  const validators = members.map(({ validator, kind }) =>
    enforce(validator, kind, {
      modes,
      inherited: builtIn ?? {},
      exceptionsFrom: (named, id) => exceptions.filter((one) => isFrom(one, named, id)),
    }),
  );
  const scope: KindScope | undefined = agreed(members, "scope", (kind) => kind.scope) ?? knownScope(first);
  const resource = agreed(members, "resource", (kind) => kind.resource);
  const versions = [...new Set(members.flatMap(({ kind }) => kind.versions))];
  return kindOf({ ...first, resource, scope, versions }, validators);
}

/** The one list of kinds and rules, which every command reads. */
export class Registry {
  readonly kinds: readonly Kind[];
  /** Among `kinds`, the one that stands for every kind. */
  readonly everyKind: Kind | undefined;

  constructor(loaded: readonly Definition[], modeSettings: readonly string[] = []) {
    const members = membersOf(loaded);
    const exceptions = [...new Set(loaded.filter(isException))];
    const idle = exceptions.find(
      (one) =>
        !members.some(({ validator, kind }) =>
          [...validator.rules.keys()].some((id) => isFrom(one, kind, id)),
        ),
    );
    if (idle)
      throw new InputError(`there is an exception from the rule ${quote(idle.rule)}, which no validator has`);
    const modes = new Modes(
      modeSettings,
      members.map(({ validator, kind }) => ({ ...kind, ids: [...validator.rules.keys()] })),
    );
    this.kinds = [...new Set(members.map(({ kind }) => qualifiedKind(kind)))].map((name) =>
      combine(
        members.filter(({ kind }) => qualifiedKind(kind) === name),
        modes,
        exceptions,
      ),
    );
    this.everyKind = this.kinds.find(isEveryKind);
    for (const kind of this.kinds) refuseDuplicateIds(this.withEveryKind(kind));
  }

  /** The kind, with the validators of every kind among its own. */
  withEveryKind(own: Kind): Kind {
    const every = this.everyKind;
    return every === undefined || every === own || isKindLeftOut(own)
      ? own
      : kindOf(own, [...own.validators, ...every.validators]);
  }

  find({ group, version, kind }: GroupVersionKind): Kind | undefined {
    const own = this.kinds.find(
      (one) => one.kind === kind && one.group === group && one.versions.includes(version),
    );
    if (own || this.everyKind === undefined) return own && this.withEveryKind(own);
    const name = { group, versions: [version], kind, resource: "", scope: knownScope({ group, kind }) };
    return isKindLeftOut(name) ? undefined : kindOf(name, this.everyKind.validators);
  }

  /** For a subresource, whose request may be of another kind, such as a Scale. */
  findResource({
    group,
    version,
    resource,
  }: Omit<GroupVersionKind, "kind"> & { readonly resource: string }): Kind | undefined {
    const own = this.kinds.find(
      (one) => one.resource === resource && one.group === group && one.versions.includes(version),
    );
    return own && this.withEveryKind(own);
  }

  get lookups(): BoundLookup[] {
    return this.kinds.flatMap(({ lookups }) => lookups);
  }

  /** The kinds that the cluster's own components could not write while the webhook is down. */
  get blockingKubeSystem(): Kind[] {
    const isExposed = (kind: Kind): boolean => knownScope(kind) === "Namespaced" || isCore(kind, "Namespace");
    const blocks = ({ failurePolicy, scope, routes }: EnforcedValidator): boolean =>
      failurePolicy === "Fail" &&
      routes.some(({ operations }) => !operations.includes("CONNECT")) &&
      includesNamespace(scope, "kube-system") &&
      !scope.namespaceLabels.some(({ operator }) => operator === "In" || operator === "Exists");
    return this.kinds.filter((kind) => isExposed(kind) && kind.validators.some(blocks));
  }
}

export function validatorsFor(kind: Kind, version: string): EnforcedValidator[] {
  return kind.validators.filter(({ scope }) => includesVersion(scope, version));
}

/** Whether only validators of every kind judge it. Any client can make up such kinds, so they share one name in metrics and queues. */
export function isUnnamed({ validators }: Kind): boolean {
  return validators.every(({ scope }) => scope.everyKind !== undefined);
}
