import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PROBE_INTERVAL_MS = 500;
/** Holds every answer a moment, so that a burst of writes outgrows the API server's idle connections. */
const LATENCY_MS = 40;

/** Stands in for kube-proxy: listens on a ClusterIP, and gives each new connection to a ready pod. */
export async function startServiceProxy(clusterIP, port) {
  const pods = new Map();
  const sockets = new Set();
  const proxy = { connections: 0, add: (pod) => pods.set(pod, false), isReady: (pod) => pods.get(pod) };

  const server = createServer({ allowHalfOpen: true }, (caller) => {
    const ready = [...pods.keys()].filter(proxy.isReady);
    const pod = ready[proxy.connections++ % ready.length];
    if (pod === undefined) return caller.resetAndDestroy();
    const callee = connect({ host: pod.host, port: pod.port, allowHalfOpen: true });
    caller.pipe(callee);
    callee.on("data", (chunk) => setTimeout(() => caller.write(chunk), LATENCY_MS));
    callee.on("end", () => setTimeout(() => caller.end(), LATENCY_MS));
    caller.on("error", () => callee.destroy()).on("close", () => sockets.delete(caller));
    callee.on("error", () => caller.destroy());
    sockets.add(caller);
  });
  await once(server.listen(port, clusterIP), "listening").catch((error) => {
    throw new Error(
      `${error.message}. Port ${port} needs root, or: sysctl net.ipv4.ip_unprivileged_port_start=0`,
    );
  });

  void (async () => {
    while (server.listening) {
      for (const pod of pods.keys())
        pods.set(
          pod,
          await pod.probe("/readyz").then(
            ({ ok }) => ok,
            () => false,
          ),
        );
      await sleep(PROBE_INTERVAL_MS);
    }
  })();

  proxy.close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return proxy;
}
