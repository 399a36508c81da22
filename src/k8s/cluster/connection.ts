import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import type { ExecPlugin } from "./exec-plugin.js";

/** The parts of a kubeconfig that kubectl supports and client-node does not. */
export interface Additions {
  readonly namespace: string | undefined;
  readonly headers?: Readonly<Record<string, string[]>>;
  readonly tokenFile?: string | undefined;
  readonly plugin?: ExecPlugin | undefined;
}

/** The address of an API server, and the credentials for it. */
export class Connection {
  readonly server: string;
  /** Whether the API server is reached without a proxy. */
  readonly isDirect: boolean;
  /** The namespace of the kubeconfig's context, or of the pod. */
  readonly namespace: string | undefined;
  readonly #config: KubeConfig;
  readonly #additions: Additions;

  constructor(config: KubeConfig, additions: Additions) {
    const cluster = config.getCurrentCluster();
    this.server = cluster?.server ?? "";
    this.isDirect = !cluster?.proxyUrl;
    this.namespace = additions.namespace;
    this.#config = config;
    this.#additions = additions;
  }

  /**
   * Runs the exec plugin, if there is one and it has no valid credential.
   * `signal` stops the waiting, but not the plugin.
   */
  async logIn(timeoutMs: number, signal: AbortSignal | undefined): Promise<void> {
    const login = this.#additions.plugin?.refresh(timeoutMs);
    if (login === undefined) return;
    await new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error(`the exec plugin is still running: ${signal?.reason}`));
      signal?.addEventListener("abort", giveUp);
      login.then(resolve, reject).finally(() => signal?.removeEventListener("abort", giveUp));
    });
  }

  /** Adds the credentials to a request. Returns a function to call if the API server refuses them. */
  async applyTo(options: RequestOptions): Promise<() => void> {
    const { headers, tokenFile, plugin } = this.#additions;
    await this.#config.applyToHTTPSOptions(options);
    const credential = plugin?.credential;
    // A token file is read for each request, since it is rotated in place.
    const token = tokenFile === undefined ? credential?.token : (await readFile(tokenFile, "utf8")).trim();
    Object.assign(options, credential?.cert && { cert: credential.cert, key: credential.key }, {
      headers: { ...options.headers, ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
      // Go trusts any certificate of a bundle, not only a root, and a cluster's CA is often an intermediate.
      allowPartialTrustChain: true,
    });
    return () => plugin?.forget(credential);
  }
}
