import { readFileSync } from "node:fs";
import type { Job } from "./protocol.js";

const LOOK_MS = 20;
const MEBIBYTE = 1024 * 1024;

/** Only Linux tells this cheaply. Elsewhere the limit of the heap is the only one. */
function residentMebibytes(pid: number | undefined): number {
  try {
    return Number(/^VmRSS:\s*(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1]) / 1024;
  } catch {
    return 0;
  }
}

/** A process keeps to a job's budget by itself. This is longer than that ever takes, with the parsing. */
function patienceMs({ limits, body }: Job): number {
  return 2.5 * limits.ms + 1000 + (250 * body.length) / MEBIBYTE;
}

export interface Watched {
  readonly pid: number | undefined;
  /** The jobs on which the process is working. */
  readonly working: ReadonlySet<Job>;
  /** With no reason, it has taken too long. */
  stop(reason: string | undefined): void;
}

/** Ends a process that takes too much memory, or that is stuck where it cannot interrupt itself, as in a timer that a function has left. */
export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  /** Counted in looks, so that a pause of the whole pod does not count. */
  #silentMs = 0;

  constructor({ pid, working, stop }: Watched, maxMebibytes: number) {
    this.#timer = setInterval(() => {
      this.#silentMs = working.size === 0 ? 0 : this.#silentMs + LOOK_MS;
      if (residentMebibytes(pid) > maxMebibytes) stop(`it took more than ${maxMebibytes} MiB of memory`);
      else if (this.#silentMs > Math.max(0, ...Array.from(working, patienceMs))) stop(undefined);
    }, LOOK_MS);
  }

  hear(): void {
    this.#silentMs = 0;
  }

  end(): void {
    clearInterval(this.#timer);
  }
}
