import { cpSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { binary } from "../../cluster/support/api-server.js";
import { folderWith, ROOT, readText } from "../../support/files.js";
import { run } from "../../support/processes.js";
import { prepared } from "./prepared.js";

const FOR_A_SLOW_NODE = "--timeout=30 --server-arg=--review-budget=10s";

/** The project that `fieldgate init` has made, whose commands reach `cluster` and no other. */
export function openProject(cluster) {
  const cwd = prepared("project");
  const env = {
    HOME: folderWith(),
    PATH: dirname(binary("kubectl")) + delimiter + process.env.PATH,
    KUBECONFIG: cluster.config,
    FIELDGATE_IMAGE: "localhost/fieldgate:test",
    npm_config_update_notifier: "false",
  };

  const manifest = readText(cwd, "package.json");
  writeFileSync(
    join(cwd, "package.json"),
    manifest.replace(/"fieldgate (deploy|manifests install)/g, `$& ${FOR_A_SLOW_NODE}`),
  );
  cpSync(join(ROOT, "test/kubelet/rules"), join(cwd, "src"), { recursive: true });
  const template = readText(cwd, "src/validators.ts");

  async function must(command, args) {
    const { code, stdout, stderr } = await run(command, args, { cwd, env });
    if (code !== 0) throw new Error(`${command} ${args.join(" ")}:\n${stdout}${stderr}`);
  }

  return {
    npm: (...args) => must("npm", args),
    helm: (...args) => must(binary("helm"), args),
    sample: (path) => parse(readText(cwd, path)),
    /** The project then has its first rules, and those of these modules in `test/kubelet/rules`. */
    useRules(...modules) {
      const lines = modules.map((name) => `export * from "./${name}.ts";\n`);
      writeFileSync(join(cwd, "src/validators.ts"), template + lines.join(""));
    },
  };
}
