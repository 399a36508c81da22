import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { showValue } from "../../base/text/printing.js";
import type { Finding } from "../../engine/finding.js";
import type { Kind } from "../../engine/registry/registry.js";
import { Path } from "../../k8s/field/path.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { identityOf } from "../../k8s/identity.js";
import { isOfWorkload } from "../../rules/workloads/view.js";

const MAX_COMPARED_LENGTH = 4096;

/** Where a workload or a Pod stands among those that own it and those that it owns. */
export interface Lineage {
  /** It is `undefined` for a Pod, which owns no workload. */
  readonly uid: string | undefined;
  readonly owner: { readonly uid: string; readonly kind: string } | undefined;
  /** A Deployment keeps its past templates in ReplicaSets that have no Pods. */
  readonly hasNoPods: boolean;
  readonly createdAt: number;
}

/** `undefined` if no rule about a Pod judges the kind. */
export function lineageOf({ kind, validators }: Kind, object: JsonObject): Lineage | undefined {
  if (!validators.some(({ view }) => view)) return undefined;
  const owner = listAt(object, ["metadata", "ownerReferences"]).find(
    (one) => valueAt(one, ["controller"]) === true,
  );
  return {
    uid: kind === "Pod" ? undefined : textAt(object, ["metadata", "uid"]),
    owner: owner ? { uid: textAt(owner, ["uid"]), kind: qualifiedKind(identityOf(owner)) } : undefined,
    hasNoPods: valueAt(object, ["spec", "replicas"]) === 0,
    createdAt: Date.parse(textAt(object, ["metadata", "creationTimestamp"])),
  };
}

/** A text that is the same for a finding in a workload and in its Pods. It is `undefined` unless the rule is about a Pod. */
export function podKeyOf({ validators }: Kind, { rule, error, outcome }: Finding): string | undefined {
  const view = validators.find(({ view, rules }) => view && rules.some(({ id }) => id === rule))?.view;
  if (view === undefined) return undefined;
  const inPod = error.path.segments.slice(isOfWorkload(error.path) ? 0 : view.way.length);
  // Indexes are dropped, because admission may insert containers and volumes.
  const path = new Path(inPod.filter(({ type }) => type !== "index"));
  return [rule, outcome, path, showValue(error.value, MAX_COMPARED_LENGTH)].join("\n");
}

/**
 * Remembers each workload's findings, so that its ReplicaSets, Jobs and Pods do not repeat them. Owners must come
 * first. A finding that only Pods have, such as one in an injected container, is still reported, once for the workload.
 */
export class ReportedWorkloads {
  /** The keys of the reported findings, by a workload's uid. A workload and all that it owns share one set. */
  readonly #reported = new Map<string, Set<string>>();

  /** Returns a function that tells whether the object's finding with a key has yet to be reported, and records it if so. */
  filterFor(lineage: Lineage | undefined): (podKey: string | undefined) => boolean {
    if (lineage === undefined) return () => true;
    const inherited = lineage.owner && this.#reported.get(lineage.owner.uid);
    const [reported, own] = [inherited ?? new Set<string>(), new Set<string>()];
    if (lineage.uid !== undefined) this.#reported.set(lineage.uid, reported);
    return (key) => {
      if (key === undefined) return true;
      if ((inherited && lineage.hasNoPods) || (reported.has(key) && !own.has(key))) return false;
      reported.add(key);
      own.add(key);
      return true;
    };
  }
}
