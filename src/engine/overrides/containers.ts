// The containers of a workload, which an override can single out.
import { type JsonObject, listAt, textAt } from "../../base/json/values.js";
import { jsonPathOf, type Path } from "../../k8s/field/path.js";
import { CONTAINER_LISTS } from "../../rules/workloads/view.js";

export interface Container {
  /** Its list and its index, as `containerAt` gives them. */
  readonly position: string;
  readonly name: string;
  readonly image: string;
  readonly value: unknown;
}

/** `way` leads to the Pod. It is `undefined` for a kind that holds none. */
export function containersOf(object: JsonObject, way: readonly string[] | undefined): Container[] {
  return (way ? CONTAINER_LISTS : []).flatMap((list) =>
    listAt(object, [...(way ?? []), "spec", list]).map((value, at) => ({
      position: `${list} ${at}`,
      name: textAt(value, ["name"]),
      image: textAt(value, ["image"]),
      value,
    })),
  );
}

/** The position of the container that a path in the object leads into. It is no container's for any other path. */
export function containerAt(path: Path, way: readonly string[] = []): string {
  const steps = jsonPathOf(path);
  const isInSpec = [...way, "spec"].every((name, at) => steps[at] === name);
  return isInSpec ? `${steps[way.length + 1]} ${steps[way.length + 2]}` : "";
}
