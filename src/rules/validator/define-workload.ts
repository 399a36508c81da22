import { z } from "zod";
import type { Field } from "../language/types.js";
import { requiredKeyList, shapeOf } from "../schema/from-zod.js";
import type { ObjectShape } from "../schema/shape.js";
import { WORKLOADS } from "../workloads/kinds.js";
import { container, podSpec } from "../workloads/pod-schema.js";
import type { NoParams } from "./context.js";
import { type Declarations, declareValidator } from "./define.js";
import type { Validator, ValidatorOptions } from "./validator.js";

/** A Pod, or the template of one. */
export type PodFields = Field<{
  metadata: { labels: Record<string, string>; annotations: Record<string, string>; namespace: string };
  spec: z.output<typeof podSpec>;
  /** All of them: `spec.containers`, `spec.initContainers` and `spec.ephemeralContainers`. */
  containers: z.output<typeof container>[];
}>;

export interface WorkloadDefinition<Params extends z.ZodObject>
  extends ValidatorOptions,
    Declarations<PodFields, Params> {
  /** A DNS label, after which its policies are named. */
  readonly name: string;
}

let podShape: ObjectShape | undefined;

function shapeOfPod(): ObjectShape {
  const texts = z.record(z.string(), z.string());
  const metadata = z.object({ labels: texts, annotations: texts, namespace: z.string() });
  podShape ??= shapeOf(
    z.object({ metadata, spec: podSpec, containers: requiredKeyList(container, "name") }),
  ) as ObjectShape;
  return podShape;
}

/** Gives rules about a Pod to every kind that holds one. Errors get each kind's own paths. */
export function defineWorkloadValidator<Params extends z.ZodObject = NoParams>(
  options: WorkloadDefinition<Params>,
): Validator {
  const foreign = ["kinds", "scale"].find((option) => option in options);
  if (foreign !== undefined)
    throw new Error(
      `the validator ${options.name}: it has no option "${foreign}", since it judges the Pod of every kind that holds one`,
    );
  const kinds = WORKLOADS.map(({ wayToPod: _, ...kind }) => kind);
  const validator = declareValidator({ ...options, kinds }, shapeOfPod);
  const [id] = [...validator.rules].find(([, { checks }]) => checks.some(({ claim }) => claim)) ?? [];
  if (id !== undefined)
    throw new Error(
      `the validator ${options.name}: the Pods of one workload are alike, so no value of theirs is unique (in the rule "${id}")`,
    );
  return { ...validator, isWorkload: true };
}
