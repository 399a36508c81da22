import { VISIBLE_METADATA } from "../../../k8s/structural/nodes.js";
import type { Check } from "../../../rules/checks/check.js";

/** Why a check cannot go into a CRD. */
export class StaysOut extends Error {}

/** Runs a step, and gives the reason if it stays out. */
export function attempt(step: () => void): string | undefined {
  try {
    step();
    return undefined;
  } catch (error) {
    if (error instanceof StaysOut) return error.message;
    if (error instanceof SyntaxError) return `its CEL has an error: ${error.message}`;
    throw error;
  }
}

/** Why no CRD can hold a check, whatever its schema. */
export function whyNeverInCrd(check: Check): string | undefined {
  if (check.needsUser) return "a CRD rule cannot see the requesting user";
  if (check.lookups.length > 0) return "a CRD rule cannot see other objects";
  if (check.params.length > 0) return "a CRD rule cannot follow a parameter";
  const hidden = check.fields.find(
    ({ steps: [top, second] }) =>
      top === undefined || (top.name === "metadata" && !VISIBLE_METADATA.includes(second?.name ?? "")),
  );
  if (hidden !== undefined) {
    const isLabel = ["labels", "annotations"].includes(hidden.steps[1]?.name ?? "");
    return isLabel
      ? "annotations and labels are invisible to CRD rules"
      : "a CRD rule sees only the name and generateName of metadata";
  }
  return check.cel === undefined ? "it has no CEL form" : undefined;
}
