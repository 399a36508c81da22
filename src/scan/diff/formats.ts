import { printable } from "../../base/text/printing.js";
import { counted } from "../../base/text/words.js";
import { changeLine, subjectOf } from "../../k8s/diff/change-text.js";
import { printManifests } from "../../k8s/manifests/print.js";
import type { Write } from "../../k8s/witness/threat.js";
import { positionOf, withPosition } from "../report/json.js";
import { JsonList, jsonText } from "../report/json-stream.js";
import { JunitCases } from "../report/junit.js";
import { problemText } from "../report/report.js";
import { SarifLog, sarifRule } from "../report/sarif-log.js";
import { type Diff, isFailure, type ReportedChange } from "./diff.js";

export interface DiffOutput {
  write(text: string): void;
  readonly failOnReview: boolean;
  readonly showsWitnesses: boolean;
  /** fieldgate's own. */
  readonly version: string;
}

type Standing = ReportedChange["severity"] | "accepted";

const standingOf = ({ severity, accepted }: ReportedChange): Standing =>
  accepted === undefined ? severity : "accepted";

function summaryOf({ changes, crds }: Diff): Record<Standing | "crds", number> {
  const summary = { crds, breaking: 0, review: 0, safe: 0, accepted: 0 };
  for (const change of changes) summary[standingOf(change)]++;
  return summary;
}

function summaryLine(diff: Diff): string {
  const { crds, breaking, review, safe, accepted } = summaryOf(diff);
  const counts = `${breaking} breaking, ${review} to review, ${safe} safe${accepted > 0 ? `, ${accepted} accepted` : ""}`;
  return `${counted(crds, "CRD")} compared: ${diff.changes.length > 0 ? counts : "no changes"}`;
}

const textOf = (change: ReportedChange): string =>
  changeLine(change) +
  (change.accepted === undefined ? "" : ` (${change.severity}: ${printable(change.accepted)})`);

function witnessText({ object, from, subresource }: Write): string {
  const update = `# The stored object, and then the update${subresource ? " of its status" : ""}:\n`;
  return (from ? update + printManifests([from, object]) : printManifests([object])).replace(
    /^(?=.)/gm,
    "    ",
  );
}

/** A regenerated CRD often rewords hundreds of descriptions, so those share one line. */
function text(diff: Diff, { write, showsWitnesses }: DiffOutput): void {
  const reworded = diff.changes.filter(
    ({ what, accepted }) => what === "description" && accepted === undefined,
  );
  const folded = new Set(reworded.length > 3 ? reworded : []);
  for (const change of diff.changes.filter((one) => !folded.has(one))) {
    const { sourceFile, offset } = change.location;
    write(`${sourceFile.describe(offset)}: ${standingOf(change)}: ${textOf(change)}\n`);
    if (showsWitnesses && change.witness) write(witnessText(change.witness));
  }
  if (folded.size > 0) write(`safe: ${folded.size} descriptions differ, which -o json lists\n`);
  for (const caution of diff.cautions) write(`warning: ${printable(problemText(caution))}\n`);
  write(`${summaryLine(diff)}\n`);
}

function json(diff: Diff, { write }: DiffOutput): void {
  const changes = new JsonList(write, '{"changes":');
  for (const {
    id,
    severity,
    accepted,
    crd,
    version,
    field,
    what,
    from,
    to,
    message,
    stored,
    witness,
    location,
  } of diff.changes) {
    changes.add({
      ...{ id, severity, accepted, crd, version, path: field?.toString(), change: what, from, to, message },
      stored: stored.name,
      storedDetail: `a stored object ${stored.text}`,
      witness: witness?.from ? undefined : witness?.object,
      witnessUpdate: witness?.from && {
        from: witness.from,
        to: witness.object,
        subresource: witness.subresource,
      },
      ...positionOf(location),
    });
  }
  changes.close(
    `,\n${jsonText({ cautions: diff.cautions.map(withPosition), summary: summaryOf(diff) }).slice(1)}`,
  );
}

const ADVICE = "Undo the change, or accept its id with a reason in the file of --accept.";

/** Safe and accepted changes are left out, since each result becomes a comment on the pull request. */
function sarif(diff: Diff, { write, version, failOnReview }: DiffOutput): void {
  const log = new SarifLog(write, version, [
    sarifRule(
      "crd-diff/breaking",
      "A change to a CRD refuses, loses or hides objects that were valid.",
      ADVICE,
    ),
    sarifRule(
      "crd-diff/review",
      "A change to a CRD may affect its users, and a person must decide.",
      ADVICE,
      true,
    ),
  ]);
  for (const change of diff.changes.filter((one) => isFailure(one, true))) {
    const level = isFailure(change, failOnReview) ? "error" : "warning";
    log.add({
      ruleId: `crd-diff/${change.severity}`,
      level,
      text: textOf(change),
      name: subjectOf(change),
      location: change.location,
    });
  }
  log.close({ problems: [], cautions: diff.cautions, skipped: [] }, summaryOf(diff));
}

function junit(diff: Diff, { write, failOnReview }: DiffOutput): void {
  const cases = new JunitCases();
  for (const change of diff.changes.filter(({ severity }) => severity !== "safe")) {
    const status = isFailure(change, failOnReview) ? "failure" : "skipped";
    cases.add(
      status,
      subjectOf(change),
      change.id,
      `${standingOf(change)}: ${textOf(change)}`,
      change.location,
    );
  }
  for (const caution of diff.cautions) cases.addProblem("skipped", caution);
  cases.write(write, [summaryLine(diff)]);
}

export const DIFF_FORMATS = { text, json, sarif, junit } as const;
