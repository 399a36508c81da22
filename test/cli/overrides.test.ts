import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { folderWith, validatorsModule } from "../support/files.js";
import { review } from "../support/objects.js";
import { container, deployment, HOUSE_RULES, NAMESPACES, override } from "../support/overrides.js";
import { fieldgate } from "../support/processes.js";
import { startServer } from "../support/server.js";

const FLAGS = ["--no-built-in", `--validators=${validatorsModule(`export default ${HOUSE_RULES};`)}`];
const APP = deployment([container("web", { tty: true, image: "ghcr.io/a:1" })]);
const TEAM = { namespaces: ["team-a"] };
const FILES = {
  "app.yaml": APP,
  "overrides/tty.yaml": override("tty", {
    rules: ["tty"],
    match: TEAM,
    action: "Audit",
    reason: "A console",
  }),
  "overrides/more/ghcr.json": JSON.stringify(
    override("ghcr", { match: TEAM, params: { registries: ["ghcr.io/"] } }),
  ),
  "overrides/namespace.yaml": NAMESPACES[0],
};

const run = (args, files = FILES, options = {}) =>
  fieldgate([...args, ...FLAGS], { cwd: folderWith(files), ...options });
const objectsOf = ({ stdout }) => parseAllDocuments(stdout).map((one) => one.toJS());

describe("check", () => {
  test("names the overrides that changed a verdict", async () => {
    expect(await run(["check", "app.yaml", "--overrides=overrides", "--fail-on-warnings"])).toEqual({
      code: 0,
      stderr: "",
      stdout: `app.yaml:15:16: note: Deployment team-a/web: spec.template.spec.containers[0].tty: Invalid value: true: must not be true (override tty) [tty]
skipped: 1 violation that the override ghcr excuses
1 object checked, 0 with no validator: 0 errors, 0 warnings, 1 note
`,
    });
    const { violations } = JSON.parse(
      (await run(["check", "app.yaml", "-ojson"], FILES, { env: { FIELDGATE_OVERRIDES: "overrides" } }))
        .stdout,
    );
    expect(violations).toMatchObject([{ severity: "note", outcome: "audited", overrides: ["tty"] }]);
  });

  test("gives an override among the manifests no say", async () => {
    const { code, stdout } = await run(["check", "."]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/changes no verdict.*2 errors/s)]);
  });

  test("takes a selector as unmet, and says so, until it is given the Namespace", async () => {
    const files = {
      ...FILES,
      "gold.yaml": override("gold", {
        match: { namespaceSelector: { matchLabels: { tier: "gold" } } },
        action: "Skip",
      }),
    };
    const args = ["check", "app.yaml", "--overrides=gold.yaml"];
    expect(await run(args, files)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("skipped: the override gold, where the labels"),
    });
    expect((await run([...args, "--with=overrides/namespace.yaml"], files)).code).toBe(0);
  });

  test("passes over one that has expired, and says so", async () => {
    const files = {
      ...FILES,
      "o.yaml": override("old", { action: "Skip", expires: "2020-01-01T00:00:00Z" }),
    };
    expect(await run(["check", "app.yaml", "--overrides=o.yaml"], files)).toMatchObject({
      code: 1,
      stderr: "note: the override old expired at 2020-01-01T00:00:00Z\n",
    });
  });

  const HEAD = "apiVersion: config.fieldgate/v1alpha1\nkind: RuleOverride\nmetadata: {name: a}\n";
  const spec = (...lines) => `${HEAD}spec:\n${lines.map((line) => `  ${line}\n`).join("")}`;
  test.each([
    [
      spec("rules: [tty]", "action: Skip", "match:", "  namespace: [a]"),
      "8:16: spec.match.namespace: Forbidden: unknown field",
    ],
    [
      spec("rules: [tty]", "action: Skip", "match:", "  namespaces:"),
      "spec.match.namespaces: Invalid value: null",
    ],
    [
      spec("rules: [tty]", "action: Skip", "match: {namespaces: []}"),
      "7:23: spec.match.namespaces: Invalid value: []: must not be empty",
    ],
    [
      spec("rules: [tty]", "action: Skip", "match: {kinds: [Deploymnet]}"),
      '7:19: spec.match.kinds[0]: Not found: "Deploymnet"',
    ],
    [`${spec("rules: [tty]", "action: Skip")}match: {names: [a]}\n`, "7:8: match: Forbidden: unknown field"],
    [
      spec("rules: [tty, ttty]", "action: Skip"),
      '5:16: spec.rules[1]: Not found: "ttty": there is no such rule; use one of grace, registry, stdin, tty',
    ],
    [spec("rules: [Service/tty]", "action: Skip"), 'no validator judges the kind "Service"'],
    [spec("rules: [tty]", "action: skip"), '6:11: spec.action: Invalid value: "skip"'],
    [spec("rules: [tty]"), "spec.action: Required value"],
    [spec("rules: [tty]", "action: Skip", "expires: 2027-03-01"), "7:12: spec.expires: Invalid value"],
    [
      spec("rules: [grace]", "params:", "  maxGrace: 9999"),
      "7:15: spec.params.maxGrace: Invalid value: 9999: too big",
    ],
    [
      spec("rules: [grace]", "params: {registries: []}"),
      "spec.params.registries: Forbidden: no rule that the override names reads this parameter; use maxGrace",
    ],
    [
      spec("rules: [tty]", "action: Skip").replace("RuleOverride", "RuleOveride"),
      '2:7: kind: Invalid value: "RuleOveride"',
    ],
    [
      [1, 2].map(() => spec("rules: [tty]", "action: Skip")).join("---\n"),
      "10:18: metadata.name: the override at bad/o.yaml:3:18 has this name too",
    ],
    [spec("rules: [tty", "action: Skip"), "bad/o.yaml:"],
  ])("exits 2 on a bad override, with its line: %#", async (text, message) => {
    const { code, stderr } = await run(["check", "app.yaml", "--overrides=bad"], {
      "app.yaml": APP,
      "bad/o.yaml": text,
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).toMatch(/^error: bad\/o\.yaml:\d+:\d+: /);
  });
});

