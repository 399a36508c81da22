// The CEL form of rules/workloads/view.ts.
import { choose, concat, equal, NULL, not, TRUE } from "../../base/cel/logic.js";
import { celAt, celObject } from "../../base/cel/objects.js";
import {
  binary,
  type Cel,
  call,
  global,
  list,
  literal,
  local,
  loop,
  node,
  select,
} from "../../base/cel/tree.js";
import type { Dialect } from "../../rules/cel/context.js";
import { USUAL_WAY, WORKLOADS } from "../../rules/workloads/kinds.js";
import { CONTAINER_LISTS, type View } from "../../rules/workloads/view.js";

const EMPTY = node("literal", "{}");
const ABSENT = call("dyn", NULL);

/** What stands before `spec` in a path, and the path of each container. */
export interface PodPaths {
  readonly prefix: Cel;
  readonly containers: Cel;
}

export class CelPodView {
  readonly #view: View;
  readonly #share: Dialect["share"];

  constructor(view: View, share: Dialect["share"]) {
    this.#view = view;
    this.#share = share;
  }

  holdsPod(object: Cel): Cel {
    return this.#view.isCustom ? not(equal(this.#containers(object, "containers"), list())) : TRUE;
  }

  of(object: Cel): Cel {
    const pod = this.#pod(object);
    const view = celObject({
      metadata: celObject({
        labels: celAt(pod, ["metadata", "labels"], ABSENT),
        annotations: celAt(pod, ["metadata", "annotations"], ABSENT),
        namespace: celAt(object, ["metadata", "namespace"], ABSENT),
      }),
      spec: celAt(pod, ["spec"], ABSENT),
      containers: concat(CONTAINER_LISTS.map((name) => this.#containers(object, name))),
    });
    return this.#share("view", view);
  }

  pathsIn(object: Cel): PodPaths {
    const prefix = this.#share(
      "path prefix",
      this.#byKind((way) => literal(way.map((name) => `${name}.`).join(""))),
    );
    const [at, unused] = [local("i"), local("_")];
    const paths = CONTAINER_LISTS.map((name) =>
      loop(
        this.#containers(object, name),
        "transformList",
        [at, unused],
        concat([prefix, literal(`spec.${name}[`), call("string", at), literal("]")]),
      ),
    );
    return { prefix, containers: this.#share("container paths", concat(paths)) };
  }

  /** Chooses by the kind of the request, so that one policy serves all of Kubernetes' own workloads. */
  #byKind(valueFor: (way: readonly string[]) => Cel): Cel {
    if (this.#view.isCustom) return valueFor(this.#view.way);
    const requested = select(select(global("request"), "kind"), "kind");
    return WORKLOADS.filter(({ wayToPod }) => wayToPod !== USUAL_WAY).reduce(
      (others, { kind, wayToPod }) =>
        choose(binary(requested, "==", literal(kind)), valueFor(wayToPod), others),
      valueFor(USUAL_WAY),
    );
  }

  #pod(object: Cel): Cel {
    return this.#share(
      "pod",
      this.#byKind((way) => call("dyn", celAt(object, way, EMPTY))),
    );
  }

  #containers(object: Cel, name: string): Cel {
    const stored = celAt(this.#pod(object), ["spec", name], list());
    return this.#view.isCustom ? choose(equal(call("dyn", stored), NULL), list(), stored) : stored;
  }
}
