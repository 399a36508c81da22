#!/usr/bin/env node
import { constants } from "node:os";

// The kernel drops a signal to a container's first process unless that process handles it.
// So this comes before the imports, which take seconds on a slow node. A server adds its own handler once it listens.
if (process.pid === 1) {
  for (const signal of ["SIGTERM", "SIGINT"] as const)
    process.on(
      signal,
      () => process.listenerCount(signal) === 1 && process.exit(128 + constants.signals[signal]),
    );
}

await import("./run-command.js");
