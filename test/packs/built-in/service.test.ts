import { creates, updates } from "../../support/findings.js";
import { RANGES_ANNOTATION, service } from "../../support/objects.js";

const R = "spec.loadBalancerSourceRanges";
const A = `metadata.annotations[${RANGES_ANNOTATION}]`;
const [a, b] = ["10.0.0.0/8", "11.0.0.0/8"];

creates([
  ["padding", service([` ${a}\t`, `${b}\u0085`]), []],
  ["what Go does not trim", service([`\ufeff${a}`]), [`source-range-cidr ${R}[0] Invalid`]],
  ["leading zeros", service(["010.0.0.0/8"]), [`source-range-cidr ${R}[0] Invalid`]],
  ["no type", service([a], undefined, null), [`source-range-service-type ${R} Forbidden`]],
  ["the annotation", service([], ` ${a} , ${b}`), []],
  ["a blank annotation", service(undefined, "  ", "ClusterIP"), []],
  [
    "a trailing comma",
    service(undefined, `x,${a},`),
    [`source-range-cidr ${A} Invalid`, `source-range-cidr ${A} Invalid`],
  ],
  [
    "the annotation on a ClusterIP",
    service(undefined, a, "ClusterIP"),
    [`source-range-service-type ${A} Forbidden`],
  ],
  [
    "advice on the annotation",
    service(undefined, `10.0.0.1/16,${a}`),
    [`warned: source-range-host-bits ${A} Invalid`, `warned: source-range-covered ${A} Invalid`],
  ],
  ["both", service([a], "x"), [`warned: source-range-annotation-ignored ${A} Forbidden`]],
]);

updates([
  [
    "an entry added beside a bad one",
    service(undefined, "x"),
    service(undefined, `${a}, x`),
    [`forgiven: source-range-cidr ${A} Invalid`],
  ],
  [
    "an ignored annotation comes into force",
    service([a], "x"),
    service([], "x"),
    [`source-range-cidr ${A} Invalid`],
  ],
  [
    "a misplaced annotation reordered",
    service(undefined, `${a},${b}`, "ClusterIP"),
    service(undefined, `${b}, ${a}`, "ClusterIP"),
    [`forgiven: source-range-service-type ${A} Forbidden`],
  ],
]);
