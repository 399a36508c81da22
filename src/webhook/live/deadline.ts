import { setMaxListeners } from "node:events";

/** It leaves room within the 5 s that the registration allows by default. */
const CALL_SECONDS = 3;

/** The time that a review has for all its calls to the API server. It starts at the first, since most reviews make none. */
export class Deadline {
  #limit: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;

  get signal(): AbortSignal {
    if (this.#limit === undefined) {
      this.#limit = new AbortController();
      setMaxListeners(0, this.#limit.signal);
      this.#timer = setTimeout(
        () => this.#limit?.abort(`no answer in ${CALL_SECONDS} s`),
        CALL_SECONDS * 1000,
      );
    }
    return this.#limit.signal;
  }

  /** Also aborts the calls that are still running. */
  end(): void {
    clearTimeout(this.#timer);
    this.#limit?.abort("it is no longer needed");
  }
}
