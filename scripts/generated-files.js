import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

function fieldgate(...args) {
  return execFileSync(process.execPath, [CLI, ...args], { encoding: "utf8", env: {}, stdio: "pipe" });
}

function manifests(what) {
  return `# The output of \`fieldgate manifests ${what}\`. Update it with \`npm run generate\`.\n${fieldgate("manifests", what)}`;
}

/** Spreads the objects of an install over files, by their kinds. */
function installFiles(flags, kindsByPath) {
  const documents = fieldgate("manifests", "install", "--image=fieldgate", ...flags).split(/^---\n/m);
  const header =
    "# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.\n";
  const textOf = (kinds) =>
    documents.filter((one) => new RegExp(`^kind: (${kinds})$`, "m").test(one)).join("---\n");
  return Object.fromEntries(
    Object.entries(kindsByPath).map(([path, kinds]) => [path, header + textOf(kinds)]),
  );
}

function chartFiles() {
  const folder = mkdtempSync(join(tmpdir(), "fieldgate-"));
  try {
    fieldgate("manifests", "install", `--chart=${folder}`);
    const paths = readdirSync(folder, { recursive: true }).filter((path) =>
      statSync(join(folder, path)).isFile(),
    );
    return Object.fromEntries(
      paths.map((path) => [`deploy/chart/${path}`, readFileSync(join(folder, path), "utf8")]),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const RULES_PAGE = `# Rule reference

The output of \`fieldgate rules -o markdown\`; \`npm run generate\` updates it.
[How rules are applied](verdicts.md) explains the columns, "not set" and ratcheting.

`;

/** What each file that is derived from the source should hold, by path. */
export function generatedFiles() {
  return {
    ...installFiles([], {
      "deploy/server/namespace.yaml": "Namespace",
      "deploy/server/rbac.yaml": "ServiceAccount|(Cluster)?Role(Binding)?",
      "deploy/server/secret.yaml": "Secret",
      "deploy/server/service.yaml": "Service",
      "deploy/server/deployment.yaml": "Deployment",
      "deploy/server/disruption-budget.yaml": "PodDisruptionBudget",
    }),
    ...installFiles(["--cert-manager"], {
      "deploy/cert-manager/server/certificates.yaml": "Issuer|Certificate",
    }),
    ...installFiles(["--no-built-in", "--validators=fieldgate/best-practices", "--watch-overrides"], {
      "deploy/best-practices/overrides/crd.yaml": "CustomResourceDefinition",
      "deploy/best-practices/server/server.yaml": "(?!CustomResourceDefinition|ValidatingWebhook).*",
      "deploy/best-practices/registration/webhook.yaml": "ValidatingWebhookConfiguration",
    }),
    ...chartFiles(),
    "deploy/registration/webhook.yaml": manifests("webhook"),
    "deploy/policies/policies.yaml": manifests("policy"),
    "deploy/audit/cluster-role.yaml": manifests("audit-role"),
    "docs/reference/rules.md": RULES_PAGE + fieldgate("rules", "-o", "markdown"),
  };
}
