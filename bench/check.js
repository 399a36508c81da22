import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { named, record, service, tenant } from "../test/support/objects.js";
import { CLI, run } from "../test/support/processes.js";
import { atMost, median, table } from "./figures.js";
import { scratch } from "./servers.js";
import { cluster } from "./workloads.js";

const COUNT = 10_000;
const REPORT_PEAK =
  "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** One in four is refused. */
function objects(count) {
  const samples = [
    cluster(3),
    tenant(["10.0.0.0/8", "nope"]),
    service(["10.0.0.0/8"]),
    record({ rrdatasRefs: [{ external: "192.0.2.1" }] }),
  ];
  return Array.from({ length: count }, (_, at) =>
    named(samples[at % 4], `object-${at}`, { namespace: "team", labels: { app: "shop", tier: "web" } }),
  );
}

const yaml = (value) => stringify(value, { aliasDuplicateObjects: false, indentSeq: false });
const list = (items) => ({ apiVersion: "v1", items, kind: "List" });
const LAYOUTS = {
  "one YAML stream": (items) => [items.map(yaml).join("---\n")],
  "one YAML List": (items) => [yaml(list(items))],
  "one JSON List": (items) => [JSON.stringify(list(items), null, 4)],
  "a file each": (items) => items.map(yaml),
};

async function measure(layout, count) {
  const folder = join(scratch, `${layout}-${count}`);
  mkdirSync(folder);
  const texts = LAYOUTS[layout](objects(count));
  for (const [at, text] of texts.entries()) writeFileSync(join(folder, `${at}.yaml`), text);

  const runs = [];
  for (let round = 0; round < 3; round++) {
    const began = performance.now();
    const { stdout, stderr } = await run(process.execPath, [REPORT_PEAK, CLI, "check", folder]);
    if (!stdout.includes(`${count} objects checked, 0 with no validator: ${count / 4} errors`))
      throw new Error(`check went wrong: ${stderr}`);
    runs.push({ seconds: (performance.now() - began) / 1000, mb: (Number(stderr) * 1024) / 1e6 });
  }
  const [seconds, mb] = ["seconds", "mb"].map((name) => median(runs.map((one) => one[name])));
  return { inputMb: texts.join("").length / 1e6, seconds, mb };
}

export async function check() {
  const results = [];
  for (const layout of Object.keys(LAYOUTS))
    results.push({ layout, once: await measure(layout, COUNT), twice: await measure(layout, 2 * COUNT) });
  table(
    "fieldgate check",
    ["10,000 objects as", "Input MB", "Seconds", "Peak MB", "Seconds for 20,000", "Peak MB for 20,000"],
    results.map(({ layout, once, twice }) => [
      layout,
      once.inputMb,
      once.seconds,
      once.mb,
      twice.seconds,
      twice.mb,
    ]),
  );
  const worst = (name) => Math.max(...results.map(({ once }) => once[name]));
  return [
    atMost("check, 10,000 objects: seconds", worst("seconds"), 5),
    atMost("check, 10,000 objects: MB", worst("mb"), 400),
  ];
}
