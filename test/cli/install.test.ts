import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { folderWith, readText } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { projectWith } from "../support/projects.js";
import { thing } from "../support/things.js";

async function install(cwd, ...flags) {
  const result = await fieldgate(["manifests", "install", "--image=example.com/fieldgate:1", ...flags], {
    cwd,
  });
  const objects = parseAllDocuments(result.stdout, { version: "1.1" }).map((one) => one.toJS());
  const of = (kind) => objects.find((one) => one.kind === kind);
  const pod = of("Deployment")?.spec.template.spec;
  return { ...result, objects, of, pod, args: pod?.containers[0].args };
}
const RULES = "--validators=rules.ts";
const FROM_PACKAGE = { "limit.ts": 'export { limit } from "sizes";' };

test("the bundle holds its dependencies, and works alone in an empty folder", async () => {
  const { of } = await install(projectWith(FROM_PACKAGE), RULES);
  const { stdout } = await fieldgate(["check", "--validators=validators.mjs", "-"], {
    cwd: folderWith(of("ConfigMap").data),
    input: JSON.stringify(thing({ size: 5 })),
  });
  expect(stdout).toContain("at most 3 [small]");
});

test("the bytes depend on the rules, and not on the folder or on how a module is named", async () => {
  const elsewhere = projectWith(FROM_PACKAGE);
  const [first, second, changed] = await Promise.all([
    install(projectWith(FROM_PACKAGE), RULES),
    install(folderWith(), `--validators=${join(elsewhere, "rules.ts")}`),
    install(projectWith({ "limit.ts": "export const limit = 4;" }), RULES),
  ]);
  expect(second.stdout).toBe(first.stdout);
  expect(first.pod.volumes[0].configMap.name).toBe(first.of("ConfigMap").metadata.name);
  expect(changed.pod.volumes).not.toEqual(first.pod.volumes);
});

test("the registration is that of `manifests webhook`, and modes reach the server too", async () => {
  const cwd = projectWith({
    "rules.ts": 'export { builtIn as none } from "fieldgate";\nexport * from "./more.ts";',
    "more.ts": readText(projectWith(), "rules.ts"),
  });
  const flags = [
    RULES,
    "--validators=fieldgate/pod-security/baseline",
    "--mode=Service=off",
    "--exempt-user=ci",
  ];
  const [{ stdout, args }, webhook] = await Promise.all([
    install(cwd, ...flags),
    fieldgate(["manifests", "webhook", ...flags], { cwd }),
  ]);
  expect(stdout.split(/^---\n/m).at(-1)).toBe(webhook.stdout);
  expect(args).toEqual([
    "serve",
    "--cert-secret=fieldgate-tls",
    "--validators=/app/rules/validators.mjs",
    "--mode=Service=off",
  ]);
});

test("packs need no ConfigMap, and bring their rights and the token for them", async () => {
  const { of, objects, args, pod } = await install(
    folderWith(),
    "--validators=fieldgate/kamaji",
    "--cert-manager",
    "--name=gate",
  );
  expect([of("ConfigMap"), pod.automountServiceAccountToken]).toEqual([undefined, undefined]);
  expect(args).toContain("--validators=fieldgate/kamaji");
  expect(objects.filter(({ kind }) => kind === "ClusterRole").map(({ metadata }) => metadata.name)).toEqual([
    "gate",
    "gate-rules",
  ]);
});

test("a namespace of the user's is neither labelled nor deleted with the install", async () => {
  const { of, stderr, objects } = await install(folderWith(), "--namespace=policy");
  expect([of("Namespace"), stderr]).toEqual([undefined, expect.stringContaining("policy must exist")]);
  expect(JSON.stringify(objects)).not.toContain("fieldgate-system");
});

const padded = (size) => ({
  "limit.ts": `globalThis.data = "${"x".repeat(size)}";\nexport const limit = 3;`,
});

test("a bundle that Helm could not store is refused", async () => {
  const noise = {
    "limit.ts": `globalThis.data = "${randomBytes(400_000).toString("base64")}";\nexport const limit = 3;`,
  };
  expect((await install(projectWith(noise), RULES, "--chart=chart")).stderr).toContain("Helm's record");
});

test("a rule that reads a variable draws a note", async () => {
  const cwd = projectWith({ "limit.ts": "export const limit = Number(process.env.LIMIT ?? 3);" });
  expect(await install(cwd, RULES)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("limit.ts reads process.env"),
  });
});

