import { type Exception, isException } from "./exception.js";
import { isValidator, type Validator } from "./validator.js";
import { isWorkloadKind, type WorkloadKind } from "./workload-kind.js";

/** Anything that a module of validators may export. */
export type Definition = Validator | Exception | WorkloadKind;

export function isDefinition(value: unknown): value is Definition {
  return isValidator(value) || isException(value) || isWorkloadKind(value);
}
