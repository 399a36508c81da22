// The requests by which a field can change. They follow from what the rules read, so no author has to name them.

import { distinctBy } from "../../base/distinct.js";
import { listed } from "../../base/text/words.js";
import { jsonPathOf } from "../../k8s/field/path.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import {
  connectionsOf,
  hasScale,
  hasStatus,
  isCore,
  type KindName,
  knownScope,
} from "../../k8s/scope/kubernetes-kinds.js";
import type { Scope } from "../../k8s/scope/scope.js";
import type { Check } from "../../rules/checks/check.js";
import type { Rule } from "../../rules/checks/rule.js";
import { fieldsIn } from "../../rules/passes/analyse.js";
import { placeOf } from "../../rules/passes/place.js";
import { wordsOf } from "../../rules/passes/to-words.js";
import { isAt, isNameOrNamespace } from "../../rules/tree/fields.js";
import { asField } from "../../rules/tree/inspect.js";
import type { Validator } from "../../rules/validator/validator.js";
import { CONTAINER_LISTS } from "../../rules/workloads/view.js";

export const OPERATIONS = ["CREATE", "UPDATE", "DELETE", "CONNECT"] as const;

export type Operation = (typeof OPERATIONS)[number];

/** The names on the way to a field, with `*` for every item. */
type Steps = readonly string[];

interface WithRule {
  readonly id: string;
  readonly rule: Rule;
  readonly exceptedLabels: readonly string[];
}

export interface Route<Enforced extends WithRule> {
  /** `""` for the object itself. */
  readonly subresource: string;
  readonly operations: readonly Operation[];
  /** What the request holds: the object, the stored object that is to go, a Scale, or a name alone. */
  readonly payload: "object" | "stored" | "scale" | "name";
  readonly rules: readonly Enforced[];
  /** For a subresource such as `status`, which is written often: it is judged only when one of these fields changes. */
  readonly guarded?: readonly Steps[];
  /** For a Scale: the field that it sets. */
  readonly scaled?: Steps;
}

export interface Routing<Enforced extends WithRule> {
  readonly routes: readonly Route<Enforced>[];
  /** By rule id: the requests that can do what the rule forbids, and that it cannot judge. */
  readonly gaps: ReadonlyMap<string, readonly string[]>;
}

interface Target {
  readonly validator: Validator;
  readonly kind: KindName;
  readonly scope: Scope;
}

const METADATA: readonly Steps[] = ["labels", "annotations", "finalizers", "ownerReferences"].map((name) => [
  "metadata",
  name,
]);
const RESOURCES: readonly Steps[] = ["containers", "initContainers"].flatMap((list) =>
  ["resources", "resizePolicy"].map((name) => ["spec", list, "*", name]),
);

/** The subresources that take the whole object, each with what it can change. */
function changeableBy(kind: KindName): Record<string, readonly Steps[]> {
  // A write to `status` can also change the metadata of Kubernetes' own kinds, but not that of a custom kind.
  const metadata = knownScope(kind) === undefined && !isEveryKind(kind) ? [] : METADATA;
  return {
    ...(hasStatus(kind) && { status: [...metadata, ["status"]] }),
    ...((isCore(kind, "Namespace") || isEveryKind(kind)) && {
      finalize: [...METADATA, ["spec", "finalizers"]],
    }),
    ...(kind.group === "certificates.k8s.io" && { approval: [...metadata, ["status"]] }),
    ...(isCore(kind, "Pod") && {
      ephemeralcontainers: [["spec", "ephemeralContainers"]],
      resize: [...RESOURCES, ["spec", "resources"]],
    }),
  };
}

function overlaps(a: Steps, b: Steps): boolean {
  return a.every((name, at) => at >= b.length || name === b[at]);
}

/** Of the workloads, only a Pod has fields that a rule about Pods reads and that a subresource can change. */
const hasOwnFields = ({ validator, kind }: Target): boolean => !validator.isWorkload || isCore(kind, "Pod");

/** The fields of the object that some checks read. */
function stepsRead(checks: readonly Check[], target: Target): Steps[] {
  if (!hasOwnFields(target)) return [];
  const expressions = checks.flatMap(({ expressions: own, loops }) => [
    ...own,
    ...loops.flatMap(({ over }) => (asField(over) ? [] : over)),
  ]);
  return fieldsIn(expressions).flatMap((field) => {
    const steps = jsonPathOf(placeOf(field).path).map(String);
    return target.validator.isWorkload && steps[0] === "containers"
      ? CONTAINER_LISTS.map((list) => ["spec", list, ...steps.slice(1)])
      : [steps];
  });
}

const updateChecksOf = ({ checks }: Rule): Check[] => checks.filter(({ needsCreate }) => !needsCreate);