test("a bundle too large for a ConfigMap needs an image", async () => {
  const cwd = projectWith(padded(1_050_000));
  expect(await install(cwd, RULES)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("--rules-in-image"),
  });
  const { of, args, pod } = await install(cwd, RULES, "--rules-in-image");
  expect([of("ConfigMap"), pod.volumes, args.at(-1)]).toEqual([
    undefined,
    undefined,
    "--validators=/app/rules/validators.mjs",
  ]);
});

test("rules that read a file beside them are refused, since a pod would not have it", async () => {
  const cwd = projectWith({
    "limit.ts":
      'import fs from "node:fs";\nexport const limit = Number(fs.readFileSync(new URL("three", import.meta.url)));',
    three: "3",
  });
  expect(await install(cwd, RULES)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/import data as JSON.*do not work as a bundle.*ENOENT.*three/s),
  });
});

test.each([
  [["--image=a b"], "Give an image"],
  [["--name=1st"], "starts with a letter"],
  [["--server-arg=--mode=warn"], "Give that flag to this command itself"],
  [["--server-arg=--reveiw-budget=2s"], "has no flag"],
  [["--server-arg=--review-budget=99s"], "Give a duration"],
  [["--chart=a", "--namespace=b"], "cannot be used with"],
  [["--chart=."], "it holds other files"],
])("%j is refused", async (flags, message) => {
  expect(await install(projectWith(), ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("writing a chart again drops the old rules, and keeps what the user added", async () => {
  const cwd = projectWith();
  await install(cwd, RULES, "--chart=chart");
  const before = readText(cwd, "chart/Chart.yaml");
  writeFileSync(join(cwd, "chart/templates/mine.yaml"), "");
  await install(cwd, "--chart=chart");
  expect(readdirSync(join(cwd, "chart/templates")).filter((name) => /mine|rules/.test(name))).toEqual([
    "mine.yaml",
  ]);
  expect(existsSync(join(cwd, "chart/files/validators.mjs"))).toBe(false);
  expect(readText(cwd, "chart/Chart.yaml")).not.toBe(before);
});

test("init replaces nothing, and says what an existing package.json lacks", async () => {
  const own = { "package.json": '{ "name": "mine" }', "src/validators.ts": "// mine" };
  const cwd = folderWith(own);
  const { code, stderr } = await fieldgate(["init", "."], { cwd, env: { HOME: folderWith() } });
  expect([code, ...Object.keys(own).map((path) => readText(cwd, path))]).toEqual([0, ...Object.values(own)]);
  expect(stderr).toMatch(
    /wrote tsconfig.json.*kept src\/validators.ts.*npm pkg set type=module 'scripts.test=/s,
  );
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: these are what Flux replaces
test("whatever Flux's substitution would change is kept from it, and nothing else but the rules", async () => {
  const cwd = projectWith({ "limit.ts": "globalThis.text = (a) => `${a}`;\nexport const limit = 3;" });
  const keptFromFlux = async (...flags) =>
    (await install(cwd, RULES, ...flags)).objects.flatMap((one) => {
      const isKept = one.metadata.annotations?.["kustomize.toolkit.fluxcd.io/substitute"] === "disabled";
      if (!isKept) expect(JSON.stringify(one)).not.toMatch(/\$[{$]/);
      return isKept ? [one.kind] : [];
    });
  expect(await keptFromFlux()).toEqual(["ConfigMap"]);
  expect(await keptFromFlux("--exempt-user=${ci}", "--server-arg=--client-ca=$$a")).toEqual([
    "ConfigMap",
    "Deployment",
    "ValidatingWebhookConfiguration",
  ]);
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: the test ends here

test("only rules that call the API server get a FlowSchema, and every pod has ten minutes to start", async () => {
  const [plain, reading] = await Promise.all(
    [[], ["--validators=fieldgate/kamaji"]].map((flags) => install(folderWith(), ...flags)),
  );
  expect([plain.of("FlowSchema"), reading.of("FlowSchema").spec.rules[0].subjects]).toEqual([
    undefined,
    [{ kind: "ServiceAccount", serviceAccount: { name: "fieldgate", namespace: "fieldgate-system" } }],
  ]);
  const { startupProbe, livenessProbe } = plain.pod.containers[0];
  expect(startupProbe.periodSeconds * startupProbe.failureThreshold).toBe(600);
  expect(livenessProbe.initialDelaySeconds).toBe(600);
});
