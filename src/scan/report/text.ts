import { printable, shorten } from "../../base/text/printing.js";
import { counted } from "../../base/text/words.js";
import { findingMessage } from "../../engine/finding.js";
import { withRuleId } from "../../k8s/field/error.js";
import { MAX_NAME_LENGTH } from "../../k8s/field/status.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import {
  type Location,
  type OutputFormat,
  type Problem,
  type ReportedFinding,
  type Summary,
  severityOf,
} from "./report.js";

const EXCERPT_REACH = 80;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;
const STYLES = { error: "1;31", warning: "1;33", note: "1;36", faint: "2" } as const;

export interface TextOptions {
  write(text: string): void;
  writeProblem(text: string): void;
  readonly showsExcerpts: boolean;
  readonly hasColors: boolean;
}

export function objectName({ kind, namespace, name, generateName }: ObjectIdentity): string {
  const shown = shorten(generateName ? `${generateName}*` : name, MAX_NAME_LENGTH) || "(unnamed)";
  return printable(`${kind} ${namespace && `${shorten(namespace, MAX_NAME_LENGTH)}/`}${shown}`);
}

/** The object, the field, the message, the overrides that had a say, and the rule id. */
export function violationText({ finding, object, location }: ReportedFinding): string {
  const { error, rule, overrides = [] } = finding;
  const cause = overrides.length > 0 ? ` (override ${overrides.join(", ")})` : "";
  const subject = objectName(object) + (location?.overlay ? ` (overlay ${printable(location.overlay)})` : "");
  return withRuleId(
    [subject, `${error.path}`, findingMessage(finding) + cause].filter(Boolean).join(": "),
    rule,
  );
}

function excerpt({ sourceFile, offset }: Location): string {
  const { line, column } = sourceFile.positionOf(offset);
  const before = printable(sourceFile.text.slice(offset - Math.min(column - 1, EXCERPT_REACH), offset));
  const [after = ""] = sourceFile.text.slice(offset, offset + EXCERPT_REACH).split(/[\r\n]/);
  const width = [...before.replace(WIDE, "  ").replace(/\p{M}/gu, "")].length;
  const gutter = `  ${line} `;
  return `${gutter}| ${before}${printable(after)}\n${" ".repeat(gutter.length)}| ${" ".repeat(width)}^`;
}

export function summaryLine({
  checked,
  updates,
  withoutValidator,
  outOfScope,
  ignored,
  excluded,
  errors,
  warnings,
  notes,
  known,
  mended,
  problems,
}: Summary): string {
  const read = [
    `${counted(checked, "object")} checked${updates > 0 ? ` (${updates} as ${updates === 1 ? "an update" : "updates"})` : ""}`,
    `${withoutValidator} with no validator`,
    ...(outOfScope > 0 ? [`${outOfScope} out of scope`] : []),
    ...(ignored > 0 ? [`${counted(ignored, "other document")} ignored`] : []),
    ...(excluded > 0 ? [`${counted(excluded, "path")} excluded`] : []),
  ];
  const found = [
    counted(errors, "error"),
    counted(warnings, "warning"),
    ...(notes ? [counted(notes, "note")] : []),
    ...(problems.length > 0 ? [`${counted(problems.length, "input")} not read`] : []),
  ];
  const ofBaseline = known === undefined ? "" : `; baseline: ${known} known, ${mended} mended`;
  return `${read.join(", ")}: ${found.join(", ")}${ofBaseline}`;
}

export function textFormat({ write, writeProblem, showsExcerpts, hasColors }: TextOptions): OutputFormat {
  const paint = (style: keyof typeof STYLES, text: string): string =>
    hasColors ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  const excerptOf = (location: Location | undefined): string =>
    location && showsExcerpts ? `${paint("faint", excerpt(location))}\n` : "";
  const lineOf = ({ subject, location, message }: Problem, label: string): string =>
    `${location?.sourceFile.describe(location.offset) ?? printable(subject)}: ${label}: ${printable(message)}\n${excerptOf(location)}`;

  return {
    violation(violation) {
      const { finding, location } = violation;
      const severity = severityOf(finding);
      const position = location ? `${location.sourceFile.describe(location.offset)}: ` : "";
      write(`${position}${paint(severity, severity)}: ${violationText(violation)}\n${excerptOf(location)}`);
    },
    end(summary) {
      for (const problem of summary.problems) writeProblem(lineOf(problem, paint("error", "cannot read")));
      for (const caution of summary.cautions) write(lineOf(caution, paint("warning", "warning")));
      for (const reason of summary.skipped) write(`skipped: ${printable(reason)}\n`);
      write(`${summaryLine(summary)}\n`);
    },
  };
}
