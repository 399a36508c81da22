// Which validators judge a write, and what each of them sees of it.

import { isSameJson, type JsonObject, valueAt } from "../base/json/values.js";
import type { FieldError } from "../k8s/field/error.js";
import { isSecretPath } from "../k8s/field/secret-path.js";
import { isCore } from "../k8s/scope/kubernetes-kinds.js";
import type { Budget } from "../rules/js/budget.js";
import { Frame } from "../rules/js/frame.js";
import { WriteLookups } from "./lookups/write-lookups.js";
import { Coverage } from "./overrides/coverage.js";
import type { EnforcedRoute, EnforcedValidator } from "./registry/enforced.js";
import { containingNamespace, entersScope, isInScope, requestOf, type Write } from "./write.js";

/** One validator at work on one write. */
export interface Judging {
  readonly enforced: EnforcedValidator;
  readonly route: EnforcedRoute;
  /** It has the default of each parameter. */
  readonly frame: Frame;
  readonly coverage: Coverage;
  /** `undefined` where the validator has no lookup, or the write has no caches. */
  readonly lookups: WriteLookups | undefined;
  /** An error as it is reported: at its field's path in the object, which a view may have changed, and without a Secret's data. */
  inObject(error: FieldError): FieldError;
}

/** `undefined` if none of the validator's rules is about such a request. */
function routeOf({ routes }: EnforcedValidator, write: Write): EnforcedRoute | undefined {
  const { object, old, subresource = "", operation = old ? "UPDATE" : "CREATE" } = write;
  const route = routes.find((one) => one.subresource === subresource && one.operations.includes(operation));
  const changesNothingRead = route?.guarded?.every((steps) =>
    isSameJson(valueAt(object, steps), valueAt(old, steps)),
  );
  return changesNothingRead ? undefined : route;
}

/** A Scale as the object that it scales. A Scale leaves out a count of 0. */
function scaledObject(scale: JsonObject, field: readonly string[]): JsonObject {
  const count = field.reduceRight(
    (inner: unknown, name) => ({ [name]: inner }),
    valueAt(scale, ["spec", "replicas"]) ?? 0,
  );
  const [name, namespace] = ["name", "namespace"].map((one) => valueAt(scale, ["metadata", one]));
  return { metadata: { name, namespace }, ...(count as JsonObject) };
}

function judgingOf(
  enforced: EnforcedValidator,
  route: EnforcedRoute,
  write: Write,
  budget?: Budget,
): Judging {
  const [{ view, scope }, { object, old, user, caches }] = [enforced, write];
  const seen = (one: JsonObject): JsonObject =>
    route.scaled ? scaledObject(one, route.scaled) : view ? view.of(one) : one;
  const newLookups = (): WriteLookups | undefined =>
    caches && enforced.lookups.size > 0 ? new WriteLookups(caches, enforced.lookups, write) : undefined;
  const [lookups, request] = [newLookups(), requestOf(write)];
  const params = enforced.validator.params.defaults;
  const frame = new Frame(seen(object), {
    user,
    request,
    params,
    budget,
    lookups,
    // The old object's lookups are kept apart and never confirmed, because they cannot cause a denial.
    old: old && new Frame(seen(old), { user, request, params, budget, lookups: newLookups() }),
    entersScope: entersScope(scope, write) || (old && view?.holdsPod(old)) === false,
  });
  function inObject(error: FieldError): FieldError {
    if (view) return { ...error, path: view.realPath(error.path, object) };
    return isCore(write.kind, "Secret") && isSecretPath(error.path) ? { ...error, value: undefined } : error;
  }
  return {
    enforced,
    route,
    frame,
    coverage: new Coverage(enforced, write, frame, enforced.overrides.current.in(containingNamespace(write))),
    lookups,
    inObject,
  };
}

/** One for each validator whose scope holds the write, and that has a route for it. */
export function judgingsOf(write: Write, budget?: Budget): Judging[] {
  const judgings: Judging[] = [];
  for (const enforced of write.kind.validators) {
    const isJudged = isInScope(enforced.scope, write) && enforced.view?.holdsPod(write.object) !== false;
    const route = isJudged ? routeOf(enforced, write) : undefined;
    if (route !== undefined) judgings.push(judgingOf(enforced, route, write, budget));
  }
  return judgings;
}
