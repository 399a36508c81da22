// A proxy cannot see `||`, `??` or `if`. So a module is loaded once more, in a thread, with a probe at each such place.
import { once } from "node:events";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { compile } from "../modules/compile.js";
import { PACKAGE_ROOT } from "../version.js";
import { type Advice, adviceOn } from "./advice.js";
import type { Sighting } from "./sightings.js";
import { instrument, type Site } from "./sites.js";

const LIMIT_MS = 30_000;

export interface Habit extends Advice {
  /** Such as `rules.ts:7`. */
  readonly subject: string;
}

export interface Habits {
  readonly habits: readonly Habit[];
  /** Why the module did not load to its end, so that there may be more. */
  readonly failure?: string | undefined;
}

async function runInThread(url: string): Promise<{ sightings: Sighting[]; failure?: string }> {
  const entry = new URL("dist/cli/habit-thread.js", PACKAGE_ROOT);
  // The real load prints what the module prints.
  const worker = new Worker(entry, { workerData: url, stdout: true, stderr: true });
  const signal = AbortSignal.timeout(LIMIT_MS);
  try {
    const [result] = await Promise.race([
      once(worker, "message", { signal }),
      once(worker, "exit").then(() => [{ sightings: [], failure: "it ended its thread" }]),
    ]);
    return result;
  } finally {
    await worker.terminate();
  }
}

export async function findHabits(module: string): Promise<Habits> {
  const sites: Site[] = [];
  const url = await compile(pathToFileURL(module).href, {
    rewrite: (code, file) => (file.includes("node_modules") ? code : instrument(file, code, sites)),
  });
  if (sites.length === 0) return { habits: [] };
  const { sightings, failure } = await runInThread(url);
  const habits = sightings.flatMap((sighting) => {
    const site = sites[sighting.site] as Site;
    const advice = adviceOn(site, sighting);
    return advice ? { ...advice, subject: `${relative("", site.file)}:${site.line}` } : [];
  });
  return { habits, failure };
}
