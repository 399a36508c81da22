import { createServer, type Server } from "node:http";
import { messageOf } from "../text/printing.js";
import { type Metric, scrape } from "./exposition.js";

export interface ProbeOptions {
  metrics(): readonly Metric[];
  /** Why the process is not ready, if it is not. */
  whyUnready(): string | undefined;
}

interface Answer {
  readonly code: number;
  readonly text: string;
  readonly contentType?: string;
}

async function answer(path: string | undefined, { metrics, whyUnready }: ProbeOptions): Promise<Answer> {
  switch (path) {
    case "/healthz":
      return { code: 200, text: "ok\n" };
    case "/readyz": {
      const reason = whyUnready();
      return { code: reason === undefined ? 200 : 503, text: `${reason ?? "ok"}\n` };
    }
    case "/metrics":
      return { code: 200, ...(await scrape(metrics())) };
    default:
      return { code: 404, text: "try /healthz, /readyz or /metrics\n" };
  }
}

/** The plain HTTP server for the kubelet and Prometheus. */
export function createProbes(options: ProbeOptions): Server {
  return createServer(async (request, response) => {
    const { code, text, contentType } = await answer(request.url?.split("?")[0], options).catch(
      (error: unknown): Answer => ({ code: 500, text: `${messageOf(error)}\n` }),
    );
    response.writeHead(code, { "content-type": contentType ?? "text/plain; charset=utf-8" }).end(text);
  });
}
