import { type Command, InvalidArgumentError } from "commander";
import { OLDEST_KUBERNETES } from "../base/cel/version.js";
import type { ServiceAccount } from "../generate/registration/rbac.js";
import type { DenyCode } from "../k8s/field/status.js";
import { readCaFile } from "./ca-file.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { addInstall } from "./manifests-install.js";
import { addMatchOptions, exemptionsOf, loadAndTellGaps, type MatchFlags } from "./matching.js";
import {
  addRuleOptions,
  denyCodeOption,
  integer,
  namespaceName,
  objectName,
  watchOverridesOption,
} from "./options.js";
import { addReportsOptions, type ReportsFlags } from "./reports-flags.js";
import { print, tell } from "./terminal.js";

interface WebhookFlags extends MatchFlags {
  readonly name: string;
  readonly namespace: string;
  readonly service: string;
  readonly url?: string;
  readonly caFile?: string;
  readonly timeout: number;
}

interface AccountFlags extends RegistryFlags {
  readonly namespace: string;
  readonly serviceAccount: string;
}

const accountOf = ({ serviceAccount, namespace }: AccountFlags): ServiceAccount => ({
  name: serviceAccount,
  namespace,
});

function addAccountOptions(command: Command): Command {
  return addRuleOptions(
    command
      .option("--namespace <name>", "the server's namespace", namespaceName, "fieldgate-system")
      .option("--service-account <name>", "the server's ServiceAccount", objectName, "fieldgate")
      .addOption(watchOverridesOption()),
  );
}

function serverUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "https:" && !(url.username || url.password || url.search || url.hash)) {
    return url.origin + url.pathname.replace(/\/(validate)?$/, "");
  }
  throw new InvalidArgumentError("Give https://HOST:PORT, with no user, query or fragment.");
}

async function printAll(manifests: readonly object[]): Promise<void> {
  const { printManifests } = await import("../k8s/manifests/print.js");
  const { keptFromFlux } = await import("../generate/install/flux.js");
  print(printManifests(manifests.map(keptFromFlux)));
}

async function webhook(flags: WebhookFlags): Promise<void> {
  const { webhookConfiguration } = await import("../generate/registration/webhook-configuration.js");
  const ca = await readCaFile("--ca-file", flags.caFile);
  const target = { ...flags, url: flags.url, ca, timeoutSeconds: flags.timeout };
  await printAll([webhookConfiguration(await loadAndTellGaps(flags), target, exemptionsOf(flags))]);
}

async function policy(flags: MatchFlags & { readonly denyCode: DenyCode }): Promise<void> {
  const { compilePolicies } = await import("../generate/policy/policy.js");
  const options = { exemptions: exemptionsOf(flags), denyCode: flags.denyCode };
  const { manifests, leftOut, oldestKubernetes } = compilePolicies(await loadAndTellGaps(flags), options);
  for (const rule of leftOut)
    tell(`left out: ${rule} has no CEL form; in a cluster, only the webhook runs it`);
  for (const [name, version] of oldestKubernetes)
    if (version !== OLDEST_KUBERNETES) tell(`the policy ${name} needs Kubernetes ${version} or later`);
  await printAll(manifests);
}

async function rbac(flags: AccountFlags): Promise<void> {
  const { rulesRbac } = await import("../generate/registration/rbac.js");
  const manifests = rulesRbac(await loadRegistry(flags), accountOf(flags));
  if (manifests.length === 0)
    return tell("no rule reads other objects, so the server needs no further right");
  tell(
    "note: apply `fieldgate manifests flow-schema` too, or a burst of writes can starve the server's lookups",
  );
  await printAll(manifests);
}

async function flowSchema(flags: AccountFlags): Promise<void> {
  const { rulesPriority } = await import("../generate/registration/flow-schema.js");
  const manifests = rulesPriority(await loadRegistry(flags), accountOf(flags));
  if (manifests.length === 0) tell("no rule reads other objects, so the server needs no FlowSchema");
  else await printAll(manifests);
}

async function auditRole(flags: RegistryFlags & ReportsFlags & { readonly watch?: boolean }): Promise<void> {
  const role = await import("../generate/registration/audit-role.js");
  const rights = { watch: flags.watch === true, clusterOverrides: true };
  await printAll([
    role.auditRole(await loadRegistry(flags), rights, flags.reports ? flags.reportGroup : undefined),
  ]);
}

async function crd(): Promise<void> {
  await printAll([(await import("../generate/registration/override-crd.js")).overrideCrd()]);
}

export function addManifests(program: Command): void {
  const manifests = program
    .command("manifests")
    .description("print Kubernetes objects derived from the validators");
  addInstall(manifests);

  const webhookCommand = manifests
    .command("webhook")
    .description("the ValidatingWebhookConfiguration")
    .option("--name <name>", "the configuration's name", objectName, "fieldgate")
    .option(
      "--namespace <name>",
      "the server's namespace, which is always exempt",
      namespaceName,
      "fieldgate-system",
    )
    .option("--service <name>", "the server's Service", namespaceName, "fieldgate")
    .option("--url <url>", "https://HOST:PORT of a server outside the cluster", serverUrl)
    .option("--ca-file <file>", "the CA of the server's certificate")
    .option("--timeout <seconds>", "how long the API server waits for an answer", integer(1, 30), 5);
  addMatchOptions(webhookCommand).addOption(watchOverridesOption()).action(webhook);

  const policyCommand = manifests
    .command("policy")
    .description("ValidatingAdmissionPolicies and bindings, for Kubernetes 1.33 and later");
  addMatchOptions(policyCommand).addOption(denyCodeOption()).action(policy);

  const rbacCommand = manifests
    .command("rbac")
    .description("the roles and bindings that the server needs to read other objects");
  addAccountOptions(rbacCommand).action(rbac);

  const flowSchemaCommand = manifests
    .command("flow-schema")
    .description("the FlowSchema and priority level that keep seats in the API server for lookups");
  addAccountOptions(flowSchemaCommand).action(flowSchema);

  manifests.command("crd").description("the CustomResourceDefinition of RuleOverride").action(crd);

  const auditCommand = manifests
    .command("audit-role")
    .description("the ClusterRole that `fieldgate audit` needs")
    .option("--watch", "for `audit --watch`");
  addRuleOptions(addReportsOptions(auditCommand, "for `audit --reports`")).action(auditRole);
}
