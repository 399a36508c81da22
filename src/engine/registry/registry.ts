import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import type { GroupVersionKind } from "../../k8s/identity.js";
import { isCore, type KindName, type KindScope, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { includesNamespace, scopeOf } from "../../k8s/scope/scope.js";
import { idOf } from "../../rules/passes/identity.js";
import { type Exception, isException } from "../../rules/validator/exception.js";
import { isValidator, kindsOf, type Validator } from "../../rules/validator/validator.js";
import type { BoundLookup } from "../lookups/bound-lookup.js";
import { type EnforcedValidator, enforce } from "./enforced.js";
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

interface Member {
  readonly validator: Validator;
  readonly kind: KindName;
}

function agreed<T>(members: readonly Member[], what: string, pick: (kind: KindName) => T): T {
  const [value, other] = new Set(members.map(({ kind }) => pick(kind)).filter((one) => one !== undefined));
  if (other !== undefined) {
    const name = qualifiedKind((members[0] as Member).kind);
    throw new InputError(`the validators of ${name} disagree on its ${what}: ${value} and ${other}`);
  }
  return value as T;
}

function refuseDuplicateIds(members: readonly Member[]): void {
  const seen = new Set<string>();
  for (const { validator, kind } of members) {
    for (const id of validator.rules.keys()) {
      if (seen.has(id)) throw new InputError(`${qualifiedKind(kind)} has two rules with the id "${id}"`);
      seen.add(id);
    }
  }
}

function isFrom({ rule }: Exception, kind: KindName, id: string): boolean {
  const slash = rule.lastIndexOf("/");
  return rule.slice(slash + 1) === id && (slash < 0 || isNamed(kind, rule.slice(0, slash)));
}

function combine(members: readonly Member[], modes: Modes, exceptions: readonly Exception[]): Kind {
  refuseDuplicateIds(members);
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
  return {
    group: first.group,
    kind: first.kind,
    resource: agreed(members, "resource", ({ resource }) => resource),
    scope,
    versions: [...new Set(members.flatMap(({ kind }) => kind.versions))],
    mode: strongest(validators.map(({ mode }) => mode)),
    failurePolicy: validators.some(({ failurePolicy }) => failurePolicy === "Fail") ? "Fail" : "Ignore",
    validators,
    lookups: validators.flatMap(({ lookups }) => [...lookups.values()]),
    runsUserCode: validators.some(({ rules }) => rules.some(({ userCode }) => userCode)),
  };
}

/** Equal for two copies of one named or built-in validator. Any other validator equals only itself. */
function contentOf(validator: Validator): unknown {
  const { name, isBuiltIn, rules } = validator;
  if (isBuiltIn) return `${qualifiedKind(validator)} ${[...rules.keys()]}`;
  if (name === undefined) return validator;
  return JSON.stringify([
    name,
    kindsOf(validator).map((kind) => [qualifiedKind(kind), scopeOf(kind, validator).id]),
    [...rules].map(([id, { checks }]) => [id, checks.map(({ expressions }) => expressions.map(idOf))]),
  ]);
}

/** A pack or a built-in validator may arrive twice, also from two copies of the package. */
function distinct(validators: readonly Validator[]): Validator[] {
  const contents = validators.map(contentOf);
  const kept = validators.filter((_, at) => contents.indexOf(contents[at]) === at);
  const twice = kept.find(
    (one) => one.name !== undefined && kept.some((other) => other !== one && other.name === one.name),
  );
  if (twice) throw new InputError(`two validators have the name ${twice.name}`);
  return kept;
}

/** The one list of kinds and rules, which every command reads. */
export class Registry {
  readonly kinds: readonly Kind[];

  constructor(loaded: readonly (Validator | Exception)[], modeSettings: readonly string[] = []) {
    const members = distinct(loaded.filter(isValidator)).flatMap((validator) =>
      kindsOf(validator).map((kind) => ({ validator, kind })),
    );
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
  }

  find({ group, version, kind }: GroupVersionKind): Kind | undefined {
    return this.kinds.find(
      (one) => one.kind === kind && one.group === group && one.versions.includes(version),
    );
  }

  /** For a subresource, whose request may be of another kind, such as a Scale. */
  findResource({
    group,
    version,
    resource,
  }: Omit<GroupVersionKind, "kind"> & { readonly resource: string }): Kind | undefined {
    return this.kinds.find(
      (one) => one.resource === resource && one.group === group && one.versions.includes(version),
    );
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
  return kind.validators.filter(({ scope }) => scope.versions.includes(version));
}
