import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import type { InstallIdentity } from "../install/values.js";

const POLL_MS = 500;
/** A wait that is over sooner than this is not worth a line. */
const QUIET_MS = 2000;

/** What every step of an upgrade needs. */
export interface Upgrade extends InstallIdentity {
  readonly api: ApiClient;
  /** How long the rollout may take. No other step waits longer. */
  readonly waitMs: number;
  tell(line: string): void;
}

/** Polls until `obstacle` names none. If time runs out, it gives the last one. */
export async function outlast(
  { tell, waitMs }: Upgrade,
  obstacle: () => Promise<string | undefined>,
  limitMs: number = waitMs,
): Promise<string | undefined> {
  const start = performance.now();
  for (let told = ""; ; await sleep(POLL_MS)) {
    const found = await obstacle();
    const elapsed = performance.now() - start;
    if (found === undefined || elapsed > Math.min(limitMs, waitMs)) return found;
    if (found === told || elapsed < QUIET_MS) continue;
    tell(`waiting: ${found}`);
    told = found;
  }
}
