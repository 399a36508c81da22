import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments, stringify } from "yaml";
import { folderWith } from "../../support/files.js";
import { aNamespace, aSecret, aStore, aThing, lookupFlags } from "../../support/lookup-rules.js";
import { review } from "../../support/objects.js";
import { fieldgate, until } from "../../support/processes.js";
import { startProcess, startServer } from "../../support/server.js";

const FLAGS = lookupFlags();
const stream = (...objects) => objects.map((one) => stringify(one)).join("---\n");
const documents = ({ stdout }) => parseAllDocuments(stdout).map((document) => document.toJS());

async function check(objects, ...args) {
  const { code, stdout } = await fieldgate(["check", "-", "-o", "json", ...FLAGS, ...args], {
    input: stream(...objects),
  });
  const { violations, skipped } = JSON.parse(stdout);
  return { code, found: violations.map(({ object, rule }) => `${object.name} ${rule}`), skipped };
}

test("check finds other objects among its inputs, also later ones, and in --with", async () => {
  const referring = aThing("a", { secrets: ["s"], store: "db" });
  const given = folderWith({
    "all.yaml": stream(aSecret("s"), aNamespace("default"), aThing("bad", { secrets: ["none"] })),
  });
  expect(await check([referring, aStore("db")], "--with", given)).toEqual({
    code: 0,
    found: [],
    skipped: [],
  });
  expect((await check([referring, aStore("db", "sql"), aSecret("s", "elsewhere")])).found).toEqual([
    "a secret-exists",
    "a store-is-etcd",
  ]);
});

test("a kind of which nothing was given is not checked, and neither is one in a version that no rule reads", async () => {
  expect(
    await check([
      aThing("a", { secrets: ["s"], store: "db" }),
      { ...aStore("db", "sql"), apiVersion: "test.example/v2" },
    ]),
  ).toMatchObject({
    code: 0,
    skipped: expect.arrayContaining([
      "Thing/secret-exists was not checked: it needs the Secret objects (v1)",
      "Thing/store-is-etcd was not checked: it needs the Store objects (v1)",
      "Thing/live-replicas was not checked: it needs the object's Namespace",
    ]),
  });
});

test("two manifests that clash are both errors, also without names, and one object given twice is no clash", async () => {
  const hosting = (name, namespace) => aThing(name, { hosts: ["x"] }, namespace);
  expect(await check([hosting("a"), hosting("a", "other")])).toMatchObject({
    code: 1,
    found: ["a host-unique", "a host-unique"],
  });
  expect((await check([hosting(), hosting()])).found).toHaveLength(2);
  const stored = folderWith({ "a.yaml": hosting("a", "default") });
  expect((await check([hosting("a"), hosting("a")], "--with", stored)).found).toEqual([]);
});

test("an object in another version is named, and does not hide a clash between the others", async () => {
  const [a, b, c] = ["a", "b", "c"].map((name) => aThing(name, { hosts: ["x"] }));
  expect(await check([a, b, { ...c, apiVersion: "test.example/v2" }])).toMatchObject({
    found: ["a host-unique", "b host-unique"],
    skipped: expect.arrayContaining([
      expect.stringContaining("not among the other objects: no rule reads test.example/v2"),
    ]),
  });
});

test("an input takes the place of the object of its name in --with", async () => {
  const stored = folderWith({ "a.yaml": aThing("a", { hosts: ["x"] }) });
  expect((await check([aThing("b", { hosts: ["x"] })], "--with", stored)).found).toEqual(["b host-unique"]);
  expect((await check([aThing("b", { hosts: ["x"] }), aThing("a", {})], "--with", stored)).found).toEqual([]);
});

test("a Namespace among the inputs gives its labels to rules and to selectors", async () => {
  const inputs = [
    aThing("a", {}, "live"),
    aThing("b", {}, "test"),
    aNamespace("live", { stage: "live" }),
    aNamespace("test"),
  ];
  expect((await check(inputs)).found).toEqual(["a live-replicas"]);
  const selecting = lookupFlags('namespaceSelector: { matchLabels: { stage: "live" } },');
  expect((await fieldgate(["check", "-", ...selecting], { input: stream(...inputs) })).stdout).toContain(
    "1 out of scope",
  );
});

test("a --with that cannot be read fails the run", async () => {
  expect((await check([aThing("a", {})], "--with", join(folderWith(), "none.yaml"))).code).toBe(2);
});

test("manifests rbac grants what the rules in force read, where they read it", async () => {
  const rights = async (...flags) =>
    documents(await fieldgate(["manifests", "rbac", ...flags])).flatMap(({ metadata, rules = [] }) =>
      rules.map(({ resources, verbs }) => `${metadata.namespace ?? "*"} ${resources} ${verbs}`),
    );
  expect(await rights(...lookupFlags('namespaces: ["shop"],'), "--namespace=gate")).toEqual([
    "* things list,watch",
    "* namespaces list,watch",
    "shop things list,watch",
    "shop secrets list,watch",
    "shop stores list,watch",
    "gate leases get,list,create,patch,delete",
  ]);
  expect(await rights(...FLAGS, "--mode=off", "--mode=Thing/host-unique=warn")).toEqual([
    "* things list,watch",
  ]);
  expect(await fieldgate(["manifests", "rbac"])).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("no further right"),
  });
});

test("only a webhook that claims values declares a side effect", async () => {
  const effects = async (...flags) =>
    documents(await fieldgate(["manifests", "webhook", ...FLAGS, ...flags]))[0]
      .webhooks.map(({ name, sideEffects }) => `${name.split(".")[0]} ${sideEffects}`)
      .sort();
  expect(await effects()).toEqual(["stores None", "things NoneOnDryRun"]);
  expect(await effects("--mode=Thing/host-unique=warn")).toEqual(["stores None", "things None"]);
});

test("rules and manifests policy say which rules have no policy form", async () => {
  const listed = JSON.parse((await fieldgate(["rules", "-o", "json", ...FLAGS])).stdout).filter(
    ({ reads }) => reads.length > 0,
  );
  expect(listed.filter(({ runsIn }) => runsIn.includes("policy")).map(({ id }) => id)).toEqual([
    "live-replicas",
  ]);
  expect((await fieldgate(["rules", ...FLAGS])).stdout).toContain("Reads secrets, and has no policy form.");
  expect((await fieldgate(["manifests", "policy", ...FLAGS])).stderr.match(/left out/g)).toHaveLength(4);
});

test("serve needs credentials only for such rules, and dev goes on without them", async () => {
  await expect(startServer(FLAGS)).rejects.toThrow(
    /reading .*secrets.* needs a pod's credentials, or --kubeconfig/,
  );
  const plain = await startServer([...FLAGS, "--mode=off", "--kubeconfig=/no/such/file"]);
  expect((await plain.post(review(aThing("a", {})))).json.response.allowed).toBe(true);
  await plain.logged(({ msg }) => msg === "the credentials cannot be read");
  await expect(startServer([...FLAGS, "--kubeconfig=/no/such/file"])).rejects.toThrow(
    "cannot read the kubeconfig",
  );
  const dev = await startProcess(["dev", "--port=0", "--probe-port=0", ...FLAGS], { cwd: folderWith() });
  expect(await until("the note", () => /^note: .*/.exec(dev.output.stderr)?.[0])).toContain(
    "are not checked; give --kubeconfig",
  );
});
