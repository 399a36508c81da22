import { shorten } from "../../base/text/printing.js";
import { withRuleId } from "../../k8s/field/error.js";
import { type Finding, findingMessage } from "../finding.js";
import { moreText, type Tally } from "./tally.js";

// The API server's limits: past the total it cuts every warning short and drops the rest.
const MAX_WARNING_LENGTH = 256;
const MAX_TOTAL_BYTES = 4096;

const ROOM_FOR_COUNT = 64;

/** The lengths to which a warning's values are cut, in turn, until it fits. */
const ROOMS_FOR_VALUES = [undefined, 96, 72, 56, 40, 28, 16, 8];
const SHORT_PATH_LENGTH = 64;
const MAX_KEPT_LINK_LENGTH = 160;

/** Cuts the words before the last link, since half a link is of no use. */
export function fitWarning(text: string, room: number = MAX_WARNING_LENGTH): string {
  const link = /\bhttps?:\/\/\S+(?!.*:\/\/)/.exec(text);
  if (text.length <= room || link === null || link.index + link[0].length <= room - "...".length)
    return shorten(text, room);
  if (link[0].length > MAX_KEPT_LINK_LENGTH) return shorten(text, room);
  return `${shorten(text.slice(0, link.index).trimEnd(), room - link[0].length - 1)} ${link[0]}`;
}

function warningOf(finding: Finding): string {
  const [path, suffix] = [`${finding.error.path}`, withRuleId("", finding.rule)];
  const room = MAX_WARNING_LENGTH - suffix.length;
  let message = "";
  for (const roomForValues of ROOMS_FOR_VALUES) {
    message = `: ${findingMessage(finding, roomForValues)}`;
    if (path.length + message.length <= room) break;
  }
  return (
    fitWarning(shorten(path, Math.max(SHORT_PATH_LENGTH, room - message.length)) + message, room) + suffix
  );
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
