import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { SourceFile } from "../../src/k8s/manifests/source-file.js";
import { textFormat } from "../../src/scan/report/text.js";
import { exampleReview, folderWith, validatorsModule } from "../support/files.js";
import { findings } from "../support/findings.js";
import { cloudStack, domain, named, record, tenant } from "../support/objects.js";
import { CLI, fieldgate, run } from "../support/processes.js";

const BAD = `# 日本語
apiVersion: infrastructure.cluster.x-k8s.io/v1beta3
kind: CloudStackCluster
metadata: {name: prod, namespace: team}
spec:
  failureDomains:
    - name: East
      zone: {network: {id: "1"}}
      acsEndpoint:
        name: credentials
`;

const check = (files, args = ["."], options = {}) =>
  fieldgate(["check", ...args], { cwd: folderWith(files), ...options });

async function checkJson(files, args = ["."], options = {}) {
  const { code, stdout } = await check(files, ["-o", "json", ...args], options);
  const report = JSON.parse(stdout);
  return {
    code,
    ...report,
    places: report.violations.map(({ file, line, column, rule }) => `${file}:${line}:${column} ${rule}`),
  };
}

test("a violation has its position, object, field, message and rule", async () => {
  const { code, stdout } = await check({ "a.yaml": `${BAD}---\napiVersion: v1\nkind: ConfigMap\n` });
  expect(code).toBe(1);
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(
      /^a.yaml:7:13: error: CloudStackCluster team\/prod: spec.failureDomains\[0\].name: Invalid value: "East": .* \[failure-domain-name\]$/,
    ),
    "a.yaml:10:9: error: CloudStackCluster team/prod: spec.failureDomains[0].acsEndpoint.namespace: Required value: must be set and not empty [failure-domain-endpoint]",
    "a.yaml:12:1: warning: ConfigMap (unnamed): metadata.name: name or generateName is required [k8s-metadata]",
    "1 object checked, 1 with no validator: 2 errors, 1 warning",
    "",
  ]);
});

test.each([
  ["CRLF and a byte-order mark", `\ufeff${BAD.replaceAll("\n", "\r\n")}`],
  ["UTF-16, as PowerShell redirects", Buffer.from(`\ufeff${BAD}`, "utf16le")],
  ["a comment in Latin-1", Buffer.from(BAD.replace("日本語", "é"), "latin1")],
])("%s gives the same result", async (_, content) => {
  expect((await checkJson({ "a.yml": content })).places).toEqual([
    "a.yml:7:13 failure-domain-name",
    "a.yml:10:9 failure-domain-endpoint",
  ]);
});

test("standard input, pipes, Lists and typed lists are read", async () => {
  const typed = {
    apiVersion: "kamaji.clastix.io/v1alpha1",
    kind: "TenantControlPlaneList",
    items: [{ spec: tenant(["x"]).spec }],
  };
  const input = stringify({ apiVersion: "v1", kind: "List", items: [tenant([]), typed] });
  expect(await checkJson({}, ["-"], { input })).toMatchObject({
    summary: { checked: 2, errors: 1 },
    violations: [{ file: "<stdin>" }],
  });
  expect((await run("bash", ["-c", '"$0" "$1" check <(cat)', process.execPath, CLI], { input })).code).toBe(
    1,
  );
});

