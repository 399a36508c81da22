import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../base/text/input-error.js";
import { systemMessage } from "../../k8s/manifests/files.js";
import { printManifests } from "../../k8s/manifests/print.js";
import { IMAGE_HELPER, valuesFile, valuesSchema, valueVariables } from "./chart-values.js";
import { installParts } from "./install.js";
import { BUNDLE_FILE, digestOf, rulesConfigMap, type ShippedRules } from "./shipped-rules.js";
import { printTemplate } from "./template.js";
import type { Values } from "./values.js";
import { variable } from "./variables.js";

const HEADER = "# Written by `fieldgate manifests install --chart`.\n";
const BUNDLE = `files/${BUNDLE_FILE}`;
const BUNDLE_TEMPLATE = "templates/rules.yaml";

const NOTES = `No write in the namespace {{ .Release.Namespace }} is judged, so keep nothing else in it.
{{- if .Values.registration.failOpen }}
Every rule fails open for now. Once the pods are ready, upgrade with --set registration.failOpen=false.
{{- end }}
`;

/** The text of each file, by path. */
export function chartFiles(rules: ShippedRules, values: Values, version: string): Record<string, string> {
  const identity = { name: variable(".Release.Name"), namespace: variable(".Release.Namespace") };
  const files: Record<string, string> = {
    "values.yaml": valuesFile(values, version),
    "values.schema.json": valuesSchema(),
    "templates/_helpers.tpl": IMAGE_HELPER,
    "templates/NOTES.txt": NOTES,
  };
  for (const [name, objects] of Object.entries(installParts(identity, rules, valueVariables())))
    files[`templates/${name}.yaml`] = printTemplate(objects);
  if (rules.bundle !== undefined) {
    const read = `.Files.Get "${BUNDLE}"`;
    const content = { text: variable(`(${read})`), base64: variable(`(${read} | b64enc)`) };
    files[BUNDLE] = rules.bundle;
    files[BUNDLE_TEMPLATE] = printTemplate([rulesConfigMap(identity, rules.bundle, content)]);
  }
  const chart = {
    apiVersion: "v2",
    name: "fieldgate",
    description: "A validating admission webhook, with its rules and its registration.",
    // Tools that follow a chart notice a change by its version.
    version: `${version}+${digestOf(JSON.stringify(files))}`,
    appVersion: version,
  };
  return { "Chart.yaml": HEADER + printManifests([chart]), ...files };
}

function isOursOrEmpty(folder: string): boolean {
  const chart = join(folder, "Chart.yaml");
  if (existsSync(chart)) return readFileSync(chart, "utf8").includes(HEADER.trim());
  return !existsSync(folder) || readdirSync(folder).every((name) => name.startsWith("."));
}

/** Replaces a chart that this command wrote earlier, and keeps any files that a user has added to it. */
export function writeChart(folder: string, files: Readonly<Record<string, string>>): void {
  try {
    if (!isOursOrEmpty(folder)) throw new Error("it holds other files; give a new or an empty folder");
    for (const path of [BUNDLE, BUNDLE_TEMPLATE]) rmSync(join(folder, path), { force: true });
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  } catch (error) {
    throw new InputError(`cannot write the chart to ${folder}: ${systemMessage(error)}`);
  }
}
