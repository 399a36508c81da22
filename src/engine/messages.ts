import { errorBody, errorDetail } from "../k8s/field/error.js";
import type { Finding } from "./finding.js";

/** What a finding says, without its field and rule id. */
export function findingMessage({ error, outcome, refusesPods }: Finding): string {
  if (outcome === "forgiven")
    return `unchanged, so allowed${refusesPods ? ", but its new Pods will be refused" : ""}: ${errorBody(error)}`;
  // "Forbidden" would misdescribe a write that goes through.
  const isBare = outcome === "warned" && error.value === undefined && error.detail !== "";
  return isBare ? errorDetail(error) : errorBody(error);
}