test("rules shows parameters and overrides, and what holds in a namespace", async () => {
  const standing = async (...args) =>
    JSON.parse((await run(["rules", "--overrides=overrides", "-ojson", ...args])).stdout)
      .filter(({ kind, id }) => kind === "Pod" && ["registry", "tty"].includes(id))
      .map(
        ({ mode, params, overrides }) =>
          `${mode} ${params.map(({ value }) => value)} ${overrides.map(({ name }) => name)}`,
      );
  expect(await standing()).toEqual(["deny corp.io/ ghcr", "deny  tty"]);
  expect(await standing("-n", "team-a")).toEqual(["deny ghcr.io/ ghcr", "audit  tty"]);
  expect(await standing("-n", "shop")).toEqual(["deny corp.io/ ", "deny  "]);
  const { stdout } = await run(["rules", "--overrides=overrides", "--namespace=team-a"]);
  expect(stdout).toContain('Parameter registries: ["ghcr.io/"] (by default ["corp.io/"]).');
  expect(stdout).toContain('Override tty: Audit, for namespaces ["team-a"]: A console.');
});

const teams = (count) => ({
  apiVersion: "v1",
  kind: "List",
  items: Array.from({ length: count }, (_, at) =>
    override(`team-${at}`, {
      match: { namespaces: [`team-${at}`] },
      params: { registries: [`ghcr.io/team-${at}/`] },
    }),
  ),
});

describe("manifests", () => {
  test("the registration does not grow with the overrides", async () => {
    const [plain, many] = await Promise.all(
      [[], ["--overrides=o.json"]].map((args) =>
        run(["manifests", "webhook", ...args], { "o.json": JSON.stringify(teams(200)) }),
      ),
    );
    expect([many.code, many.stdout]).toEqual([0, plain.stdout]);
  });

  test.each([
    [{ action: "Skip", expires: "2999-01-01T00:00:00Z" }, "it expires, and a policy has no clock"],
    [
      { match: { containers: ["a"] }, params: { maxGrace: 1 } },
      "a policy cannot give one container its own parameters",
    ],
  ])("a policy refuses %j", async (spec, why) => {
    const result = await run(["manifests", "policy", "--overrides=o.yaml"], {
      "o.yaml": override("a", spec),
    });
    expect(result).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(`the override a cannot go into a policy: ${why}`),
    });
  });

  test("an install ships the overrides of files, and watches only when it is asked to", async () => {
    const install = async (...args) => objectsOf(await run(["manifests", "install", "--image=a", ...args]));
    const [shipped, watching] = await Promise.all([
      install("--overrides=overrides"),
      install("--watch-overrides"),
    ]);
    const podOf = (objects) => objects.find(({ kind }) => kind === "Deployment").spec.template.spec;
    const { data, metadata } = shipped.find((one) => one.data?.["overrides.json"]);
    expect(podOf(shipped).volumes).toContainEqual({ name: "overrides", configMap: { name: metadata.name } });
    expect(podOf(shipped).containers[0].args).toContain("--overrides=/app/overrides/overrides.json");
    expect(
      (await run(["check", "app.yaml", "--overrides=overrides.json"], { ...data, "app.yaml": APP })).code,
    ).toBe(0);
    expect(JSON.stringify(shipped)).not.toMatch(/ruleoverrides|watch-overrides/);
    expect(podOf(watching).containers[0].args).toContain("--watch-overrides");
    expect(watching.map(({ metadata: { name } }) => name)).toContain("ruleoverrides.config.fieldgate");
  });
});

test("serve applies the overrides of files, also to a large review, and logs and counts what they did", async () => {
  const folder = folderWith({ ...FILES, "overrides/teams.json": JSON.stringify(teams(2000)) });
  const server = await startServer([...FLAGS, `--overrides=${join(folder, "overrides")}`]);
  const large = { ...APP, padding: "x".repeat(300_000) };
  for (const object of [APP, large])
    expect((await server.post(review(object))).json.response).toEqual({
      uid: "uid-1",
      allowed: true,
      auditAnnotations: { overrides: "ghcr,tty", "audited-rules": "tty" },
    });
  expect(await server.logged(({ msg }) => msg === "decision")).toMatchObject({
    rules: ["tty"],
    overrides: ["ghcr", "tty"],
    fields: ["spec.template.spec.containers[0].tty"],
  });
  const metrics = await server.metrics();
  expect(metrics).toContain('fieldgate_violations_total{kind="Deployment",rule="tty",outcome="audited"} 2');
  expect(metrics).toContain('fieldgate_overrides{state="active"} 2002');
});
