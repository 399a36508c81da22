import {
  allOf,
  and,
  celString,
  cidr,
  defineValidator,
  each,
  entry,
  isSet,
  must,
  not,
  onlyWhen,
  type Validator,
  warning,
  when,
  z,
} from "../../rules/authoring.js";
import { sourceRangeWarnings } from "./source-ranges.js";

const RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

export const service: Validator = defineValidator({
  group: "",
  versions: ["v1"],
  kind: "Service",
  resource: "services",
  // A webhook that is down must not stop anyone from creating Services.
  failurePolicy: "Ignore",
  exemptNamespaces: ["kube-system"],
  matchCondition: `size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?${celString(RANGES_ANNOTATION)}].hasValue()`,
  schema: z.object({ spec: z.object({ type: z.string(), loadBalancerSourceRanges: z.array(z.string()) }) }),
  rules: ({ metadata, spec }) => {
    const list = spec.loadBalancerSourceRanges;
    const annotation = entry(metadata.annotations, RANGES_ANNOTATION);
    const isAnnotated = annotation.trim().notEq("");
    // Kubernetes trims each entry, and reads the annotation only while the list is not set.
    const listed = list.map((range) => range.trim());
    const annotated = annotation
      .split(",")
      .map((range) => range.trim())
      .onlyIf(and(isAnnotated, not(isSet(list))));
    return {
      "source-range-cidr": allOf(
        `Each entry of \`spec.loadBalancerSourceRanges\`, or else of the annotation \`${RANGES_ANNOTATION}\`, must be a CIDR once trimmed.`,
        [cidr(each(listed), each(annotated))],
      ),
      "source-range-service-type": allOf(
        "Source ranges may be set only when `spec.type` is `LoadBalancer`.",
        [onlyWhen(list, spec.type, "LoadBalancer"), onlyWhen(annotated, spec.type, "LoadBalancer")],
      ),
      ...sourceRangeWarnings(listed, annotated),
      "source-range-annotation-ignored": warning(
        allOf(
          "The source-ranges annotation is ignored, because `spec.loadBalancerSourceRanges` is set too.",
          [
            when(
              isSet(list),
              must(not(isAnnotated), "is ignored while spec.loadBalancerSourceRanges is set", {
                reason: "Forbidden",
              }),
            ),
          ],
        ),
      ),
    };
  },
});
