// Reads a RuleOverride, or an exception, against the rules that are loaded.
import { isObject, type JsonObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { errorBody, type FieldError, fieldError } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { zodErrors } from "../../k8s/field/zod-errors.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { OWN_KINDS } from "../../k8s/scope/kubernetes-kinds.js";
import { FIELD_TYPE, paramsOf } from "../../rules/checks/rule.js";
import { type Exception, hasLabels } from "../../rules/validator/exception.js";
import type { Validator } from "../../rules/validator/validator.js";
import type { Member } from "../registry/members.js";
import { isNamed } from "../registry/modes.js";
import { type OverrideSpec, overrideSchema } from "./rule-override.js";

export interface Override extends OverrideSpec {
  /** It is `""` for an exception. */
  readonly name: string;
  readonly exception?: Exception;
  /** It is infinite for an override that never ends. */
  readonly expiresAt: number;
  /** Its parameters, as each validator's schema has parsed them. */
  readonly values: ReadonlyMap<Validator, JsonObject>;
}

/** An entry of `rules`. Each part may be `*`. */
export interface RuleName {
  readonly kind: string;
  readonly id: string;
}

export type Reading = { readonly override: Override } | { readonly errors: readonly FieldError[] };

const SPEC = Path.root.child("spec");

export function ruleNameOf(entry: string): RuleName {
  const slash = entry.indexOf("/");
  return { kind: slash < 0 ? "*" : entry.slice(0, slash), id: entry.slice(slash + 1) };
}

const judges = ({ kind }: Member, name: string): boolean => isEveryKind(kind) || isNamed(kind, name);

function ruleErrors(entry: string, path: Path, members: readonly Member[]): FieldError[] {
  const { kind, id } = ruleNameOf(entry);
  const ofKind = members.filter((member) => judges(member, kind));
  const ids = [...new Set(ofKind.flatMap(({ validator }) => [...validator.rules.keys()]))];
  if (ofKind.length === 0)
    return [fieldError.notFound(path, entry, `no validator judges the kind ${quote(kind)}`)];
  if (["*", FIELD_TYPE, ...ids].includes(id)) return [];
  return [fieldError.notFound(path, entry, `there is no such rule; use one of ${ids.sort().join(", ")}`)];
}

function kindErrors(name: string, path: Path, members: readonly Member[]): FieldError[] {
  const isKnown =
    members.some((member) => judges(member, name)) || OWN_KINDS.some((kind) => isNamed(kind, name));
  return isKnown ? [] : [fieldError.notFound(path, name, "no validator judges this kind")];
}

/** The parameters that the named rules read, by their validator. */
function paramsRead({ rules }: OverrideSpec, members: readonly Member[]): Map<Validator, Set<string>> {
  const read = new Map(members.map(({ validator }) => [validator, new Set<string>()]));
  for (const { kind, id } of rules.map(ruleNameOf)) {
    for (const { validator } of members.filter((member) => judges(member, kind))) {
      const named = [...validator.rules].filter(([own]) => id === "*" || id === own);
      for (const name of named.flatMap(([, rule]) => paramsOf(rule))) read.get(validator)?.add(name);
    }
  }
  return read;
}

function parseParams(
  spec: OverrideSpec,
  given: JsonObject,
  members: readonly Member[],
): Pick<Override, "values"> & { readonly errors: FieldError[] } {
  const [read, path] = [[...paramsRead(spec, members)], SPEC.child("params")];
  const values = new Map<Validator, JsonObject>();
  const known = [...new Set(read.flatMap(([, names]) => [...names]))];
  const errors = Object.entries(given).flatMap(([name, one]) => {
    if (!known.includes(name)) {
      const advice = known.length > 0 ? `; use ${listed(known, "or")}` : "";
      return fieldError.forbidden(
        path.child(name),
        `no rule that the override names reads this parameter${advice}`,
      );
    }
    return read.flatMap(([validator, names]) => {
      if (!names.has(name)) return [];
      const { value, errors: found } = validator.params.parse(name, one, path);
      values.set(validator, { ...values.get(validator), [name]: value });
      return found;
    });
  });
  return { values, errors };
}

export function readOverride(object: unknown, members: readonly Member[]): Reading {
  const { data, error } = overrideSchema.safeParse(object);
  if (error) return { errors: zodErrors(error, object, Path.root) };
  const [{ spec, metadata }, given] = [data, (object as typeof data).spec.params];
  const { values, errors: ofParams } = parseParams(spec, isObject(given) ? given : {}, members);
  const ofRules = spec.rules.flatMap((entry, at) =>
    ruleErrors(entry, SPEC.child("rules").index(at), members),
  );
  const errors = [
    ...(ofRules.length > 0 ? ofRules : ofParams),
    ...(spec.match?.kinds ?? []).flatMap((name, at) =>
      kindErrors(name, SPEC.child("match").child("kinds").index(at), members),
    ),
  ];
  if (spec.action === undefined && Object.keys(given ?? {}).length === 0)
    errors.push(fieldError.required(SPEC.child("action"), "give an action, params or both"));
  const expiresAt = spec.expires === undefined ? Number.POSITIVE_INFINITY : Date.parse(spec.expires);
  return errors.length > 0 ? { errors } : { override: { ...spec, name: metadata.name, expiresAt, values } };
}

export const overrideIn = (reading: Reading): Override[] => ("override" in reading ? [reading.override] : []);

export function errorsText(errors: readonly FieldError[]): string {
  return [...new Set(errors.map((error) => `${error.path}: ${errorBody(error)}`))].join("; ");
}

export function overrideOf(exception: Exception, members: readonly Member[]): Override {
  const { rule, namespace, labels, reason } = exception;
  if (ruleErrors(rule, Path.root, members).length > 0 || ["*", FIELD_TYPE].includes(ruleNameOf(rule).id))
    throw new InputError(`there is an exception from the rule ${quote(rule)}, which no validator has`);
  const match = {
    namespaces: namespace === undefined ? undefined : [namespace],
    labels: hasLabels(exception) ? labels : undefined,
  };
  return {
    name: "",
    exception,
    rules: [rule],
    match,
    action: "Skip",
    reason,
    expiresAt: Number.POSITIVE_INFINITY,
    values: new Map(),
  };
}
