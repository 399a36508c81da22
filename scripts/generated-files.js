import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

function fieldgate(...args) {
  return execFileSync(process.execPath, [CLI, ...args], { encoding: "utf8", env: {}, stdio: "pipe" });
}

function manifests(what) {
  return `# The output of \`fieldgate manifests ${what}\`. Update it with \`npm run generate\`.\n${fieldgate("manifests", what)}`;
}

const RULES_PAGE = `# Rule reference

The output of \`fieldgate rules -o markdown\`; \`npm run generate\` updates it.
[How rules are applied](verdicts.md) explains the columns, "not set" and ratcheting.

`;

/** What each file that is derived from the validators should hold, by path. */
export const GENERATED_FILES = {
  "deploy/registration/webhook.yaml": () => manifests("webhook"),
  "deploy/policies/policies.yaml": () => manifests("policy"),
  "deploy/audit/cluster-role.yaml": () => manifests("audit-role"),
  "docs/rules.md": () => RULES_PAGE + fieldgate("rules", "-o", "markdown"),
};
