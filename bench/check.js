import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { CLI, run } from "../test/support/processes.js";
import { atMost, median, table } from "./figures.js";
import { podTemplate } from "./pod.js";
import { RESTRICTED, scratch } from "./servers.js";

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

export async function check() {
  const rows = [];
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
    rmSync(folder, { recursive: true });
  }
  table(
    "fieldgate check",
    ["10,000 Deployments as", "Input MB", "Parsing, s", "Checking, s", "Peak MB"],
    rows,
  );
  return [
    atMost("check over parsing", Math.max(...rows.map((row) => row[3] / row[2])), 3),
    atMost("check, MB", Math.max(...rows.map((row) => row[4])), 400),
  ];
}
