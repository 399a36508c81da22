import { join } from "node:path";
import { fieldgate } from "../../support/processes.js";
import { startServer } from "../../support/server.js";

async function apply(cluster, args) {
  const { code, stdout, stderr } = await fieldgate(["manifests", ...args, "--exempt-user=seeder"]);
  if (code !== 0) throw new Error(stderr);
  await cluster.must(["apply", "-f", "-"], stdout);
}

/** The two ways to enforce rules in a cluster. `flags` choose the rules, and the user `seeder` is exempt. */
export const ENFORCERS = {
  async webhook(cluster, flags) {
    const server = await startServer(flags);
    await apply(cluster, [
      "webhook",
      `--url=${server.url}`,
      `--ca-file=${join(server.folder, "ca.crt")}`,
      ...flags,
    ]);
    return server;
  },
  policies: (cluster, flags) => apply(cluster, ["policy", ...flags]),
};

export const POD_FLAGS = ["--allow-privileged", "--disable-admission-plugins=ServiceAccount"];

/** The ids of the rules that refused a request. Any other failure is thrown. */
export function refusedBy({ status, json }) {
  const ids = [...new Set(json?.message?.match(/(?<= \[)[a-z0-9-]+(?=\])/g))];
  if (status >= 300 && (ids.length === 0 || /resulted in error/.test(json.message)))
    throw new Error(`HTTP ${status}: ${json?.message}`);
  return ids;
}
