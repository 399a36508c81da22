import { counted } from "../../base/text/words.js";
import type { Finding } from "../../engine/finding.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import type { SourceFile } from "../../k8s/manifests/source-file.js";
import type { Baseline } from "./baseline.js";

export interface Location {
  readonly sourceFile: SourceFile;
  readonly offset: number;
  /** The kustomization that gave the object its namespace. */
  readonly overlay?: string;
}

export interface ReportedFinding {
  readonly finding: Finding;
  readonly object: ObjectIdentity;
  /** `undefined` for an object in a cluster. */
  readonly location?: Location | undefined;
}

/** Input that could not be read, so that the result cannot be called clean. */
export interface Problem {
  /** A file, or a kind. */
  readonly subject: string;
  readonly location?: Location | undefined;
  readonly message: string;
}

export const problemText = ({ subject, location, message }: Problem): string =>
  `${location?.sourceFile.describe(location.offset) ?? subject}: ${message}`;

export interface Summary {
  checked: number;
  /** Of the checked objects, those judged against an old one. */
  updates: number;
  withoutValidator: number;
  /** Objects of a kind with validators, none of which judges them. */
  outOfScope: number;
  /** Documents found in folders that are not Kubernetes objects. */
  ignored: number;
  /** Files that are not objects until kustomize or Helm renders them. */
  patches: number;
  templates: number;
  /** Files and folders that `--exclude` names. */
  excluded: number;
  /** Values that hold a variable with no value. It is left out while there is none. */
  unjudged?: number;
  errors: number;
  warnings: number;
  /** It is left out while there is none. */
  notes?: number;
  /** With a baseline: its violations that were found again, and those that were not. Neither is among the other counts. */
  known?: number;
  mended?: number;
  readonly problems: Problem[];
  /** Warnings about the input itself, or about the rules. They count among `warnings`. */
  readonly cautions: Problem[];
  /** Kinds and rules that were left out, each with the reason. */
  readonly skipped: Set<string>;
}

/** An output format. Violations are written as they come, so that their number costs no memory. */
export interface OutputFormat {
  violation(violation: ReportedFinding): void;
  end(summary: Summary): void;
}

/** A note is what an override lets through with `Audit`. It fails nothing. */
export function severityOf({ denies, outcome }: Finding): "error" | "warning" | "note" {
  return denies ? "error" : outcome === "audited" ? "note" : "warning";
}

/** What `check` and `audit` write to. */
export class Report {
  readonly summary: Summary = {
    checked: 0,
    updates: 0,
    withoutValidator: 0,
    outOfScope: 0,
    ignored: 0,
    patches: 0,
    templates: 0,
    excluded: 0,
    errors: 0,
    warnings: 0,
    problems: [],
    cautions: [],
    skipped: new Set(),
  };
  readonly #format: OutputFormat;
  /** How many violations each override has excused. */
  readonly #excused = new Map<string, number>();

  readonly #baseline: Baseline | undefined;

  constructor(format: OutputFormat, baseline?: Baseline) {
    this.#format = format;
    this.#baseline = baseline;
  }

  add(violation: ReportedFinding): void {
    const { finding } = violation;
    if (finding.outcome === "skipped") {
      for (const name of finding.overrides ?? []) this.#excused.set(name, (this.#excused.get(name) ?? 0) + 1);
    } else if (this.#baseline?.isNew(violation) !== false) this.#show(violation);
  }

  #show(violation: ReportedFinding): void {
    const counter = `${severityOf(violation.finding)}s` as const;
    this.summary[counter] = (this.summary[counter] ?? 0) + 1;
    this.#format.violation(violation);
  }

  caution(caution: Problem): void {
    this.summary.warnings++;
    this.summary.cautions.push(caution);
  }

  /** Finishes the output, and gives the exit code. */
  end({
    failOnWarnings,
    failOnEmpty,
  }: {
    readonly failOnWarnings?: boolean;
    readonly failOnEmpty?: boolean;
  }): 0 | 1 | 2 {
    const baseline = this.#baseline;
    for (const violation of baseline?.rest() ?? []) this.#show(violation);
    if (baseline) Object.assign(this.summary, { known: baseline.known, mended: baseline.mended });
    const { problems, checked, errors, warnings } = this.summary;
    const isEmpty = failOnEmpty && checked === 0;
    for (const [name, count] of this.#excused)
      this.summary.skipped.add(`${counted(count, "violation")} that the override ${name} excuses`);
    if (isEmpty) this.summary.skipped.add("everything, so --fail-on-empty fails the command");
    this.#format.end(this.summary);
    if (problems.length > 0 || isEmpty) return 2;
    return errors > 0 || (failOnWarnings && warnings > 0) ? 1 : 0;
  }
}
