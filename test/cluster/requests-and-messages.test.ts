// What a rule knows of the request, and the values in its message, behind a real API server.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { validatorsModule } from "../support/files.js";
import { thing } from "../support/things.js";
import { podSpec, workload } from "../support/workloads.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, POD_FLAGS, refusedBy } from "./support/enforcers.js";

const MODULE = validatorsModule(`const { must, not, text, present } = f;
  const texts = z.record(z.string(), z.string());
  const spec = z.object({ name: z.string(), size: z.int(), tags: z.array(z.string()), map: texts, refuse: z.boolean(), warn: z.boolean() });
  export default [
    f.defineValidator({ group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", schema: z.object({ spec }),
      rules: ({ spec }, { request }) => {
        const message = text\`<\${spec.name}|\${spec.size.times(1000000)}|\${spec.tags}|\${f.old(spec.name)}> see https://example.com/why\`;
        return {
          refused: must(not(spec.refuse), message, { reason: "Forbidden" }),
          warned: f.warning(must(not(spec.warn), message, { reason: "Forbidden" })),
          key: f.warning(must(f.eachEntry(spec.map).value.eq("a"), "is odd")),
          version: must(request.apiVersion.notEq("test.example/v2"), text\`\${request.apiVersion} is not ready\`),
        };
      } }),
    f.defineValidator({ group: "", versions: ["v1"], kind: "Secret", resource: "secrets", namespaces: ["default"], schema: z.object({ data: texts }),
      rules: ({ data }) => { const { key, value } = f.eachEntry(data); return { short: must(value.byteSize().below(5), text\`\${key} is \${value}\`) }; } }),
    f.defineWorkloadValidator({ name: "pods", namespaces: ["default"], rules: ({ spec }, { request }) => ({
      unbound: f.onCreate(must(not(present(spec.nodeName)), "is for the scheduler")),
      shell: f.onConnect("exec", must(f.or(request.command.at(0).eq("ls"), request.container.eq("debug")), text\`cannot run \${request.command}\`)),
    }) }),
  ];`);

describe.each(Object.keys(ENFORCERS))("under the %s", (enforcer) => {
  let cluster;
  const send = (spec) => cluster.create(thing(spec, { name: "a" }), { dryRun: true });
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "a" },
    stringData: { key: "hunter2" },
  };
  const bound = (kind) => workload(kind, podSpec({}, { nodeName: "a" }));

  beforeAll(async () => {
    cluster = await startCluster(POD_FLAGS);
    const crd = crdOf("Thing");
    crd.spec.versions.push({ ...crd.spec.versions[0], name: "v2", storage: false });
    await cluster.installCrd(crd);
    await ENFORCERS[enforcer](cluster, ["--no-built-in", `--validators=${MODULE}`]);
    await cluster.untilRefused(secret, "short");
    await cluster.untilRefused(bound("Pod"), "unbound");
    await cluster.untilAnswers(thing({ warn: true }, { name: "a" }), ({ headers }) => headers.warning);
  });
  afterAll(() => cluster?.stop());

  test.each([
    [{ name: "é😀", size: -2, tags: ["a", "b"] }, "<é😀|-2000000|a, b|<none>>"],
    [{ tags: [] }, "<<none>|<none>|<none>|<none>>"],
    [{ name: 'a\nb"\\' }, String.raw`<a\nb"\|`],
    [{ name: "x".repeat(100_000), tags: Array(20_000).fill("y") }, `<${"x".repeat(117)}...|<none>|y, y,`],
  ])("a denial shows its values: %#", async (spec, expected) => {
    const { message } = (await send({ ...spec, refuse: true })).json;
    expect(message).toContain(`spec.refuse: Forbidden: ${expected}`);
    expect(message).toMatch(/see https:\/\/example.com\/why \[refused\]$/);
  });

  test.each(["a\r\n\u001b[2J\u0000\u202e", "😀".repeat(5000)])(
    "a warning survives any value or key: %#",
    async (text) => {
      const { headers } = await send({ warn: true, name: text, tags: [text], map: { [text]: "b" } });
      expect(headers.warning.join()).toMatch(/see https:\/\/example.com\/why \[warned\].*is odd \[key\]/);
    },
  );

  test("a Secret's value stays hidden", async () => {
    expect((await cluster.create(secret)).json.message).toContain(
      "data[key]: Invalid value: key is <hidden> [short]",
    );
  });

  test("the version is the one that the client wrote, and not the one that is judged", async () => {
    const { json } = await cluster.create({ ...thing({}, { name: "a" }), apiVersion: "test.example/v2" });
    expect(json.message).toContain("apiVersion: Forbidden: test.example/v2 is not ready [version]");
  });

  test("a Pod that was bound can be updated, and a template cannot gain a node", async () => {
    const pod = succeeded(await cluster.create(bound("Pod"), { as: "seeder" }));
    succeeded(await cluster.patch(pod, { metadata: { labels: { a: "b" } } }));
    const deployment = succeeded(await cluster.create(workload("Deployment")));
    expect(
      refusedBy(await cluster.patch(deployment, { spec: { template: { spec: { nodeName: "a" } } } })),
    ).toEqual(["unbound"]);
  });

  test("an exec is judged by its command and container", async () => {
    const containers = ["web", "debug"].map((name) => ({ name, image: "a" }));
    succeeded(await cluster.create(workload("Pod", { containers }, { name: "shell" })));
    const exec = async (query) =>
      (await cluster.api(`/api/v1/namespaces/default/pods/shell/exec?stdout=true&${query}`, { body: {} }))
        .json.message;
    expect(await exec("command=sh&command=-c&container=web")).toContain("cannot run sh, -c [shell]");
    // There is no kubelet, so a connection that is admitted ends here.
    for (const query of ["command=ls&container=web", "command=sh&container=debug"])
      expect(await exec(query)).toContain("does not have a host assigned");
  });
});
