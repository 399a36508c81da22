import { STATUS_CODES } from "node:http";
import type { Server } from "node:https";
import Fastify, { type FastifyReply, type FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { type AdmissionSettings, type Decision, decide } from "../admission/decide.js";
import { parseReview, type Review } from "../admission/review.js";
import { scopeInPath } from "../registration/webhook-path.js";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";
import { Batch } from "./batch.js";
import { BodyReader, parseBody } from "./body.js";
import { logDecision } from "./decision-log.js";
import type { Metrics } from "./metrics.js";
import { Refusal } from "./refusal.js";

/** The API server keeps an idle connection for 90 s, and does not retry a POST that meets a closed one. */
const KEEP_ALIVE_MS = 120_000;
const NO_BODY = Buffer.alloc(0);

export interface WebhookOptions extends AdmissionSettings {
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly bodyLimit: number;
  readonly requestTimeoutMs: number;
  readonly requiresClientCertificate: boolean;
  isDraining(): boolean;
}

interface Call {
  readonly body: Buffer;
  readonly reply: FastifyReply;
}

interface Judged {
  readonly reply: FastifyReply;
  readonly review: Review;
  readonly decision: Decision;
  readonly durationMs: number;
}

function noCompiler(): never {
  throw new Error("routes are validated with zod");
}

function refusalOf(error: Error & { readonly statusCode?: number }): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof InputError) return new Refusal(400, error.message);
  if (error.statusCode === 415) return new Refusal(415, "send the header Content-Type: application/json");
  const isCallersFault = error.statusCode !== undefined && error.statusCode < 500;
  return isCallersFault ? new Refusal(400, error.message) : new Refusal(500, "fieldgate failed; see its log");
}

function misdirected({ url }: FastifyRequest): Refusal {
  const isReviewPath = /^\/validate(-|\?|$)/.test(url);
  return new Refusal(isReviewPath ? 405 : 404, "POST an AdmissionReview to /validate");
}

/** The HTTPS server that answers AdmissionReviews. It has no certificate yet, and is not listening. */
export async function createWebhook(options: WebhookOptions): Promise<Server> {
  const { log, metrics, requestTimeoutMs } = options;
  const app = Fastify({
    https: {
      requestCert: options.requiresClientCertificate,
      handshakeTimeout: 10_000,
      headersTimeout: requestTimeoutMs,
      connectionsCheckingInterval: 1000,
    },
    // No route has a JSON schema, so Fastify need not load its two compilers.
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: requestTimeoutMs,
  });

  // Fastify's own parser has no shared budget, and refuses `__proto__` keys that the API server sends.
  const bodies = new BodyReader(options.bodyLimit);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", (_request, payload, done) => bodies.read(payload, done));

  function send(reply: FastifyReply, body: object): void {
    if (options.isDraining()) reply.header("connection", "close");
    reply.header("content-type", "application/json; charset=utf-8").send(`${JSON.stringify(body)}\n`);
  }

  function refuse(reply: FastifyReply, error: Error): void {
    const { statusCode: code, message } = refusalOf(error);
    if (code === 500) log.error({ error: error.stack }, "a review failed");
    metrics.countRefusal(code);
    // The message may quote the body, so it stays out of the log.
    log.warn({ code, reason: STATUS_CODES[code] }, "request refused");
    // Fastify would hang up on a caller who is still sending.
    reply.code(code).header("connection", reply.raw.shouldKeepAlive ? "keep-alive" : "close");
    if (code === 429) reply.header("retry-after", "1");
    if (code === 405) reply.header("allow", "POST");
    send(reply, { apiVersion: "v1", kind: "Status", status: "Failure", code, message });
  }

  /** A review that has to wait for the API server leaves its batch, and is answered by itself. */
  function judge({ body, reply }: Call): Judged | undefined {
    try {
      const start = performance.now();
      const review = parseReview(parseBody(body));
      const judged = (decision: Decision): Judged => ({
        reply,
        review,
        decision,
        durationMs: performance.now() - start,
      });
      const decided = decide(review.request, options, scopeInPath(reply.request.url));
      if (!(decided instanceof Promise)) return judged(decided);
      decided.then((decision) => finish([judged(decision)])).catch((error: Error) => refuse(reply, error));
    } catch (error) {
      refuse(reply, error as Error);
    }
    return undefined;
  }

  function record({ decision, durationMs }: Judged): void {
    try {
      metrics.countDecision(decision, durationMs / 1000);
      logDecision(log, decision, durationMs);
    } catch (error) {
      // A batch runs outside Fastify's handler, where a throw would end the process.
      log.error({ error: messageOf(error) }, "cannot record a decision");
    }
  }

  function finish(judged: readonly Judged[]): void {
    for (const { reply, review, decision } of judged) {
      send(reply, { apiVersion: review.apiVersion, kind: review.kind, response: decision.response });
    }
    for (const one of judged) record(one);
  }

  const batch = new Batch<Call>((calls) => finish(calls.map(judge).filter((one) => one !== undefined)));

  function answer(
    { body = NO_BODY }: FastifyRequest<{ Body: Buffer | undefined }>,
    reply: FastifyReply,
  ): void {
    batch.add({ body, reply }, body.length);
  }

  // Any such path will do: a registration newer than this server must not meet a 404.
  app.post("/validate", answer);
  app.post("/validate-*", answer);
  app.setNotFoundHandler((request, reply) => refuse(reply, misdirected(request)));
  app.setErrorHandler((error: Error, _request, reply) => refuse(reply, error));
  await app.ready();
  return app.server;
}
