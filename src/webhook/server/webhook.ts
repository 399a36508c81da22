import type { Server } from "node:https";
import Fastify, { type FastifyReply, type FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { scopeInPath } from "../../engine/admission/webhook-path.js";
import { type Answer, refusalAnswer } from "../answers/answer.js";
import { Refusal } from "../answers/refusal.js";
import type { Judges } from "../processes/judges.js";
import { Batch } from "./batch.js";
import { BodyReader } from "./body.js";
import { free } from "./free.js";
import type { Metrics } from "./metrics.js";
import { recordAnswer } from "./record-answer.js";

/** The API server keeps an idle connection for 90 s, and does not retry a POST that meets a closed one. */
const KEEP_ALIVE_MS = 120_000;
const NO_BODY = Buffer.alloc(0);

export interface WebhookOptions {
  readonly judges: Pick<Judges, "answer">;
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

interface Answered {
  readonly reply: FastifyReply;
  readonly answer: Answer;
}

function noCompiler(): never {
  throw new Error("routes are validated with zod");
}

/** Turns an error of Fastify's own into one of our refusals. */
function refusalOf(error: Error & { readonly statusCode?: number }): Error {
  if (error instanceof Refusal || error.statusCode === undefined || error.statusCode >= 500) return error;
  return error.statusCode === 415
    ? new Refusal(415, "send the header Content-Type: application/json")
    : new Refusal(400, error.message);
}

function misdirected({ url }: FastifyRequest): Refusal {
  const isReviewPath = /^\/validate(-|\?|$)/.test(url);
  return new Refusal(isReviewPath ? 405 : 404, "POST an AdmissionReview to /validate");
}

/** The HTTPS server that answers AdmissionReviews. It has no certificate yet, and is not listening. */
export async function createWebhook(options: WebhookOptions): Promise<Server> {
  const { judges, log, metrics, requestTimeoutMs } = options;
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

  // Fastify's own parser has no memory limit for all connections together, and refuses `__proto__` keys that the API server sends.
  const bodies = new BodyReader(options.bodyLimit);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", (_request, payload, done) => bodies.read(payload, done));

  function send({ reply, answer: { code, text } }: Answered): void {
    // After a body error Fastify closes the connection, and a caller who is still sending would lose our answer.
    if (code !== 200)
      reply.code(code).header("connection", reply.raw.shouldKeepAlive ? "keep-alive" : "close");
    if (code === 429) reply.header("retry-after", "1");
    if (code === 405) reply.header("allow", "POST");
    if (options.isDraining()) reply.header("connection", "close");
    reply.header("content-type", "application/json; charset=utf-8").send(text);
  }

  function finish(answered: readonly Answered[]): void {
    for (const one of answered) send(one);
    for (const { answer: one } of answered) recordAnswer(one, log, metrics);
  }

  const refuse = (reply: FastifyReply, error: Error): void =>
    finish([{ reply, answer: refusalAnswer(refusalOf(error)) }]);

  /** A review that has to wait, for another process or for the API server, leaves its batch and is answered by itself. */
  function answerNow({ body, reply }: Call): Answered | undefined {
    const isAbandoned = (): boolean => reply.raw.socket?.destroyed !== false;
    const given = judges.answer({ body, matchedScope: scopeInPath(reply.request.url), isAbandoned });
    if (!(given instanceof Promise)) return { reply, answer: given };
    void given.then((later) => {
      finish([{ reply, answer: later }]);
      free([body]);
    });
    return undefined;
  }

  const batch = new Batch<Call>((calls) => finish(calls.map(answerNow).filter((one) => one !== undefined)));

  function answer(
    { body = NO_BODY }: FastifyRequest<{ Body: Buffer | undefined }>,
    reply: FastifyReply,
  ): void {
    batch.add({ body, reply }, body.length);
  }

  // Every path that starts with /validate- is answered: a registration newer than this server must not meet a 404.
  app.post("/validate", answer);
  app.post("/validate-*", answer);
  app.setNotFoundHandler((request, reply) => refuse(reply, misdirected(request)));
  app.setErrorHandler((error: Error, _request, reply) => refuse(reply, error));
  await app.ready();
  return app.server;
}
