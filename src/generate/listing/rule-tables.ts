import { printable } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { apiVersionOf } from "../../k8s/identity.js";
import { exceptionText } from "../../rules/validator/exception.js";
import {
  kindsIn,
  type ListedOverride,
  type ListedParam,
  type ListedRule,
  rulesOfKind,
} from "./rule-listing.js";

function apiVersions({ group, versions }: Kind): string[] {
  return versions.map((version) => apiVersionOf({ group, version }));
}

function failure({ failurePolicy }: Kind): string {
  return `fails ${failurePolicy === "Fail" ? "closed" : "open"}`;
}

function paramText({ name, value, default: byDefault }: ListedParam): string {
  const [shown, usual] = [value, byDefault].map((one) => (one === null ? "not set" : JSON.stringify(one)));
  return `Parameter ${name}: ${shown}${shown === usual ? "" : ` (by default ${usual})`}.`;
}

function overrideText({ name, match = {}, action, params = {}, expires, reason }: ListedOverride): string {
  const pairs = (object: object): string[] =>
    Object.entries(object).map(([key, value]) => `${key} ${JSON.stringify(value)}`);
  const [what, where] = [
    [...(action ? [action] : []), ...pairs(params)].join(", "),
    listed(pairs(match), "and"),
  ];
  return `Override ${name}: ${what}${where && `, for ${where}`}${expires ? `, until ${expires}` : ""}${reason ? `: ${reason}` : ""}`;
}

const asSentence = (text: string): string => text.replace(/\.?$/, ".");

/** Sentences to print after a rule's description, about its parameters, its scope, its overrides and what it reads. */
function remarksOn(rule: ListedRule): string[] {
  const { params, scope, subresources, overrides, exceptions, reads, runsIn, notJudgedOn } = rule;
  return [
    ...params.map(paramText),
    ...(scope === "" ? [] : [`Only ${scope}.`]),
    ...(subresources.length > 0
      ? [`Sees the subresource${subresources.length > 1 ? "s" : ""} ${listed(subresources, "and")}.`]
      : []),
    ...(reads.length > 0
      ? [`Reads ${listed(reads, "and")}${runsIn.includes("policy") ? "" : ", and has no policy form"}.`]
      : []),
    ...[...overrides.map(overrideText), ...exceptions.map(exceptionText)].map(asSentence),
    ...notJudgedOn.map((gap) => `Not judged on ${gap}.`),
  ];
}

/** Kinds with the very same rules, as workloads have, are listed together. */
export function rulesAsText(registry: Registry, namespace?: string): string {
  const headings = new Map<string, string[]>();
  for (const kind of kindsIn(registry, namespace)) {
    const rules = rulesOfKind(kind, namespace).map((rule) => {
      const { id, mode, sort, runsIn, description } = rule;
      const lines = [description.replaceAll("`", ""), ...remarksOn(rule)].map(
        (line) => `      ${printable(line)}\n`,
      );
      return `  ${id} (${mode}, ${sort}; runs in ${runsIn.join(", ")})\n${lines.join("")}`;
    });
    const heading = `${kind.kind} (${apiVersions(kind).join(", ")}; ${failure(kind)})\n`;
    headings.set(rules.join(""), [...(headings.get(rules.join("")) ?? []), heading]);
  }
  return [...headings].map(([rules, above]) => above.join("") + rules).join("\n");
}

function row(rule: ListedRule): string {
  const { id, mode, sort, runsIn, description } = rule;
  const text = printable([description, ...remarksOn(rule)].join(" "))
    .replaceAll("|", "\\|")
    .replaceAll("<", "&lt;");
  return `| \`${id}\` | ${mode} | ${sort} | ${runsIn.join(", ")} | ${text} |\n`;
}

export function rulesAsMarkdown(registry: Registry, namespace?: string): string {
  const sections = kindsIn(registry, namespace).map((kind) => {
    const versions = apiVersions(kind).map((version) => `\`${version}\``);
    const scope =
      kind.scope === undefined ? "" : `${kind.scope === "Cluster" ? "cluster-scoped" : "namespaced"}, `;
    const about = `${versions.join(", ")}. Resource \`${kind.resource}\`, ${scope}${failure(kind)}.`;
    const header = "| Rule | Mode | Type | Runs in | Description |\n|---|---|---|---|---|\n";
    return `## ${kind.kind}\n\n${about}\n\n${header}${rulesOfKind(kind, namespace).map(row).join("")}`;
  });
  return sections.join("\n");
}
