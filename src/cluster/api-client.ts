import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type KubeConfig, Watch } from "@kubernetes/client-node";
import { textAt } from "../formats/json.js";
import { messageOf, shorten } from "../text/printing.js";

const MAX_THROTTLED_TRIES = 5;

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

export interface Call {
  readonly method?: "GET" | "PUT" | "PATCH";
  readonly body?: unknown;
  readonly contentType?: string;
}

/**
 * Plain JSON to and from an API server. client-node brings the address, the credentials and the watches;
 * its typed models are left out, because they drop the fields that they do not know.
 */
export class ApiClient {
  readonly #config: KubeConfig;
  readonly #timeoutMs: number;

  constructor(config: KubeConfig, timeoutMs: number) {
    this.#config = config;
    this.#timeoutMs = timeoutMs;
  }

  async call(path: string, call: Call = {}): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      const { response, body } = await this.#send(path, call);
      const code = response.statusCode ?? 0;
      if (code < 300) return JSON.parse(body);
      if (code !== 429 || tries === MAX_THROTTLED_TRIES) throw new ApiError(code, body);
      await sleep(1000 * Math.min(Number(response.headers["retry-after"]) || 1, 10));
    }
  }

  /** Like `call`, with nothing for a 404. */
  async find(path: string): Promise<unknown> {
    try {
      return await this.call(path);
    } catch (error) {
      if (error instanceof ApiError && error.code === 404) return undefined;
      throw error;
    }
  }

  /** Calls `onChange` for each event of one named object, reconnecting until `signal` is aborted. */
  async watch(collection: string, name: string, onChange: () => void, signal: AbortSignal): Promise<void> {
    const query = { fieldSelector: `metadata.name=${name}`, timeoutSeconds: 300 };
    let connection: AbortController | undefined;
    signal.addEventListener("abort", () => connection?.abort());
    while (!signal.aborted) {
      // Failures go unreported here: the reads that follow each change and each resync meet them too.
      await new Promise((ended) => {
        new Watch(this.#config).watch(collection, query, onChange, ended).then((opened) => {
          connection = opened;
          if (signal.aborted) opened.abort();
        }, ended);
      });
      await sleep(1000, undefined, { ref: false });
    }
  }

  async #send(
    path: string,
    { method = "GET", body, contentType }: Call,
  ): Promise<{ response: IncomingMessage; body: string }> {
    const server = this.#config.getCurrentCluster()?.server.replace(/\/$/, "") ?? "";
    const options: RequestOptions = {
      method,
      headers: {
        accept: "application/json",
        "content-type": contentType ?? "application/json",
        "user-agent": "fieldgate",
      },
      signal: AbortSignal.timeout(this.#timeoutMs),
    };
    try {
      await this.#config.applyToHTTPSOptions(options);
      const request = (server.startsWith("http:") ? httpRequest : httpsRequest)(server + path, options);
      // An abort in mid-body is reported by the response; unheard here, it would end the process.
      request.on("error", () => {});
      request.end(body === undefined ? undefined : JSON.stringify(body));
      const [response] = (await once(request, "response")) as [IncomingMessage];
      return { response, body: await text(response) };
    } catch (cause) {
      const why = options.signal?.aborted ? `no answer in ${this.#timeoutMs / 1000} s` : messageOf(cause);
      throw new Error(`cannot reach ${server}: ${why}`, { cause });
    }
  }
}
