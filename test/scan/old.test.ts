import { expect, test } from "vitest";
import { stringify } from "yaml";
import { checked } from "../support/checking.js";
import { ADOPTION, cloudStack, domain, named, network } from "../support/objects.js";

const at = (host) => cloudStack([domain("a")], { host, port: 1 });
const tree = (root, hosts) => Object.entries(hosts).map(([path, host]) => [`${root}/${path}.yaml`, at(host)]);
const change = (before, after, options) =>
  checked(Object.fromEntries([...tree("old", before), ...tree("new", after)]), {
    paths: ["new"],
    old: ["old"],
    ...options,
  });

test.each([
  ["a new overlay beside a namesake", { "dev/c": "1" }, { "dev/c": "1", "prod/c": "2" }, 1, []],
  ["a third overlay", { dev: "1", prod: "2" }, { dev: "1", prod: "2", third: "3" }, 2, []],
  ["a changed overlay", { dev: "1", prod: "2" }, { dev: "1", prod: "1" }, 2, ["prod"]],
  ["a moved file", { a: "1" }, { "x/b": "2" }, 1, ["x/b"]],
  ["a moved file beside one that stays", { a: "1", b: "2" }, { a: "1", c: "3" }, 2, ["c"]],
  ["a renamed file and a new one", { a: "1" }, { b: "1", c: "2" }, 1, []],
  [
    "overlays that move together",
    { "dev/c": "1", "prod/c": "2" },
    { "env/dev/c": "1", "env/prod/c": "3" },
    2,
    ["env/prod/c"],
  ],
  [
    "a moved file that changes, beside a copy of it",
    { "dev/c": "1" },
    { "env/dev/c": "2", "copy/d": "1" },
    1,
    ["env/dev/c"],
  ],
])("%s", async (_, before, after, updates, refused) => {
  expect(await change(before, after)).toMatchObject({
    updates,
    problems: [],
    found: refused.map((path) => `new/${path}.yaml endpoint-immutable`),
  });
});

test("folders that are named one by one pair by their names", async () => {
  const hosts = { "dev/c": "1", "prod/c": "2" };
  expect(
    await change(hosts, hosts, { paths: ["new/dev", "new/prod"], old: ["old/prod", "old/dev"] }),
  ).toMatchObject({ code: 0, updates: 2 });
});

test("it never guesses between two old objects", async () => {
  expect((await change({ a: "1", b: "2" }, { c: "3" })).problems).toMatchObject([
    { message: expect.stringContaining("two different objects") },
  ]);
});

test("a change may repair a file, but --old must exist", async () => {
  const files = { "old/a.yaml": `${stringify(at("1"))}[`, "new/a.yaml": at("2") };
  expect(await checked(files, { paths: ["new"], old: ["old"] })).toMatchObject({
    code: 0,
    skipped: [expect.stringContaining("counts as new")],
  });
  expect(await checked(files, { paths: ["new"], old: ["old/a.yaml"] })).toMatchObject({
    code: 0,
    warnings: 1,
  });
  expect((await checked(files, { paths: ["new"], old: ["gone"] })).code).toBe(2);
});

test("20,000 identical duplicates, which would take a quarter of an hour pair by pair", async () => {
  const text = `${JSON.stringify(at("1"))}\n`.repeat(20_000);
  expect(
    await checked({ "old/a.json": text, "new/a.json": text }, { paths: ["new"], old: ["old"] }),
  ).toMatchObject({ code: 0, updates: 20_000 });
});

function live(object, applied) {
  const annotations = {
    ...object.metadata.annotations,
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(applied),
  };
  return named(object, "sample", { uid: "1", resourceVersion: "1", annotations });
}

test("apply keeps what someone else set, and removes what it set itself", async () => {
  const [plain, adopted] = [network({ type: "vpc" }), network({ type: "vpc" }, "vpc-a")];
  const against = (stored) =>
    checked({ "live.yaml": stored, "a.yaml": plain }, { paths: ["a.yaml"], old: ["live.yaml"] });
  expect(await against(live(adopted, plain))).toMatchObject({ code: 0, updates: 1 });
  expect((await against(live(adopted, adopted))).messages).toEqual([expect.stringContaining(ADOPTION)]);
});

test("every overlay is an update of a live object", async () => {
  const files = { "live.yaml": live(at("1"), at("1")), "new/a.yaml": at("1"), "new/b.yaml": at("2") };
  expect((await checked(files, { paths: ["new"], old: ["live.yaml"] })).found).toEqual([
    "new/b.yaml endpoint-immutable",
  ]);
});
