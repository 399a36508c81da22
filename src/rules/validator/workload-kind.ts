import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { type KindName, knownScope } from "../../k8s/scope/kubernetes-kinds.js";
import type { Workload } from "../workloads/kinds.js";
import { KIND, verifyAgainst } from "./verify-options.js";

// Registered, so that one made by a second copy of the package is recognised.
const WORKLOAD_KIND: unique symbol = Symbol.for("fieldgate.workloadKind");

export interface WorkloadKindDefinition extends KindName {
  /** The path of what holds the Pod's `metadata` and `spec`, such as `"spec.template"`. It is `""` for the object itself. */
  readonly template: string;
}

export interface WorkloadKind extends Workload {
  readonly [WORKLOAD_KIND]: true;
}

const schema = z.strictObject({
  ...KIND,
  template: z
    .string()
    .regex(/^(\.?[\w-]+(\.[\w-]+)*)?$/, 'must be a path with no list in it, such as "spec.template"'),
});

/** Makes every validator of workloads judge a custom kind too. Export the result beside the validators. */
export function workloadKind(definition: WorkloadKindDefinition): WorkloadKind {
  try {
    verifyAgainst(schema, definition);
    if (knownScope(definition) !== undefined || !definition.group.includes("."))
      throw new Error("it takes a custom kind; Kubernetes' own workloads are judged already");
    const { template, scope = "Namespaced", ...kind } = definition;
    return {
      ...kind,
      scope,
      wayToPod: template.split(".").filter((name) => name !== ""),
      [WORKLOAD_KIND]: true,
    };
  } catch (cause) {
    throw new Error(`the workload kind ${definition?.kind}: ${messageOf(cause)}`, { cause });
  }
}

export function isWorkloadKind(value: unknown): value is WorkloadKind {
  return (value as WorkloadKind | undefined)?.[WORKLOAD_KIND] === true;
}
