import { defineConfig } from "vitest/config";

// Each file of these starts its own API server, and they share fixed loopback addresses.
const withCluster = { testTimeout: 300_000, hookTimeout: 120_000, fileParallelism: false };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/cluster/**", "test/upstream/**"],
          testTimeout: 120_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: "cluster", include: ["test/cluster/*.test.ts"], ...withCluster } },
      { test: { name: "upstream", include: ["test/upstream/*.test.ts"], ...withCluster } },
    ],
  },
});
