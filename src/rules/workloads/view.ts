// Rules about a Pod see every workload alike: as `{ metadata, spec, containers }`. generate/policy/pod-view.ts is the CEL form.
import { isObject, type JsonObject, listAt, valueAt } from "../../base/json/values.js";
import { jsonPathOf, Path, type Segment } from "../../k8s/field/path.js";
import { knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import { isEmpty } from "../schema/classify.js";
import type { Workload } from "./kinds.js";

export const CONTAINER_LISTS: readonly string[] = ["containers", "initContainers", "ephemeralContainers"];

const NO_CONTAINERS: readonly unknown[] = [];

/** How the object that rules read differs from the one that is written. */
export interface View {
  readonly way: readonly string[];
  /** The kind is not Kubernetes' own, so nothing has decoded its Pod into a Go type. */
  readonly isCustom: boolean;
  /** A custom kind may take its Pod from elsewhere, as a Rollout with a `workloadRef` does. Such an object is not judged. */
  holdsPod(object: JsonObject): boolean;
  of(object: JsonObject): JsonObject;
  /** A path in the view, as a path in the object. */
  realPath(path: Path, object: JsonObject): Path;
}

const properties = (names: readonly string[]): Segment[] => names.map((name) => ({ type: "property", name }));

/** A Pod's template has no version, name or namespace, so errors about those are about the workload's. */
export function isOfWorkload(path: Path): boolean {
  const [top, second] = jsonPathOf(path);
  return top === "apiVersion" || (top === "metadata" && (second === "name" || second === "namespace"));
}

function containerPath(spec: unknown, index: number): Segment[] {
  let rest = index;
  for (const name of CONTAINER_LISTS) {
    const { length } = listAt(spec, [name]);
    if (rest < length) return [...properties(["spec", name]), { type: "index", index: rest }];
    rest -= length;
  }
  return properties(["spec", "containers"]);
}

export function podView(kind: Workload): View {
  const [way, isCustom] = [kind.wayToPod, knownScope(kind) === undefined];
  return {
    way,
    isCustom,
    holdsPod: (object) => !isCustom || !isEmpty(valueAt(object, [...way, "spec", "containers"]) ?? []),
    of(object) {
      // A wrong type on the way is handed on as the spec, so that it is reported.
      const pod = way.reduce((value: unknown, name) => (isObject(value) ? value[name] : value), object);
      const { metadata, spec } = isObject(pod) ? pod : { metadata: undefined, spec: pod };
      const namespace = valueAt(object, ["metadata", "namespace"]);
      return {
        metadata: isObject(metadata)
          ? { labels: metadata.labels, annotations: metadata.annotations, namespace }
          : (metadata ?? { namespace }),
        spec,
        containers: NO_CONTAINERS.concat(...CONTAINER_LISTS.map((name) => listAt(spec, [name]))),
      };
    },
    realPath(path, object) {
      const [top, item, ...rest] = path.segments;
      if (isOfWorkload(path)) return path;
      if (top?.type !== "property" || top.name !== "containers")
        return new Path([...properties(way), ...path.segments]);
      const container = containerPath(
        valueAt(object, [...way, "spec"]),
        item?.type === "index" ? item.index : Number.POSITIVE_INFINITY,
      );
      return new Path([...properties(way), ...container, ...rest]);
    },
  };
}
