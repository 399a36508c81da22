import {
  allOf,
  and,
  defineWorkloadValidator,
  each,
  eachEntry,
  entry,
  must,
  not,
  or,
  present,
  quantity,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { OUTSIDE_KUBE_SYSTEM } from "./kinds.js";

/** Kubernetes takes no other name without a domain, so a misspelt one would match nothing. */
const resourceName = z
  .string()
  .regex(
    /^(cpu|memory|ephemeral-storage|hugepages-\w+|[a-z0-9.-]+\/[\w.-]+)$/,
    "must be a resource, such as cpu, memory or nvidia.com/gpu",
  );
const amounts = z
  .record(
    resourceName,
    z.union(
      [z.string().regex(/^\+?\.?\d/, "must be a quantity that is not negative"), z.number().min(0)],
      "must be a quantity",
    ),
  )
  .default({});
const ratio = z.union(
  [z.number().min(1), z.string().regex(/^[1-9]\d*(\.\d+)?$/, "must be a number, at least 1")],
  "must be a number, at least 1",
);

export const resources: Validator = defineWorkloadValidator({
  name: "best-practices-resources",
  ...OUTSIDE_KUBE_SYSTEM,
  params: z.object({
    requiredRequests: z.array(resourceName).default(["cpu", "memory"]),
    requiredLimits: z.array(resourceName).default(["memory"]),
    maxRequests: amounts,
    maxLimits: amounts,
    maxRatio: z.record(resourceName, ratio).default({}),
  }),
  rules: ({ spec, containers }, { params }) => {
    const { requests, limits } = each(containers).resources;
    const [request, limit] = [eachEntry(requests), eachEntry(limits)];
    const [maxRequest, maxLimit] = [
      entry(params.maxRequests, request.key),
      entry(params.maxLimits, limit.key),
    ];
    // Kubernetes gives a Pod a request that equals the limit where it has none. It does not do so in a template.
    const [ownRequest, maxImplied] = [entry(requests, limit.key), entry(params.maxRequests, limit.key)];
    const maxRatio = entry(params.maxRatio, limit.key);
    return {
      "resources-required": allOf(
        "Each container and init container has `requiredRequests` and `requiredLimits`. A limit counts as its request.",
        // An ephemeral container cannot have resources.
        [each(spec.containers), each(spec.initContainers)].flatMap(({ resources: { requests, limits } }) => [
          must(
            params.requiredRequests.every((name) =>
              or(present(entry(requests, name)), present(entry(limits, name))),
            ),
            text`must have ${params.requiredRequests}`,
            { field: requests, reason: "Required" },
          ),
          must(
            params.requiredLimits.every((name) => present(entry(limits, name))),
            text`must have ${params.requiredLimits}`,
            { field: limits, reason: "Required" },
          ),
        ]),
      ),
      "resources-max": allOf(
        "No request is above its entry in `maxRequests`, and no limit above its entry in `maxLimits`.",
        [
          when(
            present(maxRequest),
            must(quantity(request.value).atMost(quantity(maxRequest)), text`must be at most ${maxRequest}`),
          ),
          when(
            present(maxLimit),
            must(quantity(limit.value).atMost(quantity(maxLimit)), text`must be at most ${maxLimit}`),
          ),
          when(
            and(present(maxImplied), not(present(ownRequest))),
            must(
              quantity(limit.value).atMost(quantity(maxImplied)),
              text`counts as the request, which must be at most ${maxImplied}`,
            ),
          ),
        ],
      ),
      "resources-ratio": allOf("A limit is at most its entry in `maxRatio` times its request.", [
        when(
          and(present(maxRatio), present(ownRequest)),
          must(
            quantity(limit.value).atMost(quantity(ownRequest).times(maxRatio)),
            text`must be at most ${maxRatio} times the request, ${ownRequest}`,
          ),
        ),
      ]),
    };
  },
});
