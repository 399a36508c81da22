import { crdOf } from "../../support/crds.js";
import { succeeded } from "./cluster.js";

export const REPORTS = "/apis/openreports.io/v1alpha1";

/** Stand-ins, which keep any field. The upstream tests use the real CRDs. */
export async function installReportCrds(cluster) {
  for (const [kind, scope] of [
    ["Report", "Namespaced"],
    ["ClusterReport", "Cluster"],
  ]) {
    const crd = crdOf(kind, undefined, { group: "openreports.io", version: "v1alpha1" });
    await cluster.installCrd({ ...crd, spec: { ...crd.spec, scope } });
  }
}

/** How many writes of reports the API server has answered, whoever sent them and however they ended. */
export async function reportWrites(cluster) {
  const lines = (await cluster.api("/metrics")).text.split("\n");
  return lines
    .filter((line) =>
      /^apiserver_request_total\{.*resource="\w*reports".*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line),
    )
    .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

export async function storedReports(cluster) {
  const lists = await Promise.all(
    ["reports", "clusterreports"].map((one) => cluster.api(`${REPORTS}/${one}`)),
  );
  return lists.flatMap((one) => succeeded(one).items);
}
