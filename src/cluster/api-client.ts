import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { Agent, request as httpsRequest, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeConfig } from "@kubernetes/client-node";
import { textAt } from "../formats/json.js";
import { messageOf, shorten } from "../text/printing.js";

const MAX_THROTTLED_TRIES = 5;
/** More calls than this wait their turn. A watch has a connection of its own. */
const MAX_CONNECTIONS = 32;
/** Well under the 90 s after which the API server closes an idle connection. */
const IDLE_MS = 30_000;

export class ApiError extends Error {
  readonly code: number;
  /** The Status that the API server sent, if it sent one. */
  readonly status: unknown;

  constructor(code: number, body: string) {
    let status: unknown;
    try {
      status = JSON.parse(body);
    } catch {
      // A proxy in front of the API server answers in plain text.
    }
    super(`${textAt(status, ["message"]) || shorten(body.trim(), 200)} (HTTP ${code})`);
    this.code = code;
    this.status = status;
  }
}

export function hasCode(error: unknown, ...codes: readonly number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

export interface Call {
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string | undefined;
  /** Ends the call before the client's own time limit does. */
  readonly signal?: AbortSignal | undefined;
}

export interface Answer {
  readonly value: unknown;
  /** By the API server's clock, to the second. Replicas share it, whatever their own clocks say. */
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
 * Plain JSON to and from an API server. client-node brings the address and the credentials;
 * its typed models are left out, because they drop the fields that they do not know.
 */
export class ApiClient {
  readonly #config: KubeConfig;
  readonly #timeoutMs: number;
  /** client-node makes an agent for each request, which costs a handshake every time. */
  readonly #pool = new Agent({ keepAlive: true, maxSockets: MAX_CONNECTIONS, timeout: IDLE_MS });

  constructor(config: KubeConfig, timeoutMs: number) {
    this.#config = config;
    this.#timeoutMs = timeoutMs;
  }

  async call(path: string, call: Call = {}): Promise<unknown> {
    return (await this.exchange(path, call)).value;
  }

  async exchange(path: string, call: Call = {}): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      const [response, body] = await this.#within(this.#timeoutMs, call.signal, async (signal) => {
        const opened = await this.#open(path, { ...call, signal }, this.#pool);
        return [opened, await text(opened)] as const;
      });
      const code = response.statusCode ?? 0;
      if (code < 300) return { value: JSON.parse(body), time: Date.parse(response.headers.date ?? "") };
      if (code !== 429 || tries === MAX_THROTTLED_TRIES) throw new ApiError(code, body);
      const waitMs = 1000 * Math.min(Number(response.headers["retry-after"]) || 1, 10);
      await sleep(waitMs, undefined, { signal: call.signal }).catch(() =>
        Promise.reject(new ApiError(code, body)),
      );
    }
  }

  /** Like `call`, with nothing for a 404. */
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
      if (response.statusCode !== 200) throw new ApiError(response.statusCode ?? 0, await text(response));
      onLine(undefined);
      for await (const line of linesOf(response)) onLine(JSON.parse(line));
    });
  }

  get #server(): string {
    return this.#config.getCurrentCluster()?.server.replace(/\/$/, "") ?? "";
  }

  // Not `AbortSignal.any`, which on Node 20 leaks with a signal that lives long.
  async #within<T>(
    timeoutMs: number,
    outer: AbortSignal | undefined,
    run: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(`no answer in ${timeoutMs / 1000} s`), timeoutMs);
    const passOn = (): void => limit.abort(outer?.reason);
    outer?.addEventListener("abort", passOn);
    try {
      outer?.throwIfAborted();
      return await run(limit.signal);
    } catch (cause) {
      if (cause instanceof ApiError) throw cause;
      throw new Error(`cannot reach ${this.#server}: ${messageOf(limit.signal.reason ?? cause)}`, { cause });
    } finally {
      clearTimeout(timer);
      outer?.removeEventListener("abort", passOn);
    }
  }

  async #open(path: string, call: Call, pool?: Agent): Promise<IncomingMessage> {
    const {
      method = "GET",
      body,
      contentType = "application/json",
      accept = "application/json",
      signal,
    } = call;
    const headers = { accept, "content-type": contentType, "user-agent": "fieldgate" };
    const options: RequestOptions = { method, headers, signal };
    await this.#config.applyToHTTPSOptions(options);
    const isPlain = this.#server.startsWith("http:");
    if (pool && !isPlain && !this.#config.getCurrentCluster()?.proxyUrl) options.agent = pool;
    const request = (isPlain ? httpRequest : httpsRequest)(this.#server + path, options);
    // An abort in mid-body is reported by the response; unheard here, it would end the process.
    request.on("error", () => {});
    // With its length, which Node leaves out of a DELETE.
    const bytes = Buffer.from(body === undefined ? "" : JSON.stringify(body));
    if (body !== undefined) request.setHeader("content-length", bytes.length);
    request.end(bytes);
    try {
      // A request that waits for a connection hears nothing of its own signal.
      return (await once(request, "response", { signal }))[0] as IncomingMessage;
    } catch (error) {
      // The other side may close an idle connection just as it is used again.
      if (request.reusedSocket && (error as NodeJS.ErrnoException).code === "ECONNRESET")
        return this.#open(path, call);
      throw error;
    }
  }
}
