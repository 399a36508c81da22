import { groupedBy } from "../../base/distinct.js";
import { type Markup, markup } from "../../base/text/markup.js";
import { type Location, type OutputFormat, type Problem, severityOf } from "./report.js";
import { objectName, summaryLine, violationText } from "./text.js";

/** A warning that fails nothing is a skipped test, which GitLab and Jenkins count apart. */
type Status = "failure" | "error" | "skipped";

interface TestCase {
  readonly suite: string;
  readonly status: Status | undefined;
  readonly xml: Markup;
}

const countsOf = (cases: readonly TestCase[]): Markup => {
  const count = (wanted: Status): number => cases.filter(({ status }) => status === wanted).length;
  return markup`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
};

/** The counts come first in the document, so the cases are kept until the end. */
export class JunitCases {
  readonly #cases: TestCase[] = [];
  readonly #uses = new Map<string, number>();

  add(status: Status, subject: string, title: string, text: string, location: Location | undefined): void {
    const suite = location?.sourceFile.name ?? "fieldgate";
    // GitLab shows only the first of two cases with one name.
    const id = JSON.stringify([suite, subject, title]);
    const use = (this.#uses.get(id) ?? 0) + 1;
    this.#uses.set(id, use);
    const [name, file] = [use > 1 ? `${title} (${use})` : title, location ? markup` file="${suite}"` : ""];
    const body = location ? `${location.sourceFile.describe(location.offset)}: ${text}` : text;
    const xml = markup`<testcase classname="${subject}" name="${name}"${file}><${status} message="${text}">${body}</${status}></testcase>\n`;
    this.#cases.push({ suite, status, xml });
  }

  addProblem(status: Status, { subject, message, location }: Problem): void {
    this.add(status, subject, status === "error" ? "cannot be read" : "warning", message, location);
  }

  /** The lines of the summary are a case too, because Jenkins takes a file with no case for a fault. */
  write(write: (text: string) => void, summary: readonly string[]): void {
    const xml = markup`<testcase classname="fieldgate" name="summary"><system-out>${summary.map((line) => markup`${line}\n`)}</system-out></testcase>\n`;
    const cases = [...this.#cases, { suite: "fieldgate", status: undefined, xml }];
    write(
      markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="fieldgate" ${countsOf(cases)}>\n`.text,
    );
    for (const [name, own] of groupedBy(cases, ({ suite }) => suite))
      write(
        markup`<testsuite name="${name}" ${countsOf(own)}>\n${own.map(({ xml }) => xml)}</testsuite>\n`.text,
      );
    write("</testsuites>\n");
  }
}

export function junitFormat(write: (text: string) => void, failOnWarnings: boolean): OutputFormat {
  const cases = new JunitCases();
  return {
    violation(violation) {
      const { finding, object, location } = violation;
      const severity = severityOf(finding);
      const status =
        severity === "error" || (severity === "warning" && failOnWarnings) ? "failure" : "skipped";
      cases.add(
        status,
        objectName(object),
        `${finding.rule}: ${finding.error.path}`,
        violationText(violation),
        location,
      );
    },
    end(summary) {
      for (const problem of summary.problems) cases.addProblem("error", problem);
      for (const caution of summary.cautions)
        cases.addProblem(failOnWarnings ? "failure" : "skipped", caution);
      cases.write(write, [...Array.from(summary.skipped, (one) => `skipped: ${one}`), summaryLine(summary)]);
    },
  };
}
