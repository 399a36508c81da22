import { z } from "zod";
import { and, not } from "../cel/logic.js";
import { celString } from "../cel/syntax.js";
import { fieldError } from "../field/error.js";
import { trimSpace } from "../formats/space.js";
import { allOf, warning } from "../rules/combine.js";
import { stateRule } from "../rules/custom.js";
import { onlyWhen } from "../rules/only-when.js";
import { type RangeSource, rangeList, sourceRangeCidr, sourceRangeWarnings } from "../rules/source-ranges.js";
import { pathOf } from "../rules/wording.js";
import { defineValidator, type Validator } from "../validator/define.js";
import { entry, type Selected, selectorOf } from "../validator/field.js";
import type { CelScope, Rule, Values } from "../validator/rule.js";

const RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

type Ranges = { readonly list: Selected<readonly string[]>; readonly annotation: Selected<string> };

/** Kubernetes trims each entry of a Service. */
function trimmedList({ list }: Ranges): RangeSource {
  const plain = rangeList(list);
  return {
    ...plain,
    entries: (values) =>
      plain.entries(values).map((item) => (typeof item === "string" ? trimSpace(item) : item)),
    cel: (scope, side) =>
      scope.variable(
        `${side === "old" ? "old " : ""}trimmed ranges`,
        `${plain.cel(scope, side)}.map(range, range.trim())`,
      ),
  };
}

/** The annotation counts only while the list is not set. */
function annotationList(fields: Ranges): RangeSource {
  const [list, annotation] = [selectorOf(fields.list), selectorOf(fields.annotation)];
  return {
    reads: { list, annotation },
    path: annotation.path,
    entries(values) {
      const text = values.list === undefined ? trimSpace(String(values.annotation ?? "")) : "";
      return text === "" ? [] : text.split(",").map(trimSpace);
    },
    cel(scope, side) {
      const text = scope[side](annotation);
      const entries = `${scope[side](list).isSet} || ${text}.trim() == "" ? [] : ${text}.split(",").map(range, range.trim())`;
      return scope.variable(`${side === "old" ? "old " : ""}annotation ranges`, entries);
    },
  };
}

function annotationNeedsLoadBalancer(fields: Ranges, type: Selected<string>): Rule {
  const source = annotationList(fields);
  const misplaced = fieldError.forbidden(source.path, 'may be set only when spec.type is "LoadBalancer"');
  const inAnyOrder = (values: Values): string => source.entries(values).toSorted().join();

  function violations(scope: CelScope): string {
    const [now, old] = [source.cel(scope, "now"), source.cel(scope, "old")];
    const [nowType, oldType] = [scope.now(selectorOf(type)), scope.old(selectorOf(type))];
    const isUnchanged = and(
      `${nowType} == ${oldType}`,
      `size(${now}) == size(${old})`,
      `${now}.all(a, size(${now}.filter(b, a == b)) == size(${old}.filter(b, a == b)))`,
    );
    return `${and(`size(${now}) > 0`, `${nowType} != "LoadBalancer"`, not(isUnchanged))} ? [${scope.report(misplaced)}] : []`;
  }

  return stateRule(
    {
      description: misplaced.detail,
      reads: { ...fields, type },
      check: (values) =>
        values.type !== "LoadBalancer" && source.entries(values).length > 0 ? misplaced : undefined,
      unchanged: (now, old) => () => now.type === old.type && inAnyOrder(now) === inAnyOrder(old),
    },
    { shallow: true, celSearch: { violations } },
  );
}

function annotationIsNotShadowed(reads: Ranges): Rule {
  const ignored = fieldError.forbidden(
    pathOf(reads.annotation),
    `is ignored while ${pathOf(reads.list)} is set`,
  );
  return stateRule(
    {
      description:
        "The source-ranges annotation is ignored, because `spec.loadBalancerSourceRanges` is set too.",
      reads,
      check: ({ list, annotation = "" }) => (list && trimSpace(annotation) !== "" ? ignored : undefined),
      cel: ({ list, annotation }) => not(and(list.isSet, `${annotation}.trim() != ""`)),
    },
    { shallow: true, celError: ignored },
  );
}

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
    const ranges = {
      list: spec.loadBalancerSourceRanges,
      annotation: entry(metadata.annotations, RANGES_ANNOTATION),
    };
    const sources = [trimmedList(ranges), annotationList(ranges)];
    return {
      "source-range-cidr": sourceRangeCidr(
        `Each entry of \`spec.loadBalancerSourceRanges\`, or else of the annotation \`${RANGES_ANNOTATION}\`, must be a CIDR once trimmed.`,
        sources,
      ),
      "source-range-service-type": allOf(
        "Source ranges may be set only when `spec.type` is `LoadBalancer`.",
        [onlyWhen(ranges.list, spec.type, "LoadBalancer"), annotationNeedsLoadBalancer(ranges, spec.type)],
      ),
      ...sourceRangeWarnings(sources),
      "source-range-annotation-ignored": warning(annotationIsNotShadowed(ranges)),
    };
  },
});
