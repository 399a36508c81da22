import { createContext, Script } from "node:vm";
import { OutOfTime } from "../../rules/js/budget.js";
import { Try } from "../answers/answer.js";
import { tell } from "./blocking-channel.js";
import type { Job } from "./protocol.js";

/** A function gets this share of the budget even when the time is up, so that a quick one still gives its verdict. */
const LEAST_SHARE = 0.05;

const context = createContext({ work: undefined });
const script = new Script("work()");

/** A user's function takes no steps, so this budget interrupts it from outside. */
export class InterruptingTry extends Try {
  readonly #job: Job;
  readonly #functions: readonly symbol[];

  constructor(job: Job, functions: readonly symbol[]) {
    super(job.limits);
    this.#job = job;
    this.#functions = functions;
  }

  override run(work: () => void, userCode: symbol | undefined): void {
    if (userCode === undefined) {
      work();
      return;
    }
    const [{ id, failed, limits }, position] = [this.#job, this.#functions.indexOf(userCode)];
    const ending = [position, "all" as const].find((one) => failed.has(one));
    if (ending !== undefined)
      throw failed.get(ending) ? new Error(failed.get(ending)) : new OutOfTime(this.ms);
    // If the process ends in a last try, the server must know which function to blame.
    if (limits.isLast) tell({ running: { id, position } });
    try {
      this.#interruptAfter(Math.max(this.startClock(), this.ms * LEAST_SHARE), work);
    } finally {
      if (limits.isLast) tell({ running: null });
    }
  }

  #interruptAfter(ms: number, work: () => void): void {
    context.work = work;
    try {
      script.runInContext(context, { timeout: Math.ceil(ms), displayErrors: false });
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT")
        throw thrown;
      this.isSpent = true;
      throw new OutOfTime(this.ms);
    } finally {
      context.work = undefined;
    }
  }
}
