import { counted } from "../../base/text/words.js";
import type { Finding, Outcome } from "../finding.js";

/** An answer lists no more causes than this, and the room for warnings runs out sooner. */
export const MAX_CAUSES = 100;

/** The first findings that deny, or that do not, and how many there were. */
export interface FirstFindings {
  readonly first: Finding[];
  total: number;
}

export interface RuleCount {
  readonly rule: string;
  readonly outcome: Outcome;
  count: number;
}

/** Such as `3 more errors`, or `at least 900 more errors`. */
export function moreText(hidden: number, noun: string, { isComplete }: Tally): string {
  return `${isComplete ? "" : "at least "}${counted(hidden, `more ${noun}`)}`;
}

/** What is kept of a review's findings, in bounded memory however many there are. */
export class Tally {
  readonly denials: FirstFindings = { first: [], total: 0 };
  readonly warnings: FirstFindings = { first: [], total: 0 };
  /** Those that only the log and the metrics get. */
  readonly silent: FirstFindings = { first: [], total: 0 };
  /** The names of the overrides that changed the verdict. */
  readonly overrides: string[] = [];
  readonly failures: Finding[] = [];
  readonly counts: RuleCount[] = [];
  /** If it is not, the totals are lower bounds. */
  isComplete = true;

  add(finding: Finding): void {
    const { rule, outcome, overrides = [] } = finding;
    for (const name of overrides) if (!this.overrides.includes(name)) this.overrides.push(name);
    if (outcome === "skipped") return;
    const kept = finding.denies ? this.denials : finding.isSilent ? this.silent : this.warnings;
    kept.total++;
    if (outcome === "error") {
      // First, so that no flood of violations hides a broken rule.
      this.failures.push(finding);
      kept.first.unshift(finding);
      kept.first.splice(MAX_CAUSES);
    } else if (kept.first.length < MAX_CAUSES) {
      kept.first.push(finding);
    }

    const known = this.counts.findLast((one) => one.rule === rule && one.outcome === outcome);
    if (known === undefined) this.counts.push({ rule, outcome, count: 1 });
    else known.count++;
  }
}
