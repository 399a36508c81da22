import { STATUS_CODES } from "node:http";
import type { Server } from "node:https";
import Fastify, { type FastifyError, type FastifyReply, type FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { type AdmissionSettings, decide } from "../admission/decide.js";
import { parseReview } from "../admission/review.js";
import { InputError } from "../field/input-error.js";
import { BodyReader, parseBody } from "./body.js";
import { logDecision } from "./decision-log.js";
import type { Metrics } from "./metrics.js";
import { Refusal } from "./refusal.js";

/** The API server keeps an idle connection for 90 s, and does not retry a POST that meets a closed one. */
const KEEP_ALIVE_MS = 120_000;

export interface WebhookOptions extends AdmissionSettings {
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly bodyLimit: number;
  readonly requestTimeoutMs: number;
  readonly requiresClientCertificate: boolean;
  isDraining(): boolean;
}

function noCompiler(): never {
  throw new Error("routes are validated with zod");
}

function refusalOf(error: FastifyError): Refusal {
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

  function refuse(reply: FastifyReply, { statusCode: code, message }: Refusal): void {
    metrics.countRefusal(code);
    // The message may quote the body, so it stays out of the log.
    log.warn({ code, reason: STATUS_CODES[code] }, "request refused");
    // Fastify would hang up on a caller who is still sending.
    reply.code(code).header("connection", reply.raw.shouldKeepAlive ? "keep-alive" : "close");
    if (code === 429) reply.header("retry-after", "1");
    if (code === 405) reply.header("allow", "POST");
    send(reply, { apiVersion: "v1", kind: "Status", status: "Failure", code, message });
  }

  function answer({ body }: FastifyRequest<{ Body: Buffer | undefined }>, reply: FastifyReply): void {
    const start = performance.now();
    const { apiVersion, kind, request } = parseReview(parseBody(body ?? Buffer.alloc(0)));
    const decision = decide(request, options);
    const durationMs = performance.now() - start;
    send(reply, { apiVersion, kind, response: decision.response });
    metrics.countDecision(decision, durationMs / 1000);
    logDecision(log, decision, durationMs);
  }

  // The path says nothing: a registration newer than this server must not meet a 404.
  app.post("/validate", answer);
  app.post("/validate-*", answer);
  app.setNotFoundHandler((request, reply) => refuse(reply, misdirected(request)));
  app.setErrorHandler((error: FastifyError, _request, reply) => {
    const refusal = refusalOf(error);
    if (refusal.statusCode === 500) log.error({ error: error.stack }, "a review failed");
    refuse(reply, refusal);
  });
  await app.ready();
  return app.server;
}
