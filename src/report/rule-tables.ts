import type { Kind, Registry } from "../engine/registry.js";
import { apiVersionOf } from "../formats/identity.js";
import { printable } from "../text/printing.js";
import { type ListedRule, rulesOfKind } from "./rule-listing.js";

function apiVersions({ group, versions }: Kind): string[] {
  return versions.map((version) => apiVersionOf({ group, version }));
}

function failure({ failurePolicy }: Kind): string {
  return `fails ${failurePolicy === "Fail" ? "closed" : "open"}`;
}

export function rulesAsText({ kinds }: Registry): string {
  const sections = kinds.map((kind) => {
    const rules = rulesOfKind(kind).map(
      ({ id, mode, sort, runsIn, description }) =>
        `  ${id} (${mode}, ${sort}; runs in ${runsIn.join(", ")})\n      ${printable(description).replaceAll("`", "")}\n`,
    );
    return `${kind.kind} (${apiVersions(kind).join(", ")}; ${failure(kind)})\n${rules.join("")}`;
  });
  return sections.join("\n");
}

function row({ id, mode, sort, runsIn, description }: ListedRule): string {
  const text = printable(description).replaceAll("|", "\\|").replaceAll("<", "&lt;");
  return `| \`${id}\` | ${mode} | ${sort} | ${runsIn.join(", ")} | ${text} |\n`;
}

export function rulesAsMarkdown({ kinds }: Registry): string {
  const sections = kinds.map((kind) => {
    const versions = apiVersions(kind).map((version) => `\`${version}\``);
    const about = `${versions.join(", ")}. Resource \`${kind.resource}\`, ${kind.scope === "Cluster" ? "cluster-scoped" : "namespaced"}, ${failure(kind)}.`;
    const header = "| Rule | Mode | Type | Runs in | Description |\n|---|---|---|---|---|\n";
    return `## ${kind.kind}\n\n${about}\n\n${header}${rulesOfKind(kind).map(row).join("")}`;
  });
  return sections.join("\n");
}
