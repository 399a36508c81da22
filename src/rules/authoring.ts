// All that a validator is written with. The built-in kinds import nothing else.
export { z } from "zod";
export { celString } from "../base/cel/syntax.js";
export { type FieldError, fieldError } from "../k8s/field/error.js";
export type { Path } from "../k8s/field/path.js";
export type { LabelSelector } from "../k8s/scope/label-selector.js";
export { appendOnly } from "./blocks/append-only.js";
export { allOf, warning, when } from "./blocks/combine.js";
export { frozen } from "./blocks/frozen.js";
export { requesterRule, rule, transitionRule } from "./blocks/functions.js";
export { immutable } from "./blocks/immutable.js";
export { legacyField } from "./blocks/legacy-field.js";
export { must } from "./blocks/must.js";
export { onConnect, onCreate, onDelete } from "./blocks/occasions.js";
export { noCoveredRange, noHostBits, noOverlap } from "./blocks/ranges.js";
export { atLeastOneOf, atMostOneOf, exactlyOneOf, required } from "./blocks/required.js";
export { unique } from "./blocks/unique.js";
export { uniqueInCluster, uniqueInNamespace, uniqueToNamespace } from "./blocks/unique-across.js";
export { cidr, dnsLabel, dnsSubdomain, oneOf, onlyWhen } from "./blocks/values.js";
export type { Rule, User } from "./checks/rule.js";
export {
  and,
  changed,
  duration,
  each,
  eachEntry,
  entry,
  ifSet,
  imageReference,
  ipAddress,
  ipRange,
  isSet,
  not,
  old,
  or,
  present,
  quantity,
  same,
  selects,
  semver,
  url,
} from "./language/functions.js";
export { type Text, text } from "./language/text.js";
export type {
  Condition,
  Duration,
  Field,
  ImageReference,
  IpAddress,
  IpRange,
  Quantity,
  Url,
  Version,
} from "./language/types.js";
export { emptyIsSet, keyedList } from "./schema/from-zod.js";
export { labelSelector } from "./schema/label-selector.js";
export type { OtherKind } from "./validator/context.js";
export { defineValidator } from "./validator/define.js";
export { defineWorkloadValidator, type PodFields } from "./validator/define-workload.js";
export { type Exception, except } from "./validator/exception.js";
export type { Validator, ValidatorOptions } from "./validator/validator.js";
export { type WorkloadKind, workloadKind } from "./validator/workload-kind.js";
