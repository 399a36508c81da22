// What a policy's rules read of a request. It is the CEL form of the frame that engine/judging.ts makes.

import { and, choose, concat, equal, NULL, not, TRUE } from "../../base/cel/logic.js";
import { celAt, celObject } from "../../base/cel/objects.js";
import { type Cel, call, global, index, literal, method, select } from "../../base/cel/tree.js";
import type { EnforcedRoute } from "../../engine/registry/enforced.js";
import { celMeets, NAME } from "../../k8s/scope/conditions.js";
import type { LabelRequirement } from "../../k8s/scope/label-selector.js";
import type { Dialect } from "../../rules/cel/context.js";
import type { View } from "../../rules/workloads/view.js";
import { CelPodView, type PodPaths } from "./pod-view.js";

export const OLD_OBJECT: Cel = global("oldObject");
export const OBJECT: Cel = global("object");

export interface PolicyInput {
  readonly object: Cel;
  readonly old: Cel;
  readonly name: Cel;
  readonly request: Cel;
  /** The object was decoded into a Go type, so its lists and maps hold no `null`. */
  readonly isTyped: boolean;
  /** The CEL form of `entersScope`. It may be true on a create as well. */
  readonly entersScope: Cel;
  /** For rules about a Pod. */
  readonly podPaths: PodPaths | undefined;
  /** The CEL form of `View.holdsPod`. */
  readonly isJudged: Cel;
}

/** The route by which a policy's requests come. */
export interface PolicyRoute extends Pick<EnforcedRoute, "payload" | "scaled"> {
  readonly view: View | undefined;
  readonly objectLabels: readonly LabelRequirement[];
}

// `namespace` is a reserved word, so it is read as a key, which needs `dyn`.
const ofRequest = (name: string): Cel => celAt(call("dyn", global("request")), [name], call("dyn", NULL));

/** The CEL form of `requestedName`. No Pod, Service or Node has a colon in its own name. */
function connectedName(): Cel {
  const parts = method(select(global("request"), "name"), "split", literal(":"));
  return index(parts, choose(equal(call("size", parts), literal(3)), literal(1), literal(0)));
}

function nameAlone(name: Cel): Record<string, Cel> {
  return { metadata: celObject({ name, namespace: ofRequest("namespace") }) };
}

function scaledObject(scale: Cel, [top = "", ...rest]: readonly string[]): Cel {
  const count = celAt(scale, ["spec", "replicas"], literal(0));
  return celObject({
    ...nameAlone(ofRequest("name")),
    [top]: rest.reduceRight((inner, name) => celObject({ [name]: inner }), count),
  });
}

/** The CEL form of `requestOf`. */
function celRequest(isConnection: boolean): Cel {
  const [group, version] = ["group", "version"].map((name) =>
    select(select(global("request"), "requestResource"), name),
  ) as [Cel, Cel];
  const apiVersion = choose(equal(group, literal("")), version, concat([group, literal("/"), version]));
  const option = (name: string): Cel => celAt(OBJECT, [name], call("dyn", NULL));
  return celObject({
    apiVersion,
    ...(isConnection && { command: option("command"), container: option("container") }),
  });
}

export function policyInput(
  { payload, scaled, view, objectLabels }: PolicyRoute,
  share: Dialect["share"],
): PolicyInput {
  const pods = view && payload !== "name" ? new CelPodView(view, share) : undefined;
  function seen(object: Cel): Cel {
    if (payload === "name") return share("named", celObject(nameAlone(connectedName())));
    if (scaled) return share("scaled", scaledObject(object, scaled));
    return pods?.of(object) ?? object;
  }
  const object = payload === "stored" ? OLD_OBJECT : OBJECT;
  return {
    object: seen(object),
    old: seen(OLD_OBJECT),
    name: share("object name", payload === "name" ? connectedName() : NAME),
    request: share("asked", celRequest(payload === "name")),
    isTyped: view?.isCustom === false,
    entersScope: share(
      "enters scope",
      not(and(celMeets(objectLabels, OLD_OBJECT), pods?.holdsPod(OLD_OBJECT) ?? TRUE)),
    ),
    podPaths: pods?.pathsIn(object),
    isJudged: pods?.holdsPod(object) ?? TRUE,
  };
}
