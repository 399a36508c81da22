import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { CLI, run } from "../test/support/processes.js";
import { atMost, median, medianRatio, table } from "./figures.js";
import { podTemplate } from "./pod.js";
import { inRepository, RESTRICTED, scratch } from "./servers.js";

const CONFTEST_VERSION = "0.68.0";
const COUNT = 10_000;
const ROUNDS = 3;
const REPORT_PEAK =
  "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** With one container, as a person would write it. One in four is refused. */
function deployment(at) {
  const { metadata, spec } = podTemplate();
  const [{ name, image, ports, resources, securityContext }] = spec.containers;
  const container = {
    name,
    image,
    ports,
    resources,
    securityContext: { ...securityContext, privileged: at % 4 === 0 },
  };
  const template = {
    metadata: { labels: metadata.labels },
    spec: { securityContext: spec.securityContext, containers: [container] },
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: `shop-${at}`, namespace: "shop" },
    spec: { selector: { matchLabels: { app: "shop" } }, template },
  };
}

const yaml = (value) => stringify(value, { indentSeq: false });
const list = (items) => ({ apiVersion: "v1", items, kind: "List" });
const LAYOUTS = {
  "a file each": (items) => items.map(yaml),
  "one YAML stream": (items) => [items.map(yaml).join("---\n")],
  "one YAML List": (items) => [yaml(list(items))],
  "one JSON List": (items) => [JSON.stringify(list(items), null, 4)],
};

async function measure(folder, flags, summary) {
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    const { stdout, stderr } = await run(process.execPath, [REPORT_PEAK, CLI, "check", folder, ...flags]);
    if (!stdout.includes(summary)) throw new Error(`check went wrong: ${stderr}`);
    runs.push({ seconds: (performance.now() - began) / 1000, mb: (Number(stderr) * 1024) / 1e6 });
  }
  return ["seconds", "mb"].map((name) => median(runs.map((one) => one[name])));
}

/** The CPU time of a command, as the shell counts it. */
async function cpuSeconds(command, expected) {
  const { stdout, stderr } = await run("bash", ["-c", 'TIMEFORMAT="%U %S"; time "$@"', "-", ...command]);
  if (!stdout.includes(expected)) throw new Error(`${command[0]} went wrong: ${stderr}`);
  return stderr
    .trim()
    .split(/\s+/)
    .slice(-2)
    .reduce((sum, one) => sum + Number(one), 0);
}

/** One rule, beside conftest with the same rule. The two take turns. */
async function besideConftest(folder) {
  const tools = inRepository(".tools/conftest");
  execFileSync(inRepository("scripts/conda-install.sh"), [tools, `conftest=${CONFTEST_VERSION}`], {
    stdio: "inherit",
  });
  const ours = [
    process.execPath,
    CLI,
    "check",
    folder,
    `--validators=${inRepository("bench/rules/privileged.js")}`,
  ];
  const theirs = [
    `${tools}/bin/conftest`,
    "test",
    "--no-color",
    `--policy=${inRepository("bench/peers/privileged.rego")}`,
    folder,
  ];
  const [own, other] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    own.push(await cpuSeconds(ours, `${COUNT / 4} errors, 0 warnings`));
    other.push(await cpuSeconds(theirs, `${COUNT / 4} failures`));
  }
  return [median(own), median(other), medianRatio(own, other)];
}

export async function check() {
  const [rows, beside] = [[], []];
  for (const [layout, textsOf] of Object.entries(LAYOUTS)) {
    const [folder, texts] = [
      join(scratch, "manifests"),
      textsOf(Array.from({ length: COUNT }, (_, at) => deployment(at))),
    ];
    mkdirSync(folder);
    for (const [at, text] of texts.entries()) writeFileSync(join(folder, `${at}.yaml`), text);
    // With no validator for Deployments, the files are only parsed.
    const [parsing] = await measure(folder, [], `${COUNT} with no validator`);
    const [seconds, mb] = await measure(
      folder,
      [RESTRICTED],
      `${COUNT} objects checked, 0 with no validator: ${COUNT / 4} errors`,
    );
    rows.push([layout, texts.join("").length / 1e6, parsing, seconds, mb]);
    if (!layout.endsWith("List")) beside.push([layout, ...(await besideConftest(folder))]);
    rmSync(folder, { recursive: true });
  }
  table(
    "fieldgate check",
    ["10,000 Deployments as", "Input MB", "Parsing, s", "Checking, s", "Peak MB"],
    rows,
  );
  table(
    "One rule",
    ["10,000 Deployments as", "fieldgate, CPU s", `conftest ${CONFTEST_VERSION}, CPU s`, "Ratio"],
    beside,
  );
  return [
    ...beside.map((row) => atMost(`check's CPU over conftest's, for ${row[0]}`, row[3], 0.2)),
    atMost("check over parsing", Math.max(...rows.map((row) => row[3] / row[2])), 3),
    atMost("check, MB", Math.max(...rows.map((row) => row[4])), 400),
  ];
}
