import { groupedBy } from "../../base/distinct.js";
import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { type GroupVersionKind, identityOf } from "../../k8s/identity.js";
import { isEveryKind, isKindLeftOut } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName, type KindScope, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { includesNamespace, includesVersion } from "../../k8s/scope/scope.js";
import type { Definition } from "../../rules/validator/definition.js";
import { isException } from "../../rules/validator/exception.js";
import type { BoundLookup } from "../lookups/bound-lookup.js";
import { NAMESPACES } from "../lookups/own-namespace.js";
import { overrideGuard } from "../overrides/guard.js";
import { errorsText, overrideIn, overrideOf, type Reading, readOverride } from "../overrides/override.js";
import { Overrides } from "../overrides/overrides.js";
import { RULE_OVERRIDE } from "../overrides/rule-override.js";
import { type EnforcedValidator, enforce, type Settings } from "./enforced.js";
import { type Member, membersOf } from "./members.js";
import { type Mode, Modes, strongest } from "./modes.js";

/** All the validators of one kind, under the modes in force. */
export interface Kind extends KindName {
  /** The strictest mode that any of its rules can have. */
  readonly ceiling: Mode;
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
    ceiling: strongest(validators.map(({ ceiling }) => ceiling)),
    failurePolicy: validators.some(({ failurePolicy }) => failurePolicy === "Fail") ? "Fail" : "Ignore",
    validators,
    lookups: validators.flatMap(({ lookups }) => [...lookups.values()]),
    runsUserCode: validators.some(({ rules }) => rules.some(({ userCode }) => userCode)),
  };
}

function combine(members: readonly Member[], settings: Omit<Settings, "inherited">): Kind {
  const first = (members[0] as Member).kind;
  const inherited = members.find(({ validator }) => validator.isBuiltIn)?.validator ?? {};
  const validators = members.map((member) => enforce(member, { ...settings, inherited }));
  const scope: KindScope | undefined = agreed(members, "scope", (kind) => kind.scope) ?? knownScope(first);
  const resource = agreed(members, "resource", (kind) => kind.resource);
  const versions = [...new Set(members.flatMap(({ kind }) => kind.versions))];
  return kindOf({ ...first, resource, scope, versions }, validators);
}

export interface OverrideOptions {
  /** RuleOverride objects. */
  readonly overrides?: readonly unknown[] | undefined;
  /** More will come from a cluster, through `Overrides.follow`. */
  readonly watchesOverrides?: boolean | undefined;
}

/** Thrown with the faults of the overrides, by their position. */
export class BadOverrides extends InputError {
  readonly readings: readonly Reading[];

  constructor(objects: readonly unknown[], readings: readonly Reading[]) {
    const texts = readings.flatMap((one, at) =>
      "errors" in one ? `the override ${quote(identityOf(objects[at]).name)}: ${errorsText(one.errors)}` : [],
    );
    super(texts.join("; "));
    this.readings = readings;
  }
}

function guardKind(members: readonly Member[]): Kind {
  const settings = { modes: new Modes([], []), overrides: new Overrides([]), watchesOverrides: false };
  return combine([{ validator: overrideGuard(members), kind: RULE_OVERRIDE }], settings);
}

/** The one list of kinds and rules, which every command reads. */
export class Registry {
  readonly kinds: readonly Kind[];
  /** Among `kinds`, the one that stands for every kind. */
  readonly everyKind: Kind | undefined;
  readonly overrides: Overrides;
  /** The RuleOverrides that it was given. */
  readonly overrideObjects: readonly unknown[];
  readonly watchesOverrides: boolean;
  /** The Namespaces, if an override may select by their labels. */
  readonly overrideLookups: readonly BoundLookup[];
  readonly #members: readonly Member[];
  readonly #arguments: ConstructorParameters<typeof Registry>;

  constructor(
    loaded: readonly Definition[],
    modeSettings: readonly string[] = [],
    options: OverrideOptions = {},
  ) {
    const { overrides: objects = [], watchesOverrides = false } = options;
    const members = membersOf(loaded);
    this.#members = members;
    this.#arguments = [loaded, modeSettings, options];
    const readings = objects.map((object) => this.readOverride(object));
    if (readings.some((one) => "errors" in one)) throw new BadOverrides(objects, readings);
    const overrides = new Overrides([
      ...[...new Set(loaded.filter(isException))].map((one) => overrideOf(one, members)),
      ...readings.flatMap(overrideIn),
    ]);
    const modes = new Modes(
      modeSettings,
      members.map(({ validator, kind }) => ({ ...kind, ids: [...validator.rules.keys()] })),
    );
    const byKind = groupedBy(members, ({ kind }) => qualifiedKind(kind));
    const kinds = Array.from(byKind.values(), (ofKind) =>
      combine(ofKind, { modes, overrides, watchesOverrides }),
    );
    this.kinds = watchesOverrides ? [...kinds, guardKind(members)] : kinds;
    this.overrides = overrides;
    this.overrideObjects = objects;
    this.watchesOverrides = watchesOverrides;
    const selects =
      watchesOverrides || overrides.current.clauses.some(({ namespaceLabels }) => namespaceLabels.length > 0);
    this.overrideLookups = selects ? [NAMESPACES] : [];
    this.everyKind = this.kinds.find(isEveryKind);
    for (const kind of this.kinds) refuseDuplicateIds(this.withEveryKind(kind));
  }

  readOverride(object: unknown): Reading {
    return readOverride(object, this.#members);
  }

  /** The same rules and modes, with these options changed. */
  with(options: OverrideOptions): Registry {
    const [loaded, modeSettings, own] = this.#arguments;
    return new Registry(loaded, modeSettings, { ...own, ...options });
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
    return [...this.kinds.flatMap(({ lookups }) => lookups), ...this.overrideLookups];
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
