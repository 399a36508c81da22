// Puts a time limit on loading a module, which may loop forever or await something that never happens.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { printable } from "../../base/text/printing.js";

const SLOW_SECONDS = 5;
const LIMIT_SECONDS = 30;

export class UnfinishedLoad extends Error {}

const unfinishedAfter = (seconds: number): string => `it has not finished loading after ${seconds} s`;

/** The warning comes from another thread, because a module that loops would keep this thread's timers from firing. */
function warnIfSlow(name: string): Worker {
  const line = `warning: ${printable(name)} is still loading after ${SLOW_SECONDS} s\n`;
  const source = `import("node:fs").then((fs) => setTimeout(fs.writeSync, ${SLOW_SECONDS * 1000}, 2, ${JSON.stringify(line)}))`;
  const worker = new Worker(source, { eval: true });
  worker.on("error", () => {}).unref();
  return worker;
}

export async function importInTime(url: string, name: string): Promise<Record<string, unknown>> {
  const [warner, done] = [warnIfSlow(name), new AbortController()];
  const stalled = Promise.race([
    once(process, "beforeExit", { signal: done.signal }).then(
      () => "it never finishes loading: it awaits something that cannot happen",
    ),
    sleep(LIMIT_SECONDS * 1000, unfinishedAfter(LIMIT_SECONDS), { signal: done.signal, ref: false }),
  ]);
  try {
    return await Promise.race([import(url), stalled.then((why) => Promise.reject(new UnfinishedLoad(why)))]);
  } finally {
    done.abort();
    void warner.terminate();
  }
}

/**
 * Throws if a module hangs while it loads in a thread, since that would freeze a running server.
 * Other faults are left to the real import.
 */
export async function tryInThread(url: string): Promise<void> {
  const source = `import(${JSON.stringify(url)}).catch(() => {}).then(() => process.exit(0))`;
  const worker = new Worker(`setInterval(() => {}, 1000); ${source}`, {
    eval: true,
    stdout: true,
    stderr: true,
  });
  try {
    await once(worker, "exit", { signal: AbortSignal.timeout(SLOW_SECONDS * 1000) });
  } catch (error) {
    void worker.terminate();
    throw (error as Error).name === "AbortError" ? new Error(unfinishedAfter(SLOW_SECONDS)) : error;
  }
}
