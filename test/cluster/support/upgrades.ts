// Two sets of rules, between which an upgrade is as hard as it gets.
import { crdOf } from "../../support/crds.js";
import { folderWith } from "../../support/files.js";
import { aNamespace, aStore, aThing } from "../../support/lookup-rules.js";
import { succeeded } from "./cluster.js";

const HEAD = `import * as f from "fieldgate";
const { z } = f;
const api = { group: "test.example", versions: ["v1"], scope: "Namespaced" };
const Thing = { ...api, kind: "Thing", resource: "things", schema: z.object({ spec: z.object({ host: z.string(), size: z.int() }) }) };
const Store = { ...api, kind: "Store", resource: "stores", schema: z.object({ spec: z.object({ driver: z.string() }) }) };
const Secret = { group: "", versions: ["v1"], kind: "Secret", resource: "secrets" };
`;

/** `reading.ts` has lookups, one of them in a namespace that does not exist. `plain.ts` has none, and has a new kind. */
export const twoRuleSets = () =>
  folderWith({
    "reading.ts": `${HEAD}
      export const things = f.defineValidator({ ...Thing, rules: ({ spec }, { objects }) => ({
        "host-unique": f.uniqueInCluster(spec.host),
        unlocked: f.must(f.not(objects.named(Secret, spec.host, { namespace: "team" }).exists()), "is locked"),
        small: f.must(spec.size.atMost(3), "must be small"),
      }) });`,
    "gone.ts": `${HEAD}
      export const things = f.defineValidator({ ...Thing, rules: ({ spec }, { objects }) => ({
        open: f.must(f.not(objects.named(Secret, spec.host, { namespace: "gone" }).exists()), "is locked"),
      }) });`,
    "plain.ts": `${HEAD}
      export const things = f.defineValidator({ ...Thing, rules: ({ spec }) => ({ tiny: f.must(spec.size.atMost(2), "must be tiny") }) });
      export const stores = f.defineValidator({ ...Store, rules: ({ spec }) => ({ etcd: f.must(spec.driver.eq("etcd"), "must be etcd") }) });`,
  });

export const sized = (size, namespace) => aThing("a", { size, host: "a.example" }, namespace);
/** Both sets allow these. */
export const VALID = [sized(1), aStore("a"), aStore("b")];

export async function prepareCluster(cluster) {
  for (const kind of ["Thing", "Store"]) await cluster.installCrd(crdOf(kind));
  succeeded(await cluster.api("/api/v1/namespaces", { body: aNamespace("team") }));
}

/** The id of the rule that denies `object` at this moment, or else the status. */
export async function verdictOn(cluster, object) {
  const { status, json } = await cluster.create(object, { dryRun: true });
  return /\[([\w-]+)\]$/.exec(json.message)?.[1] ?? json.message ?? status;
}

const KINDS =
  "validatingwebhookconfigurations,clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,secrets,configmaps," +
  "services,deployments,jobs,poddisruptionbudgets,flowschemas,prioritylevelconfigurations";

/** `Kind/name` of all that is named after an install, with digests left out. */
export async function objectsOf(cluster, name) {
  const { items } = JSON.parse((await cluster.must(["get", KINDS, "-A", "-o", "json"])).stdout);
  return items
    .filter(({ metadata }) => metadata.name.startsWith(name))
    .map(({ kind, metadata }) => `${kind}/${metadata.name.replace(/-[0-9a-f]{10}$/, "")}`)
    .sort();
}

/** What an install of `plain.ts` with one replica consists of. */
export const plainObjects = (name) =>
  [
    ...["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "ServiceAccount"].map(
      (kind) => `${kind}/${name}`,
    ),
    ...["Service", "Deployment", "ValidatingWebhookConfiguration"].map((kind) => `${kind}/${name}`),
    `ConfigMap/${name}-rules`,
    `Secret/${name}-tls`,
  ].sort();

export async function webhooksOf(cluster, name) {
  const path = `/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/${name}`;
  return succeeded(await cluster.api(path)).webhooks ?? [];
}
