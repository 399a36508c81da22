import {
  allOf,
  defineValidator,
  defineWorkloadValidator,
  each,
  ifSet,
  must,
  not,
  present,
  required,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { kind, OUTSIDE_KUBE_SYSTEM, SCALED } from "./kinds.js";

const PROBES = ["readinessProbe", "livenessProbe", "startupProbe"] as const;

export const probes: Validator = defineWorkloadValidator({
  name: "best-practices-probes",
  ...OUTSIDE_KUBE_SYSTEM,
  params: z.object({ probes: z.array(z.enum(PROBES)).default(["readinessProbe"]) }),
  rules: ({ spec }, { params }) => {
    const alwaysRestarts = ifSet(spec.restartPolicy).orElse("Always").eq("Always");
    return {
      "probes-required": allOf(
        "Each container of a Pod that always restarts has the `probes`.",
        PROBES.map((name) =>
          when(alwaysRestarts, when(params.probes.includes(name), required(each(spec.containers)[name]))),
        ),
      ),
    };
  },
});

export const replicas: Validator = defineValidator({
  name: "best-practices-replicas",
  kinds: SCALED,
  ...OUTSIDE_KUBE_SYSTEM,
  schema: z.object({ spec: z.object({ replicas: z.int() }) }),
  params: z.object({ minReplicas: z.int().min(0).optional(), maxReplicas: z.int().min(0).optional() }),
  rules: ({ spec }, { params: { minReplicas, maxReplicas } }) => {
    const count = spec.replicas.orElse(1);
    return {
      "replicas-range": allOf("`spec.replicas` is from `minReplicas` to `maxReplicas`.", [
        when(present(minReplicas), must(count.atLeast(minReplicas), text`must be at least ${minReplicas}`)),
        when(present(maxReplicas), must(count.atMost(maxReplicas), text`must be at most ${maxReplicas}`)),
      ]),
    };
  },
});

const countOrShare = z.union([z.string(), z.int()]);

export const disruptionBudgets: Validator = defineValidator({
  name: "best-practices-disruption-budgets",
  kinds: [kind("policy", "PodDisruptionBudget")],
  ...OUTSIDE_KUBE_SYSTEM,
  schema: z.object({ spec: z.object({ maxUnavailable: countOrShare, minAvailable: countOrShare }) }),
  rules: ({ spec }) => {
    const message = "forbids every eviction, so no node of its Pods can be drained";
    return {
      "disruption-budget": allOf(
        "A budget does not forbid every eviction, as `maxUnavailable: 0` or `minAvailable: 100%` does.",
        [
          must(not(spec.maxUnavailable.toText().matches(/^0+%?$/)), message),
          must(not(spec.minAvailable.toText().matches(/^0*100%$/)), message),
        ],
      ),
    };
  },
});
