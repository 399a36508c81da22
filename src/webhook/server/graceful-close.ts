import { once } from "node:events";
import type { Server as HttpsServer } from "node:https";
import type { TLSSocket } from "node:tls";

/** Gives a function that stops listening, and resolves when the calls in flight have been answered. */
export function gracefulCloser(server: HttpsServer, deadlineMs: number): () => Promise<void> {
  const sockets = new Set<TLSSocket>();
  server.on("secureConnection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  return async () => {
    const closed = once(server.close(), "close");
    // Go's client opens spare connections that it may never use, and Node does not count those as idle.
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    }, 250);
    const deadline = setTimeout(() => server.closeAllConnections(), deadlineMs);
    await closed;
    clearInterval(sweep);
    clearTimeout(deadline);
  };
}
