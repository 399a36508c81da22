// Which validator judges which kind.

import { distinctBy } from "../../base/distinct.js";
import { InputError } from "../../base/text/input-error.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { scopeOf } from "../../k8s/scope/scope.js";
import { idOf } from "../../rules/passes/identity.js";
import type { Definition } from "../../rules/validator/definition.js";
import { isValidator, kindsOf, type Validator } from "../../rules/validator/validator.js";
import { isWorkloadKind } from "../../rules/validator/workload-kind.js";
import { WORKLOADS, type Workload } from "../../rules/workloads/kinds.js";

export interface Member {
  readonly validator: Validator;
  readonly kind: KindName;
  /** For a kind that holds a Pod, whether or not the validator is one of workloads. */
  readonly wayToPod?: readonly string[] | undefined;
}

/** Equal for two copies of one named or built-in validator. Any other validator equals only itself. */
function contentOf(validator: Validator): unknown {
  const { name, isBuiltIn, rules, params } = validator;
  if (isBuiltIn) return `${qualifiedKind(validator)} ${[...rules.keys()]}`;
  if (name === undefined) return validator;
  return JSON.stringify([
    name,
    params.defaults,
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

function customWorkloads(loaded: readonly Definition[], validators: readonly Validator[]): Workload[] {
  const all = distinctBy(loaded.filter(isWorkloadKind), (one) =>
    JSON.stringify([qualifiedKind(one), one.resource, one.scope, one.versions.toSorted(), one.wayToPod]),
  );
  const names = all.map(qualifiedKind);
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new InputError(`the workload kind ${twice} is declared twice, in different ways`);
  if (names.length > 0 && !validators.some(({ isWorkload }) => isWorkload))
    throw new InputError(
      `${names[0]} is declared a workload kind, but no validator of workloads is loaded to judge it`,
    );
  return all;
}

export function membersOf(loaded: readonly Definition[]): Member[] {
  const validators = distinct(loaded.filter(isValidator));
  const workloads = [...WORKLOADS, ...customWorkloads(loaded, validators)];
  return validators.flatMap((validator) =>
    (validator.isWorkload ? workloads : kindsOf(validator)).map((kind) => ({
      validator,
      kind,
      wayToPod: workloads.find((one) => qualifiedKind(one) === qualifiedKind(kind))?.wayToPod,
    })),
  );
}
