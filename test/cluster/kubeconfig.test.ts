// Each form of kubeconfig is given to kubectl and to fieldgate. The API server's CA is an intermediate throughout.
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { request as tlsRequest } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { ApiClient } from "../../src/k8s/cluster/api-client.js";
import { loadKubeConfig } from "../../src/k8s/cluster/kubeconfig.js";
import { intermediateChain } from "../support/authorities.js";
import { folderWith, readText } from "../support/files.js";
import { fieldgate, run, until } from "../support/processes.js";
import { startProcess } from "../support/server.js";
import { binary } from "./support/api-server.js";
import { startCluster } from "./support/cluster.js";

const chain = intermediateChain();
const pem = (name) => join(chain.folder, name);

let cluster;
let server;
let tokens;
/** An HTTP server that is a proxy for CONNECT, and for plain requests does what `kubectl proxy` does. */
let relay;
const relayed = { tunnels: 0, authorizations: [], failures: [] };

beforeAll(async () => {
  cluster = await startCluster([`--client-ca-file=${pem("middle.crt")}`], {
    cert: pem("server.crt"),
    key: pem("server.key"),
    ca: pem("middle.crt"),
  });
  const config = JSON.parse(readText(cluster.config));
  server = new URL(config.clusters[0].cluster.server);
  tokens = Object.fromEntries(config.users.map(({ name, user }) => [name, user.token]));
  await cluster.must([
    "create",
    "clusterrolebinding",
    "auditors",
    "--clusterrole=cluster-admin",
    "--group=auditors",
  ]);

  relay = createServer((asked, answer) => {
    relayed.authorizations.push(asked.headers.authorization);
    const failure = asked.url.includes("/services") && relayed.failures.shift();
    if (failure) return failure === "reset" ? answer.destroy() : answer.writeHead(failure).end("not now");
    const headers = { accept: "application/json", authorization: `Bearer ${tokens.test}` };
    const options = { headers, ca: readFileSync(pem("middle.crt")), allowPartialTrustChain: true };
    tlsRequest(new URL(asked.url, server), options, (response) =>
      response.pipe(answer.writeHead(response.statusCode, response.headers)),
    ).end();
  }).on("connect", (_, caller) => {
    relayed.tunnels++;
    const callee = connect(server.port, "127.0.0.1", () => caller.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const [from, to] of [
      [caller, callee],
      [callee, caller],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
});
afterAll(async () => {
  relay?.close().closeAllConnections();
  await cluster?.stop();
});

const relayUrl = () => `http://127.0.0.1:${relay.address().port}`;

function configOf({ user = { token: tokens.test }, cluster: more, extra = {} }) {
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }, ...(extra.contexts ?? [])],
    clusters: [
      { name: "a", cluster: { server: server.origin, "certificate-authority": pem("middle.crt"), ...more } },
      ...(extra.clusters ?? []),
    ],
    users: [{ name: "a", user }],
  };
}

/** Runs both tools from another folder than the kubeconfig's. Each result says whether it got in, and through a tunnel. */
async function both({ files, env, paths = ["config"], ...form }) {
  const folder = folderWith({ config: configOf(form), ...files });
  if (files?.["bin/plugin"]) chmodSync(join(folder, "bin/plugin"), 0o755);
  const options = {
    env: { KUBECONFIG: paths.map((path) => join(folder, path)).join(":"), ...env },
    cwd: folderWith(),
  };
  const results = [];
  for (const tool of [
    () => run(binary("kubectl"), ["get", "--raw", "/api/v1/services"], options),
    () => fieldgate(["audit"], options),
  ]) {
    const before = relayed.tunnels;
    const { code, stderr } = await tool();
    results.push({ gotIn: code === 0, wasProxied: relayed.tunnels > before, stderr });
  }
  return Object.assign(results, { folder });
}

const EXEC = {
  apiVersion: "client.authentication.k8s.io/v1",
  command: "./bin/plugin",
  interactiveMode: "IfAvailable",
};
const printing = (status) =>
  `cat <<'END'\n${JSON.stringify({ apiVersion: EXEC.apiVersion, kind: "ExecCredential", status })}\nEND`;
const plugin = (script, exec) => ({
  user: { exec: { ...EXEC, ...exec } },
  files: {
    "bin/plugin": `#!/bin/sh\ncd "$(dirname "$0")"\necho "$KUBERNETES_EXEC_INFO" >>runs\n${script}\n`,
  },
});
/** Go never proxies loopback. Linux takes 0.0.0.0 for this machine, and Go does not. */
const behindProxy = (env) => ({
  cluster: { server: `https://0.0.0.0:${server.port}` },
  env: { HTTPS_PROXY: relayUrl(), ...env },
});

test.each([
  ["an intermediate CA", () => ({}), true],
  ["its sibling", () => ({ cluster: { "certificate-authority": pem("other.crt") } }), false],
  [
    "a client certificate",
    () => ({ user: { "client-certificate": pem("client.crt"), "client-key": pem("client.key") } }),
    true,
  ],
  [
    "a relative tokenFile",
    () => ({ user: { tokenFile: "token" }, files: { token: `${tokens.test}\n` } }),
    true,
  ],
  [
    "a tokenFile beside an old token",
    () => ({ user: { tokenFile: "token", token: "old" }, files: { token: tokens.test } }),
    true,
  ],
  ["as, with no rights", () => ({ user: { token: tokens.test, as: "someone" } }), false],
  [
    "as-groups",
    () => ({
      user: {
        token: tokens.test,
        as: "someone",
        "as-uid": "1",
        "as-groups": ["a", "auditors"],
        "as-user-extra": { "a/b": ["c"] },
      },
    }),
    true,
  ],
  ["a server with no scheme", () => ({ cluster: { server: relayUrl().slice(7) } }), true],
  [
    "an empty file in KUBECONFIG",
    () => ({ files: { empty: "" }, paths: ["empty", "missing", "config"] }),
    true,
  ],
  ["UTF-16", () => ({ files: { config: Buffer.from(`\ufeff${stringify(configOf({}))}`, "utf16le") } }), true],
  [
    "unused broken entries",
    () => ({
      extra: { contexts: [{ name: "b", context: { cluster: "" } }], clusters: [{ name: "b", cluster: {} }] },
    }),
    true,
  ],
  [
    "a plugin's certificate",
    () =>
      plugin(
        printing({
          clientCertificateData: chain.pairOf("client").cert,
          clientKeyData: chain.pairOf("client").key,
        }),
      ),
    true,
  ],
  [
    "a plugin that needs a terminal",
    () => plugin(printing({ token: tokens.test }), { interactiveMode: "Always" }),
    false,
  ],
  ["HTTPS_PROXY", () => behindProxy(), true, true],
  [
    "https_proxy with no scheme",
    () => behindProxy({ HTTPS_PROXY: "", https_proxy: relayUrl().slice(7) }),
    true,
    true,
  ],
  ["HTTPS_PROXY and loopback", () => ({ env: { HTTPS_PROXY: relayUrl() } }), true],
  ["NO_PROXY with the address", () => behindProxy({ NO_PROXY: "example.com, 0.0.0.0" }), true],
  ["no_proxy with a range", () => behindProxy({ no_proxy: "0.0.0.0/8" }), true],
  ["NO_PROXY with a star", () => behindProxy({ NO_PROXY: "*" }), true],
  ["NO_PROXY with another port", () => behindProxy({ NO_PROXY: "0.0.0.0:1,10.0.0.0/8" }), true, true],
  ["proxy-url", () => ({ cluster: { "proxy-url": relayUrl() } }), true, true],
])("%s", async (_, form, gotIn, wasProxied = false) => {
  expect([...(await both(form()))]).toMatchObject([
    { gotIn, wasProxied },
    { gotIn, wasProxied },
  ]);
});

test("an http:// server gets no credential", async () => {
  expect([...(await both({ cluster: { server: relayUrl() } }))]).toMatchObject([
    { gotIn: true },
    { gotIn: true },
  ]);
  expect(new Set(relayed.authorizations)).toEqual(new Set([undefined]));
});

test("a plugin is found beside the kubeconfig, told the same as by kubectl, heard, and run once", async () => {
  const results = await both(
    plugin(`echo "open the login page" >&2\n${printing({ token: tokens.test })}`, {
      provideClusterInfo: true,
    }),
  );
  for (const result of results)
    expect(result).toMatchObject({ gotIn: true, stderr: expect.stringContaining("open the login page") });
  const [byKubectl, ...ours] = readText(results.folder, "bin/runs")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  expect(ours).toEqual([byKubectl]);
});

test("a plugin that is missing or fails is named, and what it printed is not shown", async () => {
  const [, missing] = await both(plugin("", { command: "no-such-plugin", installHint: "Install it." }));
  const [, garbled] = await both(plugin("echo secret-token"));
  expect(missing.stderr).toMatch(/the exec plugin no-such-plugin failed: .*ENOENT. Install it./);
  expect(garbled.stderr).toMatch(/failed: it printed no ExecCredential/);
  expect(garbled.stderr).not.toContain("secret-token");
});

function clientWith(script, timeoutMs) {
  const { files, user } = plugin(script, { interactiveMode: "Never" });
  const folder = folderWith({ config: configOf({ user }), ...files });
  chmodSync(join(folder, "bin/plugin"), 0o755);
  return { folder, api: new ApiClient(loadKubeConfig({ files: [join(folder, "config")] }), timeoutMs) };
}

test("a plugin that times out is ended", async () => {
  const { folder, api } = clientWith("echo $$ >pid\nexec sleep 600", 1000);
  await expect(api.call("/api")).rejects.toThrow("it gave no answer in 1 s, and was ended");
  await until("the plugin to be gone", () => !existsSync(`/proc/${readText(folder, "bin/pid").trim()}`));
});

test("a plugin runs again once its credential is refused or has expired", async () => {
  const runs = [
    { token: "revoked" },
    { token: tokens.test, expirationTimestamp: "2000-01-01T00:00:00Z" },
    { token: tokens.test },
  ];
  const { folder, api } = clientWith(
    `case $(wc -l <runs) in\n${runs.map((status, at) => `${at + 1}) ${printing(status)}\n;;`).join("\n")}\nesac`,
    10_000,
  );
  await expect(api.call("/api")).rejects.toThrow("HTTP 401");
  for (let count = 0; count < 4; count++) await api.call("/api");
  expect(readText(folder, "bin/runs").trim().split("\n")).toHaveLength(3);
});

test("audit tries again after a 503, a 502 and a dropped connection", async () => {
  relayed.failures.push(503, 502, "reset", "reset");
  const config = join(folderWith({ config: configOf({ cluster: { server: relayUrl() } }) }), "config");
  expect([(await fieldgate(["audit", `--kubeconfig=${config}`])).code, relayed.failures]).toEqual([0, []]);
});

test("serve gets ready with a Secret in such a cluster", async () => {
  const flags = [
    "--host=127.0.0.1",
    "--port=0",
    "--probe-port=0",
    "--cert-secret=tls",
    "--namespace=default",
  ];
  const pod = await startProcess(["serve", ...flags, `--kubeconfig=${cluster.config}`]);
  expect(await until("readiness", async () => (await pod.probe("/readyz")).ok)).toBe(true);
});
