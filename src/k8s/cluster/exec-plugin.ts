// Runs a kubeconfig's exec plugin. client-node's own runner hides its prompts, gives it no
// KUBERNETES_EXEC_INFO and never kills it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { messageOf } from "../../base/text/printing.js";

/** This is long, because a person may have to find a browser or a key. */
const INTERACTIVE_TIMEOUT_MS = 300_000;

export interface Credential {
  readonly token: string;
  readonly cert: string;
  readonly key: string;
  /** When the credential expires. It is `NaN` for one that lasts until it is refused. */
  readonly expiry: number;
}

/** What a plugin with `provideClusterInfo` is told. */
function clusterInfo({ "certificate-authority": caFile, extensions, ...cluster }: JsonObject): object {
  const extension = listAt(extensions, []).find(
    (one) => textAt(one, ["name"]) === "client.authentication.k8s.io/exec",
  );
  return {
    ...(typeof caFile === "string" && { "certificate-authority-data": readFileSync(caFile, "base64") }),
    ...cluster,
    config: valueAt(extension, ["extension"]) ?? null,
  };
}

function credentialIn(output: string): Credential {
  let status: unknown;
  try {
    status = valueAt(JSON.parse(output), ["status"]);
  } catch {
    // The parser's error is discarded, because it would quote the output, which may be a bare token.
  }
  const at = (name: string): string => textAt(status, [name]);
  if (!at("token") && !at("clientCertificateData"))
    throw new Error("it printed no ExecCredential with a token or a certificate");
  return {
    token: at("token"),
    cert: at("clientCertificateData"),
    key: at("clientKeyData"),
    expiry: Date.parse(at("expirationTimestamp")),
  };
}

/** The `exec` of a kubeconfig's user: a command that prints a credential. */
export class ExecPlugin {
  credential: Credential | undefined;
  readonly #exec: JsonObject;
  readonly #cluster: JsonObject;
  #running: Promise<void> | undefined;

  constructor(exec: JsonObject, cluster: JsonObject) {
    this.#exec = exec;
    this.#cluster = cluster;
  }

  /** Returns `undefined` while the credential is valid. Simultaneous callers share one process of the plugin. */
  refresh(timeoutMs: number): Promise<void> | undefined {
    if (this.credential !== undefined && !(this.credential.expiry <= Date.now())) return undefined;
    this.#running ??= this.#run(timeoutMs).finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  forget(refused: Credential | undefined): void {
    if (this.credential === refused) this.credential = undefined;
  }

  async #run(timeoutMs: number): Promise<void> {
    const { command, installHint, interactiveMode } = this.#exec;
    const isInteractive = interactiveMode !== "Never" && process.stdin.isTTY === true;
    try {
      if (interactiveMode === "Always" && !isInteractive) throw new Error("it needs a terminal");
      this.credential = credentialIn(
        await this.#output(isInteractive, isInteractive ? INTERACTIVE_TIMEOUT_MS : timeoutMs),
      );
    } catch (cause) {
      const hint =
        (cause as NodeJS.ErrnoException).code === "ENOENT" && installHint ? `. ${installHint}` : "";
      throw new Error(`the exec plugin ${command} failed: ${messageOf(cause)}${hint}`, { cause });
    }
  }

  async #output(interactive: boolean, timeoutMs: number): Promise<string> {
    const exec = this.#exec;
    const spec = {
      interactive,
      ...(exec.provideClusterInfo === true && { cluster: clusterInfo(this.#cluster) }),
    };
    const env = {
      ...process.env,
      ...Object.fromEntries(
        listAt(exec, ["env"]).map((one) => [textAt(one, ["name"]), textAt(one, ["value"])]),
      ),
      KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec }),
    };
    // Without a terminal, stderr goes through a pipe, so that a process which the plugin leaves running
    // cannot hold ours open.
    const child = spawn(textAt(exec, ["command"]), listAt(exec, ["args"]).map(String), {
      env,
      stdio: [interactive ? "inherit" : "ignore", "pipe", process.stderr.isTTY ? "inherit" : "pipe"],
    });
    child.stderr?.on("data", (chunk: Buffer) => process.stderr.write(chunk));
    const end = (): boolean => child.kill("SIGKILL");
    process.once("exit", end);
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const [output, [code, killer]] = await Promise.all([
        text(child.stdout as Readable),
        once(child, "close", { signal }),
      ]);
      if (code !== 0) throw new Error(`it ended with ${killer ?? `the code ${code}`}`);
      return output;
    } catch (error) {
      throw signal.aborted ? new Error(`it gave no answer in ${timeoutMs / 1000} s, and was ended`) : error;
    } finally {
      process.off("exit", end);
      end();
      for (const pipe of child.stdio) pipe?.destroy();
    }
  }
}
