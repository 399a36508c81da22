import { shorten } from "../../base/text/printing.js";
import { withRuleId } from "../../k8s/field/error.js";
import { type Finding, findingMessage } from "../finding.js";
import { moreText, type Tally } from "./tally.js";

// The API server's limits: past the total it cuts every warning short and drops the rest.
const MAX_WARNING_LENGTH = 256;
const MAX_TOTAL_BYTES = 4096;

const ROOM_FOR_COUNT = 64;

export function fitWarning(text: string, rule?: string): string {
  const suffix = rule === undefined ? "" : withRuleId("", rule);
  return shorten(text, MAX_WARNING_LENGTH - suffix.length) + suffix;
}

function warningOf(finding: Finding): string {
  return fitWarning(`${finding.error.path}: ${findingMessage(finding)}`, finding.rule);
}

export function warningsOf(tally: Tally): string[] {
  const { first, total } = tally.warnings;
  const warnings: string[] = [];
  let room = MAX_TOTAL_BYTES - ROOM_FOR_COUNT;
  for (const finding of first) {
    const warning = warningOf(finding);
    room -= Buffer.byteLength(warning);
    if (room < 0) break;
    warnings.push(warning);
  }
  const hidden = total - warnings.length;
  return hidden === 0 ? warnings : [...warnings, `and ${moreText(hidden, "warning", tally)}`];
}
