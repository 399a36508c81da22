// `--baseline`, `-o junit` and `-o html`.
import { describe, expect, test } from "vitest";
import { folderWith, validatorsModule } from "../support/files.js";
import { container, deployment, HOUSE_RULES } from "../support/overrides.js";
import { fieldgate } from "../support/processes.js";

const RULES = [
  "--no-built-in",
  "--no-schemas",
  `--validators=${validatorsModule(`export default ${HOUSE_RULES};`)}`,
];
const check = (files, ...flags) =>
  fieldgate(["check", "manifests", ...RULES, ...flags], { cwd: folderWith(files) });
const running = (name, ...images) =>
  deployment(
    images.map((image, at) => container(`c${at}`, { image })),
    { name },
  );
const stream = (...objects) => objects.map((one) => JSON.stringify(one)).join("\n---\n");

describe("a baseline", async () => {
  const old = { "manifests/a.yaml": stream(running("web", "bad:1"), running("db", "bad:2")) };
  const baseline = (await check(old, "-o", "json")).stdout;
  async function against(...objects) {
    const files = { "manifests/moved/b.yaml": stream(...objects), "known.json": baseline };
    const { code, stdout } = await check(files, "--baseline=known.json", "-o", "json");
    const { violations, summary } = JSON.parse(stdout);
    return [
      code,
      summary.known,
      summary.mended,
      ...violations.map(({ object, field }) => object.name + /\[\d]/.exec(field)),
    ];
  }

  test.each([
    [
      "moved objects and containers",
      [running("db", "corp.io/a", "bad:2"), running("web", "bad:1")],
      [0, 2, 0],
    ],
    ["a mended violation", [running("web", "bad:1"), running("db", "corp.io/a")], [0, 1, 1]],
    ["another bad value", [running("web", "bad:10")], [1, 0, 2, "web[0]"]],
    ["a second copy", [running("web", "bad:1", "bad:1")], [1, 1, 1, "web[1]"]],
    ["the same violation in another object", [running("new", "bad:1")], [1, 0, 2, "new[0]"]],
  ])("with %s", async (_, objects, expected) => {
    expect(await against(...objects)).toEqual(expected);
  });

  test("may be as PowerShell saves it, and the summary has its counts", async () => {
    const saved = Buffer.from(`\ufeff${baseline.replaceAll("\n", "\r\n")}`, "utf16le");
    expect(await check({ ...old, "known.json": saved }, "--baseline=known.json")).toMatchObject({
      code: 0,
      stdout: "2 objects checked, 0 with no validator: 0 errors, 0 warnings; baseline: 2 known, 0 mended\n",
    });
  });

  test.each([
    [{}, "no such file"],
    [{ "known.json": "" }, "not the output of -o json"],
    [{ "known.json": '{"runs": []}' }, "not the output of -o json: violations"],
  ])("%j is refused", async (files, message) => {
    expect(await check({ ...old, ...files }, "--baseline=known.json")).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(new RegExp(`cannot read the baseline known.json: .*${message}`)),
    });
  });
});

const HOSTILE = `</script><img src=x onerror="alert(1)">]]>&'\u0001\uffff`;
const FILES = {
  'manifests/<b>&".yaml': stream(
    running("<i>", HOSTILE),
    deployment([container("a", { stdin: true })], { namespace: '"><u>' }),
  ),
  "manifests/broken.yaml": "apiVersion: v1\nkind: [",
};
const tagsIn = (text) => [...new Set(text.match(/(?<=<)\w+/g))].sort().join(" ");

test("JUnit has a case for each violation and each unread file, and users' text stays text", async () => {
  const { code, stdout } = await check(FILES, "-o", "junit");
  expect([code, tagsIn(stdout)]).toEqual([2, "error failure skipped system testcase testsuite testsuites"]);
  expect(stdout).toContain('<testsuites name="fieldgate" tests="4" failures="1" errors="1" skipped="1">');
  expect(stdout).toContain(
    'classname="Deployment team-a/&#60;i&#62;" name="registry: spec.template.spec.containers[0].image"',
  );
  expect(stdout).toMatch(/^[\n -~]+$/);
  expect((await check(FILES, "-o", "junit", "--fail-on-warnings")).stdout).toContain(
    'failures="2" errors="1" skipped="0"',
  );
});

test("the page has totals and each violation, loads nothing, and users' text stays text", async () => {
  const { stdout } = await check(FILES, "-o", "html");
  expect(stdout).toContain('value="registry">registry</button><td>1<td>0<td>0');
  expect(stdout).toContain('value="&#34;&#62;&#60;u&#62;">&#34;&#62;&#60;u&#62;</button><td>0<td>1<td>0');
  expect(stdout).toContain(
    "<td>spec.template.spec.containers[0].image <td>Invalid value: &#34;&#60;/script&#62;",
  );
  expect(stdout).not.toMatch(/<(img|b|i|u|link)\b|https?:/);
  expect(stdout.match(/<\/script>/g)).toHaveLength(1);
});