function objectRoutes<Enforced extends WithRule>(
  rules: readonly Enforced[],
  target: Target,
): Route<Enforced>[] {
  const onUpdates = rules.flatMap(({ rule }) => updateChecksOf(rule));
  if (onUpdates.length === 0) return [{ subresource: "", operations: ["CREATE"], payload: "object", rules }];
  const excepted = hasOwnFields(target) ? rules.flatMap(({ exceptedLabels }) => exceptedLabels) : [];
  const selected = [...excepted, ...target.scope.objectLabels.map(({ key }) => key)].map((key) => [
    "metadata",
    "labels",
    key,
  ]);
  const read = [...stepsRead(onUpdates, target), ...selected];
  const subresources = Object.entries(changeableBy(target.kind)).flatMap(
    ([subresource, changeable]): Route<Enforced>[] => {
      const shared = read.flatMap((steps) =>
        changeable
          .filter((one) => overlaps(one, steps))
          .map((one) => (one.length > steps.length ? one : steps)),
      );
      const fields = shared.map((steps) =>
        steps.includes("*") ? steps.slice(0, steps.indexOf("*")) : steps,
      );
      const guarded = distinctBy(fields, (steps) => JSON.stringify(steps));
      return guarded.length === 0
        ? []
        : [{ subresource, operations: ["UPDATE"], payload: "object", rules, guarded }];
    },
  );
  return [{ subresource: "", operations: ["CREATE", "UPDATE"], payload: "object", rules }, ...subresources];
}

function scaledField({ validator, kind }: Target): Steps | undefined {
  if (validator.isWorkload) return undefined;
  return hasScale(kind) ? ["spec", "replicas"] : validator.scale?.replace(/^\./, "").split(".");
}

function whyNotOnScale(
  check: Check,
  { exceptedLabels }: WithRule,
  scaled: Steps,
  { scope }: Target,
): string | undefined {
  if (scope.objectLabels.length > 0) return "a Scale has no labels for its validator's objectSelector";
  if (scope.matchCondition !== undefined) return "its validator's matchCondition is not written for a Scale";
  const others = [
    ...exceptedLabels.map((key) => `metadata.labels[${key}]`),
    ...check.fields.filter((field) => !isAt(field, scaled) && !isNameOrNamespace(field)).map(wordsOf),
  ];
  return others.length === 0 ? undefined : `a Scale does not hold ${listed(others, "or")}`;
}

function occasionRoutes<Enforced extends WithRule>(
  rules: readonly Enforced[],
  kind: KindName,
): Route<Enforced>[] {
  const seeing = (subresource: string): Enforced[] =>
    rules.filter(({ rule }) => rule.occasion?.subresources.includes(subresource));
  return [
    {
      subresource: "",
      operations: ["DELETE"],
      payload: "stored",
      rules: rules.filter(({ rule }) => rule.occasion?.operation === "DELETE"),
    },
    {
      subresource: "eviction",
      operations: ["CREATE"],
      payload: "name",
      rules: isCore(kind, "Pod") ? seeing("eviction") : [],
    },
    ...connectionsOf(kind).map(
      (subresource): Route<Enforced> => ({
        subresource,
        operations: ["CONNECT"],
        payload: "name",
        rules: seeing(subresource),
      }),
    ),
  ];
}

export function routingOf<Enforced extends WithRule>(
  rules: readonly Enforced[],
  target: Target,
): Routing<Enforced> {
  const onWrites = rules.filter(({ rule }) => rule.occasion === undefined);
  const scaled = scaledField(target);
  const reads = (checks: readonly Check[], steps: Steps): boolean =>
    stepsRead(checks, target).some((one) => overlaps(one, steps));
  const gaps = new Map<string, string[]>();
  const onScale = onWrites.flatMap((enforced) => {
    const { id, rule } = enforced;
    const checks = scaled ? updateChecksOf(rule).filter((check) => reads([check], scaled)) : [];
    const reasons = checks.map((check) => whyNotOnScale(check, enforced, scaled as Steps, target));
    const bound = isCore(target.kind, "Pod") && reads(updateChecksOf(rule), ["spec", "nodeName"]);
    gaps.set(id, [
      ...new Set(reasons.flatMap((why) => (why ? `${target.kind.resource}/scale, since ${why}` : []))),
      ...(bound ? ["pods/binding, since a Binding does not hold the Pod"] : []),
    ]);
    const judged = checks.filter((_, at) => reasons[at] === undefined);
    return judged.length === 0 ? [] : { ...enforced, rule: { ...rule, checks: judged } };
  });
  const isCustom = knownScope(target.kind) === undefined;
  for (const { id } of rules.filter(({ rule }) => isCustom && rule.occasion?.operation === "DELETE"))
    gaps.set(id, ["the deletion of its CRD, which removes every object with no review"]);
  const routes: Route<Enforced>[] = [
    ...(onWrites.length > 0 ? objectRoutes(onWrites, target) : []),
    ...(scaled
      ? [{ subresource: "scale", operations: ["UPDATE"], payload: "scale", rules: onScale, scaled } as const]
      : []),
    ...occasionRoutes(rules, target.kind),
  ];
  return { routes: routes.filter((route) => route.rules.length > 0), gaps };
}
