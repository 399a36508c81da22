import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { Agent, request as httpsRequest, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { textAt } from "../../base/json/values.js";
import { messageOf, shorten } from "../../base/text/printing.js";
import type { Connection } from "./connection.js";
import { type Caller, Turns } from "./turns.js";

const MAX_TRIES = 5;
/** More calls than this wait their turn. Watches do not count. */
const MAX_CALLS = 32;
const OURSELVES: Caller = { tenant: "", rank: 0 };
/** Well under the 90 s after which the API server closes an idle connection. */
const IDLE_MS = 30_000;

export class ApiError extends Error {
  readonly code: number;
  /** The Status that the API server sent, if it sent one. */
  readonly status: unknown;
  readonly retryAfterSeconds: number;

  constructor(code: number, body: string, retryAfter?: string) {
    let status: unknown;
    try {
      status = JSON.parse(body);
    } catch {
      // A proxy in front of the API server answers in plain text.
    }
    super(`${textAt(status, ["message"]) || shorten(body.trim(), 200)} (HTTP ${code})`);
    this.code = code;
    this.status = status;
    this.retryAfterSeconds = Number(retryAfter) || 0;
  }
}

export function hasCode(error: unknown, ...codes: readonly number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** What the calls of one task have in common. */
export interface CallContext {
  /** Aborts the call before the client's own time limit is reached. */
  readonly signal?: AbortSignal | undefined;
  readonly caller?: Caller;
}

export interface Call extends CallContext {
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string | undefined;
}

export interface Answer {
  readonly value: unknown;
  /**
   * When the API server answered, by its own clock and to the second.
   * All replicas share that clock, whatever their own say.
   */
  readonly time: number;
}

async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of response.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines;
  }
}

/**
 * Plain JSON to and from an API server. client-node's typed models are left out, because they drop the fields that they do not know.
 */
export class ApiClient {
  readonly #connection: Connection;
  readonly #isPatient: boolean;
  #hasAnswered = false;
  readonly #timeoutMs: number;
  readonly #pool = new Agent({ keepAlive: true, timeout: IDLE_MS });
  readonly #turns = new Turns(MAX_CALLS);

  /** With `isPatient`, a call is retried when the API server is briefly unavailable. */
  constructor(
    connection: Connection,
    timeoutMs: number,
    { isPatient = false }: { readonly isPatient?: boolean } = {},
  ) {
    this.#connection = connection;
    this.#isPatient = isPatient;
    this.#timeoutMs = timeoutMs;
  }

  async call(path: string, call: Call = {}): Promise<unknown> {
    return (await this.exchange(path, call)).value;
  }

  async exchange(path: string, call: Call = {}): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#exchangeOnce(path, call);
      } catch (error) {
        if (tries === MAX_TRIES || !this.#isTransient(error)) throw error;
        const seconds = (error instanceof ApiError && error.retryAfterSeconds) || 2 ** tries / 4;
        await sleep(1000 * Math.min(seconds, 10), undefined, { signal: call.signal }).catch(() =>
          Promise.reject(error),
        );
      }
    }
  }

  async #exchangeOnce(path: string, call: Call): Promise<Answer> {
    await this.#turns.take(call.caller ?? OURSELVES, call.signal).catch((cause: unknown) => {
      throw new Error(`too many calls to ${this.#connection.server} are waiting: ${messageOf(cause)}`, {
        cause,
      });
    });
    try {
      return await this.#within(this.#timeoutMs, call.signal, async (signal) => {
        const response = await this.#open(path, { ...call, signal });
        return { value: JSON.parse(await text(response)), time: Date.parse(response.headers.date ?? "") };
      });
    } finally {
      this.#turns.release();
    }
  }

  #isTransient(error: unknown): boolean {
    if (error instanceof ApiError)
      return error.code === 429 || (this.#isPatient && hasCode(error, 500, 502, 503, 504));
    // A connection error is not retried if the address has never answered, since it is most likely wrong.
    const { code } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
    return this.#isPatient && this.#hasAnswered && (code === "ECONNRESET" || code === "ECONNREFUSED");
  }

  /** Like `call`, but returns `undefined` for a 404. */
  async find(path: string, call?: Call): Promise<unknown> {
    try {
      return await this.call(path, call);
    } catch (error) {
      if (hasCode(error, 404)) return undefined;
      throw error;
    }
  }

  /** For a watch: calls `onLine` with `undefined` once it is open, and then with each line. It fails after `timeoutMs`. */
  stream(path: string, call: Call, timeoutMs: number, onLine: (value: unknown) => void): Promise<void> {
    return this.#within(timeoutMs, call.signal, async (signal) => {
      const response = await this.#open(path, { ...call, signal });
      onLine(undefined);
      for await (const line of linesOf(response)) onLine(JSON.parse(line));
    });
  }

  // Runs a call with a time limit. It avoids `AbortSignal.any`, which on Node 20 leaks memory with a long-lived signal.
  async #within<T>(
    timeoutMs: number,
    outer: AbortSignal | undefined,
    run: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    // Log in before the time limit starts, since a login may take a while.
    await this.#connection.logIn(this.#timeoutMs, outer);
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(`no answer in ${timeoutMs / 1000} s`), timeoutMs);
    const passOn = (): void => limit.abort(outer?.reason);
    outer?.addEventListener("abort", passOn);
    try {
      outer?.throwIfAborted();
      return await run(limit.signal);
    } catch (cause) {
      if (cause instanceof ApiError) throw cause;
      throw new Error(`cannot reach ${this.#connection.server}: ${messageOf(limit.signal.reason ?? cause)}`, {
        cause,
      });
    } finally {
      clearTimeout(timer);
      outer?.removeEventListener("abort", passOn);
    }
  }

  async #open(path: string, call: Call, agent: Agent | false = this.#pool): Promise<IncomingMessage> {
    const {
      method = "GET",
      body,
      contentType = "application/json",
      accept = "application/json",
      signal,
    } = call;
    const headers = { accept, "content-type": contentType, "user-agent": "fieldgate" };
    const options: RequestOptions = { method, headers, signal };
    const { server, isDirect } = this.#connection;
    const forgetCredential = await this.#connection.applyTo(options);
    const isPlain = server.startsWith("http:");
    if (isDirect) options.agent = !isPlain && agent;
    const request = (isPlain ? httpRequest : httpsRequest)(server + path, options);
    // An abort in mid-body is reported by the response.
    // The request emits it too, and with no listener that would end the process.
    request.on("error", () => {});
    // The length is set explicitly, because Node leaves it out of a DELETE.
    const bytes = Buffer.from(body === undefined ? "" : JSON.stringify(body));
    if (body !== undefined) request.setHeader("content-length", bytes.length);
    request.end(bytes);
    try {
      // `once` needs the signal too, because a request that is waiting for a proxy ignores its own.
      const [response] = (await once(request, "response", { signal })) as [IncomingMessage];
      const code = response.statusCode ?? 0;
      this.#hasAnswered = true;
      if (code === 401) forgetCredential();
      if (code >= 300) throw new ApiError(code, await text(response), response.headers["retry-after"]);
      return response;
    } catch (error) {
      // The other side may close an idle connection just as it is used again.
      if (request.reusedSocket && (error as NodeJS.ErrnoException).code === "ECONNRESET")
        return this.#open(path, call, false);
      throw error;
    }
  }
}
