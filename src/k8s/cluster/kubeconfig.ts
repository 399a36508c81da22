// Picks a context out of kubeconfig files as kubectl does. client-node would refuse a whole file for one unused entry.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse } from "yaml";
import { isObject, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf, quote } from "../../base/text/printing.js";
import { Connection } from "./connection.js";
import { ExecPlugin } from "./exec-plugin.js";
import { podConnection } from "./pod-connection.js";
import { proxyFor } from "./proxy.js";

export interface Credentials {
  /** Kubeconfig files, merged as kubectl merges them. With none, the pod's own credentials. */
  readonly files: readonly string[];
  readonly context?: string | undefined;
}

interface File {
  readonly folder: string;
  readonly content: unknown;
}

const PATH_FIELDS: readonly string[] = [
  "certificate-authority",
  "client-certificate",
  "client-key",
  "tokenFile",
];

function readFile(path: string): File {
  try {
    const text = legacyHookDecode(readFileSync(path));
    const content: unknown = parse(text, { version: "1.1", uniqueKeys: false, logLevel: "error" }) ?? {};
    if (!isObject(content)) throw new Error("it is not a YAML or JSON object");
    return { folder: dirname(resolve(path)), content };
  } catch (error) {
    // Show only the first line, because the parser goes on to quote the file, tokens and all.
    throw new InputError(`cannot read the kubeconfig ${path}: ${messageOf(error).split("\n")[0]}`);
  }
}

/**
 * Finds a cluster, user or context.
 * The first file that has the name wins, and the entry's paths are relative to that file.
 */
function entryOf(
  files: readonly File[],
  part: "cluster" | "user" | "context",
  name: string,
): JsonObject | undefined {
  for (const { folder, content } of files) {
    const found = listAt(content, [`${part}s`]).find((one) => textAt(one, ["name"]) === name);
    if (found === undefined) continue;
    const entry = { ...(valueAt(found, [part]) as JsonObject) };
    for (const field of PATH_FIELDS)
      if (textAt(entry, [field])) entry[field] = resolve(folder, textAt(entry, [field]));
    // A command with no slash is looked for on the PATH.
    const command = textAt(entry, ["exec", "command"]);
    if (/[\\/]/.test(command)) entry.exec = { ...(entry.exec as object), command: resolve(folder, command) };
    return entry;
  }
  return undefined;
}

function serverOf(cluster: JsonObject): string {
  const server = textAt(cluster, ["server"]).replace(/\/$/, "");
  // kubectl takes an address with no scheme for plain HTTP.
  const url = server.includes("://") ? server : `http://${server}`;
  if (URL.canParse(url)) return url;
  throw new InputError(`the kubeconfig's server ${quote(server)} is not a URL`);
}

function impersonationOf(user: JsonObject): Record<string, string[]> {
  const extras = Object.entries(valueAt(user, ["as-user-extra"]) ?? {});
  const headers = [
    ["impersonate-user", user.as],
    ["impersonate-uid", user["as-uid"]],
    ["impersonate-group", user["as-groups"]],
    ...extras.map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values]),
  ];
  return Object.fromEntries(
    headers.filter(([, value]) => value).map(([name, value]) => [name, [value].flat()]),
  );
}

function connectionOf(cluster: JsonObject, user: JsonObject, namespace: string): Connection {
  const server = serverOf(cluster);
  // Like kubectl, send no credential without TLS.
  const credentials = server.startsWith("http:") ? {} : user;
  const { exec, token, tokenFile } = credentials;
  return new Connection({
    server,
    namespace: namespace || undefined,
    cluster,
    user: credentials,
    proxyUrl: textAt(cluster, ["proxy-url"]) || proxyFor(new URL(server), process.env),
    headers: impersonationOf(user),
    plugin: isObject(exec) && !tokenFile && !token ? new ExecPlugin(exec, cluster) : undefined,
  });
}

/** Connects with the given files, or else with the pod's credentials. It never searches for a kubeconfig. */
export function loadKubeConfig({ files: paths, context: wanted }: Credentials): Connection {
  if (paths.length === 0 && wanted === undefined) return podConnection();
  const files = paths.map(readFile);
  const name = wanted ?? files.map(({ content }) => textAt(content, ["current-context"])).find(Boolean) ?? "";
  const context = entryOf(files, "context", name);
  const cluster = entryOf(files, "cluster", textAt(context, ["cluster"]));
  if (context === undefined || !textAt(cluster, ["server"])) {
    const known = files.flatMap(({ content }) =>
      listAt(content, ["contexts"]).map((one) => textAt(one, ["name"])),
    );
    throw new InputError(
      `the kubeconfig has no usable context ${quote(name)}; its contexts: ${known.join(", ") || "none"}`,
    );
  }
  const user = entryOf(files, "user", textAt(context, ["user"])) ?? {};
  return connectionOf(cluster as JsonObject, user, textAt(context, ["namespace"]));
}
