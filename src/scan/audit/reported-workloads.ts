import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import type { Finding } from "../../engine/finding.js";
import type { Kind } from "../../engine/registry/registry.js";
import { Path } from "../../k8s/field/path.js";
import { isOfWorkload, type View } from "../../rules/workloads/view.js";

/** The path from the Pod's template on. Indexes are dropped, because admission may insert containers and volumes. */
function pathInPod(path: Path, { way }: View): Path {
  const inPod = path.segments.slice(isOfWorkload(path) ? 0 : way.length);
  return new Path(inPod.filter(({ type }) => type !== "index"));
}

/**
 * Remembers each workload's findings, so that its ReplicaSets, Jobs and Pods do not repeat them. Owners must be audited
 * first. A finding that only Pods have, such as one in an injected container, is still reported, once for the workload.
 */
export class ReportedWorkloads {
  /** The reported findings, by a workload's uid. A workload and all that it owns share one set. */
  readonly #reported = new Map<string, Set<string>>();

  /** Returns a function that tells whether a finding in the object has yet to be reported, and records it if so. */
  filterFor({ kind, validators }: Kind, object: JsonObject): (finding: Finding) => boolean {
    const ids = validators.flatMap(({ view, rules }) => (view ? rules.map(({ id }) => id) : []));
    const view = validators.find((one) => one.view)?.view;
    if (view === undefined) return () => true;
    const owner = listAt(object, ["metadata", "ownerReferences"]).find(
      (one) => valueAt(one, ["controller"]) === true,
    );
    const inherited = this.#reported.get(textAt(owner, ["uid"]));
    const reported = inherited ?? new Set<string>();
    if (kind !== "Pod") this.#reported.set(textAt(object, ["metadata", "uid"]), reported);
    // A Deployment keeps its past templates in ReplicaSets that have no Pods.
    const isPast = inherited !== undefined && valueAt(object, ["spec", "replicas"]) === 0;
    const own = new Set<string>();

    return ({ rule, error, outcome }) => {
      if (!ids.includes(rule)) return true;
      const key = JSON.stringify([rule, outcome, pathInPod(error.path, view).id, error.value]);
      if (isPast || (reported.has(key) && !own.has(key))) return false;
      reported.add(key);
      own.add(key);
      return true;
    };
  }
}
