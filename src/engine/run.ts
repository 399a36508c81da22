import { textAt } from "../base/json/values.js";
import type { FieldError } from "../k8s/field/error.js";
import { scopeOfKind } from "../k8s/scope/kubernetes-kinds.js";
import { Frame } from "../rules/expression/frame.js";
import { Consultation, type Self } from "./lookups/consultation.js";
import type { EnforcedValidator } from "./registry/enforced.js";
import type { Kind } from "./registry/registry.js";
import { entersScope, type Judging, judgingsOf, seenBy, type Write } from "./write.js";

/** One validator at work on a write. */
export interface Run extends Judging {
  readonly frame: Frame;
  /** `undefined` where the validator reads no other object, or none is known. */
  readonly consultation: Consultation | undefined;
  /** Gives an error the path that its field has in the object. */
  inObject(error: FieldError): FieldError;
}

export function selfOf({ kind }: EnforcedValidator, { object, namespace, name }: Write): Self {
  const written = namespace || textAt(object, ["metadata", "namespace"]);
  return {
    kind: { group: kind.group, kind: kind.kind },
    namespace: scopeOfKind(kind) === "Cluster" ? "" : written,
    name: name ?? textAt(object, ["metadata", "name"]),
  };
}

export function consultationOf(enforced: EnforcedValidator, write: Write): Consultation | undefined {
  const { needs } = enforced;
  return needs.size > 0 && write.others
    ? new Consultation(write.others, needs, selfOf(enforced, write))
    : undefined;
}

function runOf(judging: Judging, write: Write): Run {
  const { enforced, route } = judging;
  const { object, old, user } = write;
  const { view, scope } = enforced;
  const budget = write.effort?.budget;
  const consultation = consultationOf(enforced, write);
  const frame = new Frame(seenBy(judging, object), {
    user,
    budget,
    others: consultation,
    // With a consultation of its own, since no verdict rests on what the old object refers to.
    old: old && new Frame(seenBy(judging, old), { user, budget, others: consultationOf(enforced, write) }),
    entersScope: entersScope(scope, write),
  });
  const inObject: Run["inObject"] = (error) =>
    view ? { ...error, path: view.realPath(error.path, object) } : error;
  return { enforced, route, frame, consultation, inObject };
}

export function runsOf(kind: Kind, version: string, write: Write): Run[] {
  return judgingsOf(kind, version, write).map((judging) => runOf(judging, write));
}
