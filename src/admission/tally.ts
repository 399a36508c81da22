import type { Finding, Outcome } from "../engine/evaluate.js";

/** An answer lists no more causes than this, and the warning budget runs out sooner. */
export const MAX_CAUSES = 100;

/** The first findings of a sort, and how many there were. */
export interface Sample {
  readonly first: Finding[];
  total: number;
}

export interface RuleCount {
  readonly rule: string;
  readonly outcome: Outcome;
  count: number;
}

/** What is kept of a review's findings, in bounded memory however many there are. */
export class Tally {
  readonly denials: Sample = { first: [], total: 0 };
  readonly warnings: Sample = { first: [], total: 0 };
  readonly crashes: Finding[] = [];
  readonly counts: RuleCount[] = [];

  add(finding: Finding): void {
    const sample = finding.denies ? this.denials : this.warnings;
    sample.total++;
    if (finding.outcome === "error") {
      // First, so that no flood of violations hides a broken rule.
      this.crashes.push(finding);
      sample.first.unshift(finding);
      sample.first.splice(MAX_CAUSES);
    } else if (sample.first.length < MAX_CAUSES) {
      sample.first.push(finding);
    }

    const { rule, outcome } = finding;
    const counted = this.counts.findLast((one) => one.rule === rule && one.outcome === outcome);
    if (counted === undefined) this.counts.push({ rule, outcome, count: 1 });
    else counted.count++;
  }
}
