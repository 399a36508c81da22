import { once } from "node:events";
import { mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { describe, expect, test } from "vitest";
import { issueCertificate } from "../../../src/webhook/certs/issue.js";
import { intermediateChain } from "../../support/authorities.js";
import { folderWith, readText } from "../../support/files.js";
import { review, tenant } from "../../support/objects.js";
import { fieldgate, run, until } from "../../support/processes.js";
import { clientCertificate, issue, startProcess, startServer } from "../../support/server.js";

const good = review(tenant([]));

test("after SIGTERM it is unready, still answers, finishes a call in flight and exits 0", async () => {
  const server = await startServer(["--shutdown-delay=2"]);
  expect((await server.probe("/readyz")).status).toBe(200);
  const agent = new Agent({ keepAlive: true });
  await server.post(good, { agent: new Agent({ keepAlive: true }) });
  const neverUsed = connect({ host: "127.0.0.1", port: server.port, ca: server.ca }).resume();
  const slow = request(`${server.url}/validate`, {
    method: "POST",
    ca: server.ca,
    headers: { "content-type": "application/json" },
  });
  slow.write(" ");

  const exited = server.stop();
  await until("unreadiness", async () => (await server.probe("/readyz")).status === 503);
  expect((await server.probe("/healthz")).status).toBe(200);
  expect(await server.post(good, { agent })).toMatchObject({
    status: 200,
    headers: { connection: ["close"] },
  });

  await once(neverUsed, "close");
  const [response] = await once(slow.end(JSON.stringify(good)), "response");
  expect(JSON.parse(await text(response)).response.allowed).toBe(true);
  expect(await exited).toBe(0);
  expect(server.output.logs.slice(-2).map(({ msg }) => msg)).toEqual(["decision", "stopped"]);
});

test("certificates follow the kubelet's symlink swaps, and a bad pair keeps the last good one", async () => {
  const folder = folderWith();
  const pairs = [await issue(), await issue(), await issue()];
  let generation = 0;
  function swap({ cert, key }) {
    const name = `..${generation++}`;
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "tls.crt"), cert);
    writeFileSync(join(folder, name, "tls.key"), key);
    symlinkSync(name, join(folder, "..tmp"));
    renameSync(join(folder, "..tmp"), join(folder, "..data"));
  }
  swap(pairs[0]);
  for (const name of ["tls.crt", "tls.key"]) symlinkSync(`..data/${name}`, join(folder, name));
  const server = await startServer([], { certDir: folder });
  const serves = async ({ ca }) => (await server.post(good, { ca, agent: false })).status === 200;

  for (const pair of [pairs[1], pairs[2]]) {
    swap(pair);
    await until("the new certificate", () => serves(pair), 10);
  }
  for (const [bad, fault] of [
    [{ cert: pairs[0].cert, key: pairs[1].key }, "does not belong"],
    [{ cert: pairs[0].cert.slice(0, 200), key: pairs[0].key }, "not valid PEM"],
    [
      await issueCertificate({ names: ["127.0.0.1"], now: Date.now() + 7_200_000, lifetimeMs: 86_400_000 }),
      "not valid before",
    ],
  ]) {
    swap(bad);
    await server.logged((line) => line.fault?.includes(fault));
    expect(await serves(pairs[2])).toBe(true);
  }
  swap(pairs[0]);
  await until("the repaired pair", () => serves(pairs[0]), 10);
});

