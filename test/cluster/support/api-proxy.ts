import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:https";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { folderWith } from "../../support/files.js";
import { issue } from "../../support/server.js";

/** Stands between a server and a real API server, as a network that can lag, hang or break. */
export async function startApiProxy(cluster, token) {
  const { cert, key, ca } = await issue();
  const { server: target, "certificate-authority": caFile } = JSON.parse(readFileSync(cluster.config))
    .clusters[0].cluster;
  // Read once: a delayed call may go on after the cluster has stopped and its folder is gone.
  const targetCa = readFileSync(caFile);
  const watches = new Set();
  const proxy = {
    /** The URL of each request, and all that was answered. */
    urls: [],
    answered: "",
    /** `held` keeps back all that watches bring. For other calls: `hung` never answers, and `broken` gives a 503. */
    watches: "open",
    heldPath: "",
    calls: "open",
    /** Every call but a watch takes this much longer. */
    delayMs: 0,
    /** So many of the next writes get a 429 that asks for a second's pause. `writes` has the time and the body of each. */
    throttled: 0,
    writes: [],
    /** If it is set, a watch brings only its first line, and that after this long. */
    trickleMs: undefined,
  };

  const server = createServer({ cert, key }, async (asked, answer) => {
    const isWatch = asked.url.includes("watch=true");
    proxy.urls.push(asked.url);
    const write = asked.method !== "GET" && { method: asked.method, at: performance.now(), body: "" };
    if (write) proxy.writes.push(write);
    if (write && proxy.throttled > 0 && proxy.throttled--)
      return answer.writeHead(429, { "retry-after": "1" }).end("busy");
    if (!isWatch && proxy.calls !== "open")
      return proxy.calls === "broken" && answer.writeHead(503).end("down");
    if (!isWatch && proxy.delayMs > 0) await sleep(proxy.delayMs);
    const { host: _, ...headers } = asked.headers;
    const onward = request(
      target + asked.url,
      { method: asked.method, headers, ca: targetCa },
      (response) => {
        answer.writeHead(response.statusCode, response.headers).flushHeaders();
        const watch = { response, answer, url: asked.url };
        if (isWatch && proxy.trickleMs !== undefined) {
          const first = once(
            createInterface(response).on("error", () => {}),
            "line",
          );
          return Promise.all([first, sleep(proxy.trickleMs)]).then(
            ([[line]]) => answer.end(`${line}\n`),
            () => {},
          );
        }
        response.on("error", () => answer.destroy()).on("end", () => answer.end());
        response.on("data", (chunk) => {
          proxy.answered += chunk;
          answer.write(chunk);
        });
        if (!isWatch) return;
        watches.add(watch);
        answer.on("close", () => watches.delete(watch));
        if (proxy.watches === "held" && asked.url.includes(proxy.heldPath)) response.pause();
      },
    );
    onward.on("error", () => answer.destroy());
    answer.on("close", () => onward.destroy());
    asked.pipe(onward);
    if (write) asked.on("data", (chunk) => Object.assign(write, { body: write.body + chunk }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const each = (act) => {
    for (const watch of watches) act(watch);
  };
  const config = {
    "current-context": "proxy",
    clusters: [
      {
        name: "proxy",
        cluster: {
          server: `https://127.0.0.1:${server.address().port}`,
          "certificate-authority-data": btoa(ca),
        },
      },
    ],
    users: [{ name: "proxy", user: { token } }],
    contexts: [{ name: "proxy", context: { cluster: "proxy", user: "proxy" } }],
  };
  return Object.assign(proxy, {
    kubeconfig: join(folderWith({ config }), "config"),
    /** The watches that are open now go silent, if their URL has `heldPath`. With `alsoNew`, so do later ones. */
    hold(alsoNew = true, heldPath = "") {
      Object.assign(proxy, { watches: alsoNew ? "held" : "open", heldPath });
      each(({ response, url }) => url.includes(heldPath) && response.pause());
    },
    release() {
      Object.assign(proxy, { watches: "open", calls: "open", delayMs: 0, trickleMs: undefined });
      each(({ response }) => response.resume());
    },
    drop: () => each(({ answer }) => answer.destroy()),
    /** Ends each watch as an API server does whose history no longer reaches back. */
    expire: () =>
      each(({ answer }) =>
        answer.end(
          `${JSON.stringify({ type: "ERROR", object: { kind: "Status", code: 410, reason: "Expired" } })}\n`,
        ),
      ),
    close: () => server.close().closeAllConnections(),
  });
}
