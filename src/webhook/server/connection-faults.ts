// Logs connections that fail before they become a request, which would otherwise leave no trace.
import { closeSync, openSync } from "node:fs";
import type { Server } from "node:https";
import { devNull } from "node:os";
import type { Logger } from "pino";
import { sparingly } from "../../base/service/log.js";

const PROBE_MS = 1000;

/** Returns a function that stops the periodic test for file descriptors. */
export function logConnectionFaults(server: Server, log: Logger): () => void {
  const handshake = sparingly((fields) => log.warn(fields, "a TLS handshake failed"));
  server.on("tlsClientError", (error: NodeJS.ErrnoException, { authorizationError, remoteAddress }) =>
    handshake({ error: `${authorizationError ?? error.code ?? error.message}`, remoteAddress }),
  );

  // With no file descriptor left, Node silently accepts and closes each connection. Opening a file detects that state.
  const exhaustion = sparingly((fields) =>
    log.error(fields, "out of file descriptors, so new connections are dropped"),
  );
  const probe = setInterval(() => {
    try {
      closeSync(openSync(devNull, "r"));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EMFILE" || code === "ENFILE") exhaustion({ error: code });
    }
  }, PROBE_MS);
  server.on(
    "error",
    (error) => server.listening && log.error({ error: error.message }, "cannot accept a connection"),
  );
  return () => clearInterval(probe);
}