test("--client-ca admits only its callers, also after a reload, and TLS is 1.2 at least", async () => {
  const caller = { ...(await clientCertificate()), agent: false };
  const server = await startServer([`--client-ca=${join(folderWith({ "ca.crt": caller.cert }), "ca.crt")}`]);
  const renewed = await issue();
  writeFileSync(join(server.folder, "tls.crt"), renewed.cert);
  writeFileSync(join(server.folder, "tls.key"), renewed.key);
  const { ca } = renewed;

  await until("the reload", async () => (await server.post(good, { ...caller, ca })).status === 200);
  await expect(server.post(good, { ca, agent: false })).rejects.toThrow(
    /certificate required|ECONNRESET|hang up/,
  );
  await expect(server.post(good, { ...renewed, agent: false })).rejects.toThrow(/alert|ECONNRESET|hang up/);
  const tls11 = { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" };
  await expect(server.post(good, { ...caller, ca, ...tls11 })).rejects.toThrow(/alert protocol version/);
});

test("--client-ca may be an intermediate, and then admits nobody of its sibling", async () => {
  const { folder, pairOf } = intermediateChain();
  const server = await startServer([`--client-ca=${join(folder, "middle.crt")}`]);
  const stranger = pairOf("stranger");
  const withChain = { ...stranger, cert: stranger.cert + pairOf("other").cert + pairOf("root").cert };
  expect((await server.post(good, { ...pairOf("client"), agent: false })).status).toBe(200);
  await expect(server.post(good, { ...withChain, agent: false })).rejects.toThrow(/alert|ECONNRESET|hang up/);
});

test("metrics count decisions and violations, and no caller adds a series", async () => {
  const server = await startServer();
  await server.post(review(tenant(["x", "y", "10.0.0.1/8"]), tenant(["x"])));
  for (const kind of ["Unknown1", "Unknown2"]) await server.post(review({ apiVersion: "v1", kind }));
  await server.post("{");
  const metrics = await server.metrics();
  const violations = (rule, outcome) =>
    `fieldgate_violations_total{kind="TenantControlPlane",rule="${rule}",outcome="${outcome}"}`;

  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      'fieldgate_decisions_total{kind="TenantControlPlane",operation="UPDATE",verdict="denied"} 1',
      'fieldgate_decisions_total{kind="other",operation="CREATE",verdict="allowed"} 2',
      `${violations("source-range-cidr", "denied")} 1`,
      `${violations("source-range-cidr", "forgiven")} 1`,
      `${violations("source-range-cidr", "error")} 0`,
      `${violations("source-range-host-bits", "warned")} 1`,
      'fieldgate_decision_duration_seconds_count{kind="other"} 2',
      'fieldgate_refused_requests_total{code="400"} 1',
    ]),
  );
  expect(metrics).not.toContain("Unknown");
  expect(metrics.split("\n").filter((line) => !/^(#|fieldgate_|$)/.test(line))).toEqual([]);
  expect(metrics).toMatch(/^fieldgate_process_resident_memory_bytes \d+/m);
  const expiry = Number(/^fieldgate_certificate_expiry_timestamp_seconds (\S+)/m.exec(metrics)[1]);
  expect(expiry * 1000).toBe(Date.parse((await server.post(good, { agent: false })).certificate.validTo));
});

describe("settings", () => {
  test("come from variables too, and a flag wins", async () => {
    const env = {
      FIELDGATE_MODE: "off,TenantControlPlane=deny",
      FIELDGATE_DENY_CODE: "403",
      FIELDGATE_PORT: "nonsense",
      FIELDGATE_CLIENT_CA: "",
    };
    const server = await startServer([], { env });
    expect((await server.post(review(tenant(["x"])))).json.response.status).toMatchObject({
      code: 403,
      reason: "Forbidden",
    });
  });

  test("each flag of serve has a variable", async () => {
    const help = (await fieldgate(["serve", "--help"])).stdout;
    const flags = help
      .match(/(?<=^ {2}--)[a-z-]+/gm)
      .map((name) => `FIELDGATE_${name.toUpperCase().replaceAll("-", "_")}`);
    expect(help.match(/FIELDGATE_\w+/g)).toEqual(flags);
  });

  test.each([
    [[], {}, "give --cert-dir or --cert-secret"],
    [[], { FIELDGATE_PORT: "tcp://127.0.0.1:443" }, "give --cert-dir or --cert-secret"],
    [["--port=70000"], {}, "from 0 to 65535"],
    [[], { FIELDGATE_PROBE_PORT: "a\nb" }, "FIELDGATE_PROBE_PORT"],
    [["--prot=1"], {}, "Did you mean --port?"],
    [["--shutdown-delay=soon"], {}, "Give a duration"],
    [["--cert-dir=missing"], {}, "cannot use tls.crt and tls.key in missing"],
    [["--cert-dir=a", "--cert-secret=b"], {}, "cannot be used with"],
    [["--cert-secret=b"], { KUBECONFIG: "/dev/null" }, "needs a pod's credentials, or --kubeconfig"],
    [["--cert-secret=b", "--cert-lifetime=1m"], {}, "at least 6 times --cert-settle"],
    [["--cert-dir=a", "--client-ca=/dev/null"], {}, "holds no PEM certificate"],
    [["--cert-dir=a", "--mode=Servcie=warn"], {}, 'there is no kind "Servcie"'],
  ])("%j with %j stops start-up with one line", async (args, env, message) => {
    const { code, stderr } = await fieldgate(["serve", "--host=127.0.0.1", ...args], { env });
    expect([code, stderr.split("\n")]).toEqual([2, [expect.stringContaining(message), ""]]);
  });

  test("a port that is taken does too", async () => {
    const { folder, port } = await startServer();
    const result = await fieldgate([
      "serve",
      "--host=127.0.0.1",
      `--cert-dir=${folder}`,
      "--port=0",
      `--probe-port=${port}`,
    ]);
    expect(result).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`cannot listen on port ${port}`),
    });
  });
});

test("dev prints a curl line that works as pasted, and keeps its certificate", async () => {
  const cwd = join(folderWith({ "it's here/x": "" }), "it's here");
  const start = () => startProcess(["dev", "--port=0", "--probe-port=0"], { cwd });
  const first = await start();
  const ca = readText(cwd, ".fieldgate/ca.crt");
  await first.stop();

  const second = await start();
  const curl = await until("the curl line", () => /^curl .*--cacert.*/m.exec(second.output.stderr)?.[0]);
  expect(JSON.parse((await run("sh", ["-c", curl])).stdout).response.allowed).toBe(false);
  expect([second.host, readText(cwd, ".fieldgate/ca.crt")]).toEqual(["127.0.0.1", ca]);
});
