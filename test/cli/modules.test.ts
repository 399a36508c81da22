// What `--validators` loads, in the commands and in `dev`.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/files.js";
import { call } from "../support/http.js";
import { review } from "../support/objects.js";
import { fieldgate, until } from "../support/processes.js";
import { LIMITED_THINGS, projectWith } from "../support/projects.js";
import { startProcess } from "../support/server.js";
import { thing } from "../support/things.js";

const check = (files, module = "rules.ts") =>
  fieldgate(["check", `--validators=${module}`, "-"], {
    cwd: projectWith(files),
    input: JSON.stringify(thing({ size: 5 })),
  });
const refusedAbove = (limit) => ({
  code: 1,
  stdout: expect.stringContaining(`at most ${limit} [small]`),
  stderr: "",
});

test.each([
  ["an enum", { "limit.ts": "enum Size { Max = 3 }\nexport const limit: number = Size.Max;" }],
  ["a byte-order mark and CRLF", { "limit.ts": "\ufeffexport const limit =\r\n 3 as number;\r\n" }],
  [
    "JSON",
    { "limit.ts": 'export { default as limit } from "./a.json" with { type: "json" };', "a.json": "3" },
  ],
  ["a package", { "limit.ts": 'export { limit } from "sizes";' }],
  ["a top-level await", { "limit.ts": "export const limit = await Promise.resolve(3);" }],
  ["a timer", { "limit.ts": "setInterval(() => {}, 1000);\nexport const limit = 3;" }],
  [
    "a file beside a module in another folder",
    {
      "limit.ts": 'export * from "./deep/read.ts";',
      "deep/read.ts": `import { readFileSync } from "node:fs";
        export const limit = Number(readFileSync(new URL("three", import.meta.url), "utf8"));`,
      "deep/three": "3",
    },
  ],
])("TypeScript with %s loads, with no build and no fieldgate installed beside it", async (_, files) => {
  expect(await check(files)).toMatchObject(refusedAbove(3));
});

test.each([
  ["\nexport const limit = ;", /^error: --validators rules.ts: limit.ts:2: Unexpected token\n$/],
  ['export * from "./gone.js";', /: cannot find .\/gone.js, which limit.ts imports\n$/],
  ['export * from "not-installed";', /: cannot find not-installed, which limit.ts imports\n$/],
  ['export { mustt as limit } from "fieldgate";', /does not provide an export named 'mustt'\n$/],
  ['export * from "fieldgate/kamajii";', /no such pack; use fieldgate\/pod-security/],
  ["export const limit = await new Promise(() => {});", /: it never finishes loading/],
])("%j is an error of one line", async (text, message) => {
  const { code, stderr } = await check({ "limit.ts": text });
  expect([code, stderr.split("\n")]).toEqual([2, [expect.any(String), ""]]);
  expect(stderr).toMatch(message);
});

test("a module that loops while it loads gets a message", async () => {
  const slow = "for (const end = Date.now() + 7000; Date.now() < end; );\nexport const limit = 3;";
  expect((await check({ "limit.ts": slow })).stderr).toBe("warning: rules.ts is still loading after 5 s\n");
});

test("a large output is whole although a timer is left behind", async () => {
  const things = Array.from({ length: 3000 }, (_, at) => thing({ size: 5 }, { name: `a${at}` }));
  const { stdout } = await fieldgate(["check", "-o", "json", "--validators=rules.ts", "-"], {
    cwd: projectWith({ "limit.ts": "setInterval(() => {}, 1000);\nexport const limit = 3;" }),
    input: JSON.stringify({ apiVersion: "v1", kind: "List", items: things }),
  });
  expect(JSON.stringify(JSON.parse(stdout)).match(/at most 3/g)).toHaveLength(3000);
});

async function startDev(cwd, module) {
  const server = await startProcess(["dev", "--port=0", "--probe-port=0", `--validators=${module}`], { cwd });
  const ca = readFileSync(join(cwd, ".fieldgate/ca.crt"));
  const message = async (padding = 0) => {
    const body = JSON.stringify(review(thing({ size: 5 }))).padEnd(padding);
    return (await call(`https://127.0.0.1:${server.port}/validate`, { body, ca })).json.response.status
      ?.message;
  };
  const said = (text) => until(text, () => server.output.stderr.includes(text));
  return { ...server, message, said };
}

test.each([["ts"], ["mjs"]])(
  "dev reloads a .%s module when a file that it imports changes",
  async (extension) => {
    const limit = `limit.${extension}`;
    const cwd = folderWith({
      [`rules.${extension}`]: LIMITED_THINGS.replace("limit.js", limit),
      [limit]: "export const limit = 3;",
    });
    const server = await startDev(cwd, `rules.${extension}`);
    expect(await server.message()).toContain("at most 3");
    // As editors save.
    writeFileSync(join(cwd, "new"), "export const limit = 4;");
    renameSync(join(cwd, "new"), join(cwd, limit));
    await server.said("reloaded the rules");
    expect(await server.message()).toContain("at most 4");
  },
);

test("dev keeps the last good rules through every fault, in its other processes too", async () => {
  const cwd = projectWith();
  const server = await startDev(cwd, "rules.ts");
  for (const [text, fault] of [
    ["export const limit = ;", "Unexpected token"],
    [
      'export const limit = "three";',
      "keeping the last good rules: --validators rules.ts: the validator of Thing",
    ],
    ["for (;;);\nexport const limit = 1;", "it has not finished loading after 5 s"],
    ['export * from "./later.js";', "cannot find ./later.js"],
  ]) {
    writeFileSync(join(cwd, "limit.ts"), text);
    await server.said(fault);
    expect(await server.message()).toContain("at most 3");
  }
  expect(await server.message(300_000)).toContain("at most 3");
  writeFileSync(join(cwd, "later.ts"), "export const limit = 2;");
  await server.said("reloaded the rules");
  expect([await server.message(), await server.message(300_000)]).toEqual(
    Array(2).fill(expect.stringContaining("at most 2")),
  );
  expect(await server.stop()).toBe(0);
});

test("the stack of a rule that throws names the line of its TypeScript", async () => {
  const throwing = LIMITED_THINGS.replace(
    /small: .*/,
    'small: f.rule({ description: "d", reads: { size: spec.size }, check() { throw new Error(limit); } }),',
  );
  const line = throwing.split("\n").findIndex((one) => one.includes("throw")) + 1;
  const server = await startDev(projectWith({ "rules.ts": throwing }), "rules.ts");
  await server.message();
  expect((await server.logged(({ msg }) => msg === "a rule threw")).error).toContain(`rules.ts:${line}:`);
});

test("a validator that an older copy of the package made is refused, with advice", async () => {
  const text = 'export default { [Symbol.for("fieldgate.validator")]: true, root: {}, rules: new Map() };';
  const module = join(folderWith({ "validators.mjs": text }), "validators.mjs");
  expect(await fieldgate(["rules", `--validators=${module}`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("install the same release for both"),
  });
});
