import { KubeConfig } from "@kubernetes/client-node";
import { InputError } from "../text/input-error.js";
import { messageOf, quote } from "../text/printing.js";

export interface Credentials {
  /** Kubeconfig files, merged as kubectl merges them. With none, the pod's own credentials. */
  readonly files: readonly string[];
  readonly context?: string | undefined;
}

function loadFile(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file);
  } catch (error) {
    // Only the first line: the parser goes on to quote the file, tokens and all.
    throw new InputError(`cannot read the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`);
  }
  return config;
}

/** Never looks for a kubeconfig by itself. */
export function loadKubeConfig({ files, context }: Credentials): KubeConfig {
  const config = new KubeConfig();
  if (files.length === 0) {
    config.loadFromCluster();
  } else {
    // Lookups take the first entry of a name, which is kubectl's precedence too.
    const parts = files.map(loadFile);
    config.loadFromOptions({
      clusters: parts.flatMap(({ clusters }) => clusters),
      users: parts.flatMap(({ users }) => users),
      contexts: parts.flatMap(({ contexts }) => contexts),
      currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext ?? "",
    });
  }
  if (context !== undefined) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const known = config.contexts.map(({ name }) => name).join(", ") || "none";
    throw new InputError(
      `the kubeconfig has no usable context ${quote(config.currentContext)}; its contexts: ${known}`,
    );
  }
  return config;
}
