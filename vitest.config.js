import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Each file of these starts its own API server, and much of its time is spent waiting.
const withCluster = { testTimeout: 300_000, hookTimeout: 120_000, maxWorkers: 2 };

// These wait for real time limits and reloads, pack the package or start many commands, and would keep `npm test` from being quick.
const LONG = [
  "test/cli/{crd-diff,install,modules,overrides}.test.ts",
  "test/engine/{lookups,scope}/commands.test.ts",
  "test/webhook/processes/runaway.test.ts",
  "test/webhook/server/{budget,operation}.test.ts",
];
const withProcesses = { testTimeout: 120_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    // The default leaves a core idle, and some files mostly wait for a server's timers.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/cluster/**", "test/kubelet/**", "test/upstream/**", ...LONG],
          ...withProcesses,
        },
      },
      { test: { name: "long", include: LONG, ...withProcesses } },
      {
        // The same tests on what users install, since a bundler can change what code does.
        test: {
          name: "built",
          include: ["test/rules/language/*.test.ts", "test/engine/lookups/rules.test.ts"],
          alias: [
            {
              find: /.*\/src\/index\.js$/,
              replacement: fileURLToPath(new URL("dist/index.js", import.meta.url)),
            },
          ],
          server: { deps: { external: [/\/dist\//] } },
          ...withProcesses,
        },
      },
      { test: { name: "cluster", include: ["test/cluster/*.test.ts"], ...withCluster } },
      {
        test: {
          name: "kubelet",
          include: ["test/kubelet/*.test.ts"],
          testTimeout: 1_800_000,
          hookTimeout: 900_000,
        },
      },
      { test: { name: "upstream", include: ["test/upstream/*.test.ts"], ...withCluster } },
    ],
  },
});
