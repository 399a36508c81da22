import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { Connection } from "./connection.js";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Connects with what Kubernetes gives a pod. A token that is not mounted shows at the first call. */
export function podConnection(): Connection {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  return new Connection({
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    namespace: existsSync(`${ACCOUNT}/namespace`) ? readFileSync(`${ACCOUNT}/namespace`, "utf8") : undefined,
    cluster: { "certificate-authority": `${ACCOUNT}/ca.crt` },
    user: { tokenFile: `${ACCOUNT}/token` },
  });
}
