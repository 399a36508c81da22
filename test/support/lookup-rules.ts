import { validatorsModule } from "./files.js";
import { thing } from "./things.js";

/** Things refer to Secrets and Stores, have a unique host, and keep their Store from being deleted. */
export const lookupFlags = (scope = "", moreRules = "") => [
  "--no-built-in",
  `--validators=${validatorsModule(`
    const api = { group: "test.example", versions: ["v1"], scope: "Namespaced" };
    const Secret = { group: "", versions: ["v1"], kind: "Secret", resource: "secrets" };
    const Store = { ...api, kind: "Store", resource: "stores", schema: z.object({ spec: z.object({ driver: z.string() }) }) };
    const spec = z.object({ secrets: z.array(z.string()), store: z.string(), hosts: z.array(z.string()), sites: z.array(z.string()), replicas: z.int() });
    const Thing = { ...api, kind: "Thing", resource: "things", schema: z.object({ spec }) };
    export const things = f.defineValidator({ ...Thing, ${scope} rules: ({ spec }, { objects, namespace }) => ({
      "secret-exists": f.must(objects.named(Secret, f.each(spec.secrets)).exists(), "must name a Secret"),
      "store-is-etcd": f.when(f.isSet(spec.store),
        f.must(objects.named(Store, spec.store).exists((store) => store.spec.driver.eq("etcd")), "must name an etcd Store")),
      "host-unique": f.uniqueInCluster(f.each(spec.hosts)),
      ${moreRules}
      "live-replicas": f.when(f.entry(namespace.labels, "stage").eq("live"), f.must(spec.replicas.atLeast(2), "must be at least 2")),
    }) });
    export const stores = f.defineValidator({ ...Store, ${scope} rules: ({ metadata }, { objects }) => ({
      "in-use": f.onDelete(f.must(f.not(objects.withKey(Thing, (one) => one.spec.store, metadata.name).exists()), "is in use")),
    }) });`)}`,
];

export const aThing = (name, spec, namespace) => thing(spec, { name, namespace });
export const aStore = (name, driver = "etcd") => ({ ...aThing(name, { driver }), kind: "Store" });
export const aSecret = (name, namespace) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace },
  stringData: { key: "hunter2" },
});
export const aNamespace = (name, labels) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels },
});
