import { readFileSync } from "node:fs";
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { type JsonObject, textAt } from "../../base/json/values.js";
import type { ExecPlugin } from "./exec-plugin.js";

export interface ConnectionSettings {
  readonly server: string;
  /** The namespace of the kubeconfig's context, or of the pod. */
  readonly namespace: string | undefined;
  /** This and `user` are entries of a kubeconfig. */
  readonly cluster: JsonObject;
  readonly user: JsonObject;
  readonly proxyUrl?: string | undefined;
  readonly headers?: Readonly<Record<string, string[]>>;
  readonly plugin?: ExecPlugin | undefined;
}

/** A file is read for each request, since it is rotated in place. */
function pemOf(entry: JsonObject, field: string): Buffer | undefined {
  const [data, file] = [textAt(entry, [`${field}-data`]), textAt(entry, [field])];
  return data ? Buffer.from(data, "base64") : file ? readFileSync(file) : undefined;
}

/** client-node has the proxies and the auth providers. It takes half a second and 50 MiB to import, so nothing else uses it. */
async function clientNodeConfig({ server, proxyUrl, user }: ConnectionSettings): Promise<KubeConfig> {
  const config = new (await import("@kubernetes/client-node")).KubeConfig();
  config.loadFromClusterAndUser(
    // It speaks plain HTTP only if `skipTLSVerify` is set.
    { name: "only", server, proxyUrl, skipTLSVerify: server.startsWith("http:") },
    { name: "only", authProvider: user["auth-provider"] },
  );
  return config;
}

/** The address of an API server, and the credentials for it. */
export class Connection {
  readonly server: string;
  /** Whether the API server is reached without a proxy. */
  readonly isDirect: boolean;
  readonly namespace: string | undefined;
  readonly #settings: ConnectionSettings;
  #clientNode: Promise<KubeConfig> | undefined;

  constructor(settings: ConnectionSettings) {
    this.server = settings.server;
    this.isDirect = !settings.proxyUrl;
    this.namespace = settings.namespace;
    this.#settings = settings;
  }

  /**
   * Runs the exec plugin, if there is one and it has no valid credential.
   * `signal` stops the waiting, but not the plugin.
   */
  async logIn(timeoutMs: number, signal: AbortSignal | undefined): Promise<void> {
    const login = this.#settings.plugin?.refresh(timeoutMs);
    if (login === undefined) return;
    await new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error(`the exec plugin is still running: ${signal?.reason}`));
      signal?.addEventListener("abort", giveUp);
      login.then(resolve, reject).finally(() => signal?.removeEventListener("abort", giveUp));
    });
  }

  /** Adds the credentials to a request. Returns a function to call if the API server refuses them. */
  async applyTo(options: RequestOptions): Promise<() => void> {
    const { cluster, user, headers, plugin } = this.#settings;
    const [credential, tokenFile] = [plugin?.credential, textAt(user, ["tokenFile"])];
    const token = tokenFile ? readFileSync(tokenFile, "utf8").trim() : user.token || credential?.token;
    Object.assign(options, {
      ca: pemOf(cluster, "certificate-authority"),
      // Go trusts any certificate of a bundle, not only a root, and a cluster's CA is often an intermediate.
      allowPartialTrustChain: true,
      ...(cluster["insecure-skip-tls-verify"] === true && { rejectUnauthorized: false }),
      servername: textAt(cluster, ["tls-server-name"]) || undefined,
      cert: credential?.cert || pemOf(user, "client-certificate"),
      key: credential?.key || pemOf(user, "client-key"),
      auth: user.username ? `${user.username}:${user.password}` : undefined,
      headers: { ...options.headers, ...headers, ...(token ? { Authorization: `Bearer ${token}` } : {}) },
    });
    if (!this.isDirect || user["auth-provider"]) {
      this.#clientNode ??= clientNodeConfig(this.#settings);
      await (await this.#clientNode).applyToHTTPSOptions(options);
    }
    return () => plugin?.forget(credential);
  }
}
