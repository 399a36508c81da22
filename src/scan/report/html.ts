import { createHash } from "node:crypto";
import { groupedBy } from "../../base/distinct.js";
import { Markup, markup } from "../../base/text/markup.js";
import { findingMessage } from "../../engine/finding.js";
import { SCRIPT, STYLE } from "./html-assets.js";
import { type OutputFormat, problemText, type ReportedFinding, severityOf } from "./report.js";
import { objectName, summaryLine } from "./text.js";

const SEVERITIES = ["error", "warning", "note"] as const;

interface Row {
  readonly severity: (typeof SEVERITIES)[number];
  readonly rule: string;
  readonly namespace: string;
  readonly html: Markup;
}

type Column = Exclude<keyof Row, "html">;

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The page can load nothing, and can run no script but its own. */
const POLICY = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;

function rowOf({ finding, object, location }: ReportedFinding): Row {
  const [{ rule, error, overrides = [] }, severity] = [finding, severityOf(finding)];
  const namespace = object.namespace || "(none)";
  const overlay = location?.overlay ? `, overlay ${location.overlay}` : "";
  const place = location
    ? markup` <small>${location.sourceFile.describe(location.offset)}${overlay}</small>`
    : "";
  const cause = overrides.length > 0 ? markup` <small>override ${overrides.join(", ")}</small>` : "";
  const cells = [
    rule,
    markup`${objectName(object)}${place}`,
    `${error.path}`,
    markup`${findingMessage(finding)}${cause}`,
  ];
  const html = markup`<tr data-severity="${severity}" data-rule="${rule}" data-namespace="${namespace}"><td class="${severity}">${severity}${cells.map((cell) => markup` <td>${cell}`)}\n`;
  return { severity, rule, namespace, html };
}

/** The largest group comes first. */
const groupsOf = (rows: readonly Row[], column: Column): [string, Row[]][] =>
  [...groupedBy(rows, (row) => row[column])].sort(([, a], [, b]) => b.length - a.length);

function totals(rows: readonly Row[], column: Column): Markup {
  const lines = groupsOf(rows, column).map(([value, own]) => {
    const counts = SEVERITIES.map(
      (one) => markup`<td>${own.filter(({ severity }) => severity === one).length}`,
    );
    return markup`<tr><td><button name="${column}" value="${value}">${value}</button>${counts}\n`;
  });
  return markup`<section><h2>By ${column}</h2><div><table id="by-${column}">
<thead><tr><th>Name<th>Errors<th>Warnings<th>Notes<tbody>
${lines}</table></div></section>`;
}

function choice(rows: readonly Row[], column: Column): Markup {
  const values = [...new Set(rows.map((row) => row[column]))].sort();
  const options = values.map((value) => markup`<option value="${value}">${value}`);
  return markup`<select name="${column}" aria-label="${column}"><option value="">Every ${column}${options}</select>`;
}

function list(title: string, items: readonly string[]): Markup {
  return items.length === 0
    ? markup``
    : markup`<h2>${title}</h2><ul>${items.map((one) => markup`<li>${one}`)}</ul>\n`;
}

/** The totals come first on the page, so the rows are kept until the end. It can be read with scripts turned off. */
export function htmlFormat(write: (text: string) => void): OutputFormat {
  const rows: Row[] = [];
  return {
    violation: (violation) => void rows.push(rowOf(violation)),
    end(summary) {
      const head = markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">
<title>fieldgate</title>
<style>${new Markup(STYLE)}</style>
<h1>fieldgate</h1>
<p>${summaryLine(summary)}</p>
${list("Could not be read", summary.problems.map(problemText))}${list("Warnings about the input", summary.cautions.map(problemText))}
<div class="totals">${totals(rows, "rule")}${totals(rows, "namespace")}</div>
${list("Skipped", [...summary.skipped])}
<h2>Violations</h2>
<form name="filters" hidden><input name="words" type="search" placeholder="Filter by any words" aria-label="words">
${choice(rows, "severity")}${choice(rows, "rule")}${choice(rows, "namespace")}<output name="count"></output></form>
<table id="violations"><thead><tr><th>Severity<th>Rule<th>Object<th>Field<th>Message<tbody>
`;
      write(head.text);
      for (const severity of SEVERITIES)
        for (const row of rows) if (row.severity === severity) write(row.html.text);
      write(`</table>\n<p><button id="more" hidden>Show more</button></p>\n<script>${SCRIPT}</script>\n`);
    },
  };
}