test("a broken input is named, and the rest is still checked", async () => {
  const files = {
    "a.yaml": `a: "open\n---\n${BAD}`,
    "b.yaml": "kind: Service\nmetadata: {}\n",
    "c.yaml": BAD,
  };
  const { code, stdout, stderr } = await check(files, ["a.yaml", "b.yaml", "gone.yaml", "c.yaml"]);
  expect(code).toBe(2);
  expect(stderr.split("\n")).toEqual([
    expect.stringMatching(/^a.yaml:\d+:\d+: cannot read: Missing closing "quote$/),
    "b.yaml:1:1: cannot read: not a Kubernetes object: it has no apiVersion",
    "gone.yaml: cannot read: no such file or directory",
    "",
  ]);
  expect(stdout).toContain("2 objects checked, 0 with no validator: 4 errors, 0 warnings, 3 inputs not read");
});

test("a folder is walked once, and other tools' files in it are ignored", async () => {
  const cwd = folderWith({
    "a/b/c.YAML": tenant([]),
    "values.yaml": "a: 1",
    "notes.txt": "{",
    "node_modules/x.yaml": BAD,
  });
  symlinkSync("..", join(cwd, "a/loop"));
  expect(await checkJson({}, [".", "a"], { cwd })).toMatchObject({
    code: 0,
    summary: { checked: 1, ignored: 1 },
  });
  expect((await check({}, ["values.yaml"], { cwd })).code).toBe(2);
});

test("a run that checked nothing says so, and why", async () => {
  expect((await check({ "a.yaml": { ...tenant(["x"]), apiVersion: "kamaji.clastix.io/v1" } })).stdout).toBe(
    "skipped: TenantControlPlane has no validator for kamaji.clastix.io/v1\n0 objects checked, 1 with no validator: 0 errors, 0 warnings\n",
  );
});

test("a kind in the wrong case is pointed out", async () => {
  expect((await check({ "a.yaml": { ...tenant(["x"]), kind: "tenantcontrolplane" } })).stdout).toContain(
    'skipped: the kind "tenantcontrolplane" has no validator, but TenantControlPlane has\n',
  );
});

test.each([
  ["apiVersion:\u00a0v1\nkind: Service\n", "the line has a no-break space"],
  ["```yaml\napiVersion: v1\nkind: Service\n```\n", "the line is a Markdown fence"],
])("text pasted from a web page is told what came with it: %j", async (text, cause) => {
  const { code, stderr } = await check({ "a.yaml": text });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test("warnings fail only when asked to, and modes apply", async () => {
  const files = { "a.yaml": record({ rrdatas: ["a"] }) };
  const codes = [[], ["--fail-on-warnings"], ["--mode=DNSRecordSet/record-data-legacy=deny"]].map(
    async (flags) => (await check(files, [".", ...flags])).code,
  );
  expect(await Promise.all(codes)).toEqual([0, 1, 1]);
});

const at = (host) => cloudStack([domain("a")], { host, port: 1 });

test("--old pairs by group, kind, namespace and name", async () => {
  const files = {
    "old/x.yaml": named({ ...at("one"), apiVersion: "infrastructure.cluster.x-k8s.io/v1beta2" }, "c", {
      namespace: "default",
    }),
    "new/paired.yaml": named(at("two"), "c"),
    "new/elsewhere.yaml": named(at("two"), "c", { namespace: "other" }),
  };
  expect(await checkJson(files, ["new", "--old=old"])).toMatchObject({
    code: 1,
    places: ["new/paired.yaml:7:11 endpoint-immutable"],
    summary: { checked: 2, updates: 1 },
  });
  expect((await check(files, ["new", "--old=old", "-n", "third"])).code).toBe(0);
});

test("a saved review is judged as its request", async () => {
  const { violations } = await checkJson({
    "r.json": JSON.stringify(exampleReview("namespacenetworkconfiguration-denied"), null, 2),
  });
  expect(violations).toMatchObject([{ rule: "adoption-immutable", line: 30, reason: "FieldValueForbidden" }]);
});

test("SARIF has the rule, the position and what could not be read", async () => {
  const [sarif] = JSON.parse(
    (await check({ "a b.yaml": BAD, "z.yaml": "apiVersion: v1\nkind: [" }, [".", "-o", "sarif"])).stdout,
  ).runs;
  expect(sarif.results[0]).toMatchObject({
    ruleId: "CloudStackCluster/failure-domain-name",
    level: "error",
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: "a%20b.yaml" },
          region: { startLine: 7, startColumn: 13 },
        },
      },
    ],
  });
  expect(sarif.tool.driver.rules.map(({ id }) => id)).toContain(sarif.results[0].ruleId);
  expect(sarif.invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
  ]);
});

test.each(["text", "json", "sarif"])("users' text cannot steer a terminal through %s", async (format) => {
  const { stdout } = await check(
    { "\x1b[2J.json": JSON.stringify(named(tenant(["\x1b[2J\x9b"]), "\u202e\r")) },
    [".", "-o", format],
  );
  expect(stdout).toContain("source-range-cidr");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
});

test("on a terminal, a caret points at the value", () => {
  let shown = "";
  const write = (text) => {
    shown += text;
  };
  const sourceFile = new SourceFile("a.yaml", "a: 1\n日本: [x\x1b]\n");
  textFormat({ write, showsExcerpts: true, hasColors: false }).violation({
    finding: findings(tenant(["x"]))[0],
    object: { kind: "K", namespace: "", name: "n" },
    location: { sourceFile, offset: sourceFile.text.indexOf("x") },
  });
  expect(shown.split("\n").slice(1)).toEqual(["  2 | 日本: [x\\x1b]", "    |        ^", ""]);
});

test("a requester rule is reported as not run", async () => {
  const module = validatorsModule(`export const v = f.defineValidator({
    group: "", versions: ["v1"], kind: "ConfigMap", resource: "configmaps", schema: z.object({}),
    rules: ({ metadata }) => ({ who: f.requesterRule({ description: "d", reads: { name: metadata.name }, check() {} }) }) });`);
  const { skipped } = await checkJson({ "a.yaml": { apiVersion: "v1", kind: "ConfigMap" } }, [
    ".",
    `--validators=${module}`,
  ]);
  expect(skipped).toEqual(["ConfigMap/who was not run: it needs the requesting user"]);
});

test.each([
  ["export const a = 1;", "the module exports no validator"],
  ["export default {;", "Unexpected token"],
  [
    'export default f.defineValidator({ group: "", versions: ["v1"], kind: "A", resource: "as", schema: z.object({ a: z.any() }), rules: () => ({}) });',
    "rules cannot follow",
  ],
])("a module of %j is a clear error", async (body, message) => {
  const { code, stderr } = await fieldgate(["rules", `--validators=${validatorsModule(body)}`]);
  expect([code, stderr.split("\n")]).toEqual([2, [expect.stringContaining(message), ""]]);
});
