// Rules about a Pod see every workload alike: as `{ metadata, spec, containers }`.
import { choose, concat } from "../../base/cel/logic.js";
import {
  binary,
  type Cel,
  call,
  global,
  list,
  literal,
  local,
  loop,
  method,
  node,
  select,
} from "../../base/cel/tree.js";
import { isObject, type JsonObject, listAt, valueAt } from "../../base/json/values.js";
import { jsonPathOf, Path, type Segment } from "../../k8s/field/path.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";

export const CONTAINER_LISTS: readonly string[] = ["containers", "initContainers", "ephemeralContainers"];

const NO_CONTAINERS: readonly unknown[] = [];
const TEMPLATE = ["spec", "template"];

/** Each kind comes before the kinds that it creates, which is the order in which an audit needs them. */
const WORKLOADS: readonly (readonly [group: string, kind: string, wayToPod: readonly string[]])[] = [
  ["batch", "CronJob", ["spec", "jobTemplate", ...TEMPLATE]],
  ["apps", "Deployment", TEMPLATE],
  ["apps", "StatefulSet", TEMPLATE],
  ["apps", "DaemonSet", TEMPLATE],
  ["", "ReplicationController", TEMPLATE],
  ["", "PodTemplate", ["template"]],
  ["batch", "Job", TEMPLATE],
  ["apps", "ReplicaSet", TEMPLATE],
  ["", "Pod", []],
];

export const WORKLOAD_KINDS: readonly KindName[] = WORKLOADS.map(([group, kind]) => ({
  group,
  versions: ["v1"],
  kind,
  resource: `${kind.toLowerCase()}s`,
  scope: "Namespaced",
}));

export const POD: KindName = WORKLOAD_KINDS.at(-1) as KindName;

/** How the object that rules read differs from the one that is written. */
export interface View {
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

function podView(way: readonly string[]): View {
  return {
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

const VIEWS: ReadonlyMap<string, View> = new Map(WORKLOADS.map(([, kind, way]) => [kind, podView(way)]));

export function podViewOf(kind: string): View {
  return VIEWS.get(kind) as View;
}

/** Chooses by the kind of the request, so that one policy serves every workload. */
function byKind(valueFor: (way: readonly string[]) => Cel): Cel {
  const kind = select(select(global("request"), "kind"), "kind");
  const unusual = WORKLOADS.filter(([, , way]) => way !== TEMPLATE);
  return unusual.reduce(
    (others, [, name, way]) => choose(binary(kind, "==", literal(name)), valueFor(way), others),
    valueFor(TEMPLATE),
  );
}

const EMPTY = node("literal", "{}");

export function celAt(base: Cel, names: readonly string[], fallback: Cel): Cel {
  return names.length === 0
    ? base
    : method(
        names.reduce((parent, name) => select(parent, name, "?"), base),
        "orValue",
        fallback,
      );
}

export function celObject(members: Readonly<Record<string, Cel>>): Cel {
  // All the values of a CEL map must have one type.
  return node(
    "map",
    "",
    Object.entries(members).flatMap(([name, value]) => [literal(name), call("dyn", value)]),
  );
}

type Share = (name: string, expression: Cel) => Cel;

const celPod = (object: Cel, share: Share): Cel =>
  share(
    "pod",
    byKind((way) => call("dyn", celAt(object, way, EMPTY))),
  );
const celContainers = (pod: Cel, name: string): Cel => celAt(pod, ["spec", name], list());

/** The CEL form of `View.of`. */
export function celPodView(object: Cel, share: Share): Cel {
  const pod = celPod(object, share);
  const absent = call("dyn", literal(null));
  const view = celObject({
    metadata: celObject({
      labels: celAt(pod, ["metadata", "labels"], absent),
      annotations: celAt(pod, ["metadata", "annotations"], absent),
      namespace: celAt(object, ["metadata", "namespace"], absent),
    }),
    spec: celAt(pod, ["spec"], absent),
    containers: concat(CONTAINER_LISTS.map((name) => celContainers(pod, name))),
  });
  return share("view", view);
}

/** The CEL form of `View.realPath`: what stands before `spec`, and the path of each container. */
export function celPodPaths(object: Cel, share: Share): { readonly prefix: Cel; readonly containers: Cel } {
  const prefix = share(
    "path prefix",
    byKind((way) => literal(way.map((name) => `${name}.`).join(""))),
  );
  const [at, unused] = [local("i"), local("_")];
  const paths = CONTAINER_LISTS.map((name) =>
    loop(
      celContainers(celPod(object, share), name),
      "transformList",
      [at, unused],
      concat([prefix, literal(`spec.${name}[`), call("string", at), literal("]")]),
    ),
  );
  return { prefix, containers: share("container paths", concat(paths)) };
}
