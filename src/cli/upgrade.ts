// What `deploy` and a chart's Jobs share.
import { Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import { messageOf } from "../base/text/printing.js";
import type { Upgrade } from "../generate/deploy/waiting.js";
import type { InstallIdentity } from "../generate/install/values.js";
import { duration } from "./options.js";
import { tell } from "./terminal.js";
import { type ContextFlags, usersCluster } from "./users-cluster.js";

export interface UpgradeFlags extends InstallIdentity, ContextFlags {
  readonly wait: number;
}

export function waitOption(): Option {
  return new Option("--wait <duration>", "how long the rollout may take")
    .argParser(duration("1s", "1d"))
    .default(600_000, "10m");
}

/** Whatever goes wrong here is the cluster's state, and is told without a stack. */
export async function runUpgrade(
  flags: UpgradeFlags,
  work: (upgrade: Upgrade) => Promise<void>,
): Promise<void> {
  const { name, namespace, wait: waitMs } = flags;
  await work({ api: await usersCluster(flags), name, namespace, waitMs, tell }).catch((error: unknown) => {
    throw new InputError(messageOf(error));
  });
}
