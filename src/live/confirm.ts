import { Tally } from "../admission/tally.js";
import type { Finding, OnFinding } from "../engine/evaluate.js";
import { Doubts, type Fetch, type Inquiry, Unanswered } from "./inquiry.js";

interface Round {
  readonly tally: Tally;
  /** The grounds of its denials, and of its warnings, that only a cache has vouched for. */
  readonly ofDenials: Doubts;
  readonly ofWarnings: Doubts;
}

function roundOf(inquiry: Inquiry, judge: (onFinding: OnFinding) => void): Round {
  const round = { tally: new Tally(), ofDenials: new Doubts(), ofWarnings: new Doubts() };
  const unanswered: Finding[] = [];
  judge((finding) => {
    if (finding.thrown instanceof Unanswered) return void unanswered.push(finding);
    round.tally.add(finding);
    // What is forgiven is allowed either way, and must not cost a call on every update.
    for (const reading of finding.outcome === "forgiven" ? [] : (finding.grounds ?? []))
      if (!inquiry.isConfirmed(reading)) (finding.denies ? round.ofDenials : round.ofWarnings).add(reading);
  });
  // Beside a denial that is certain, a failed call would only turn a clear answer into an internal error.
  if (round.tally.denials.total === 0) for (const finding of unanswered) round.tally.add(finding);
  return round;
}

/**
 * Judges from the caches, asks the API server about whatever a denial or a warning rests on, and judges again.
 * It ends, since each round turns at least one doubt into an answer or into an error that stops its rule.
 */
export async function confirmedTally(
  inquiry: Inquiry,
  judge: (onFinding: OnFinding) => void,
  fetch: Fetch,
): Promise<Tally> {
  for (;;) {
    const { tally, ofDenials, ofWarnings } = roundOf(inquiry, judge);
    // In this order, so that warnings cannot use up the calls that a denial needs.
    const doubts = [ofDenials, inquiry.takeUnsafe(), ofWarnings].find(({ readings }) => readings.size > 0);
    if (doubts === undefined) return tally;
    await inquiry.confirm(doubts, fetch);
  }
}
