import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run, until } from "../../support/processes.js";
import { binary, startApiServer } from "./api-server.js";

const EXAMPLE_CRDS = fileURLToPath(new URL("../../../examples/crds", import.meta.url));
const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

export function collectionOf({ apiVersion, kind, metadata }) {
  const base = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  const namespace =
    kind === "NamespaceNetworkConfiguration" ? "" : `/namespaces/${metadata?.namespace ?? "default"}`;
  return `${base}${namespace}/${kind.toLowerCase().replace(/(?<![aeiou])y$/, "ie")}s`;
}

export const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;

export function succeeded(response) {
  if (response.status >= 300)
    throw new Error(`HTTP ${response.status}: ${response.json?.message ?? response.text}`);
  return response.json;
}

export async function startCluster(flags, tls) {
  const server = await startApiServer(flags, tls);
  const { api } = server;
  const config = server.kubeconfig();
  const kubectl = (args, input) =>
    run(
      binary("kubectl"),
      [`--kubeconfig=${config}`, `--cache-dir=${join(server.folder, "cache")}`, ...args],
      { input },
    );

  async function must(args, input) {
    const result = await kubectl(args, input);
    if (result.code !== 0) throw new Error(`kubectl ${args.join(" ")}: ${result.stderr}`);
    return result;
  }

  const query = (dryRun) => (dryRun ? "?dryRun=All" : "");
  const create = (object, { dryRun, ...options } = {}) =>
    api(collectionOf(object) + query(dryRun), { body: object, ...options });
  const patch = (object, body, { dryRun, ...options } = {}) =>
    api(pathOf(object) + query(dryRun), {
      method: "PATCH",
      type: "application/merge-patch+json",
      body,
      ...options,
    });

  /** Replaces `stored`, as the API server returned it, with `object`. */
  function update(stored, object, { dryRun, ...options } = {}) {
    const body = {
      ...object,
      metadata: {
        ...object.metadata,
        name: stored.metadata.name,
        resourceVersion: stored.metadata.resourceVersion,
      },
    };
    return api(pathOf(stored) + query(dryRun), { method: "PUT", body, ...options });
  }

  // Not `kubectl wait`, which fails on a CRD that has no conditions yet.
  const isEstablished = ({ status }) =>
    status.conditions?.some((one) => one.type === "Established" && one.status === "True");
  const untilEstablished = () =>
    until("the CRDs", async () => (await api(CRDS)).json.items.every(isEstablished));

  /** Replaces any CRD of the same name, with its objects. */
  async function installCrd({ status: _, ...crd }) {
    const path = `${CRDS}/${crd.metadata.name}`;
    await api(path, { method: "DELETE" });
    await until("the old CRD to go", async () => (await api(path)).status === 404);
    // There is no conversion webhook here.
    succeeded(await api(CRDS, { body: { ...crd, spec: { ...crd.spec, conversion: undefined } } }));
    await untilEstablished();
  }

  async function installExampleCrds() {
    await must(["apply", "-f", EXAMPLE_CRDS]);
    await untilEstablished();
  }

  /** Admission settings reach the API server's caches a moment after they are stored. */
  const untilAnswers = (object, test, options) =>
    until(`the verdict on a ${object.kind} to change`, async () => {
      const response = await create(object, { dryRun: true, ...options });
      if (test(response)) return response;
      throw new Error(`HTTP ${response.status}: ${response.json?.message}`);
    });
  const untilRefused = (object, rule) =>
    untilAnswers(object, ({ json }) => json.message?.includes(`[${rule}]`));

  return {
    ...server,
    config,
    kubectl,
    must,
    create,
    patch,
    update,
    installCrd,
    installExampleCrds,
    untilAnswers,
    untilRefused,
  };
}
