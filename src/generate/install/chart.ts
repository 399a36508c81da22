import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listAt, textAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { identityOf } from "../../k8s/identity.js";
import { systemMessage } from "../../k8s/manifests/files.js";
import { printManifests } from "../../k8s/manifests/print.js";
import { helpersFile, IS_LIVE, IS_SUBCHART, included, isActiveNamespace } from "./chart-helpers.js";
import { HAS_HOOKS, jobsTemplate, previousRightsTemplate } from "./chart-hooks.js";
import { valuesFile, valuesSchema, valueVariables } from "./chart-values.js";
import { installParts } from "./install.js";
import { BUNDLE_FILE, digestOf, rulesConfigMap, type ShippedRules } from "./shipped-rules.js";
import { printTemplate } from "./template.js";
import type { InstallIdentity, Values } from "./values.js";
import { Block, expressionOf, variable } from "./variables.js";

const HEADER = "# Written by `fieldgate manifests install --chart`.\n";
const BUNDLE = `files/${BUNDLE_FILE}`;
const BUNDLE_TEMPLATE = "templates/rules.yaml";

export interface ChartSettings {
  readonly name: string;
  /** By default, `appVersion` and a digest of the chart's files. */
  readonly version: string | undefined;
  readonly appVersion: string;
}

/** A parent chart may create a namespace in the same release, so only a chart by itself can tell that one is gone. */
const isGone = (namespace: string): string =>
  `(and ${IS_LIVE} (not ${IS_SUBCHART}) (ne "${namespace}" .Release.Namespace) (not ${isActiveNamespace(`"${namespace}"`)}))`;

/** The namespace of a role for a lookup, if it is not the release's. */
function otherNamespaceOf(object: unknown): string | undefined {
  const { namespace } = identityOf(object);
  return namespace === "" || expressionOf(namespace) ? undefined : namespace;
}

function unlessGone(object: unknown): unknown {
  const namespace = otherNamespaceOf(object);
  return namespace === undefined ? object : new Block(`if not ${isGone(namespace)}`, object);
}

function notes({ name }: InstallIdentity, objects: readonly unknown[]): string {
  const warnings = [...new Set(objects.flatMap((one) => otherNamespaceOf(one) ?? []))].map(
    (namespace) => `{{- if ${isGone(namespace)} }}
Warning: the rules read the namespace ${namespace}, which does not exist. Upgrade again once it does.
{{- end }}
`,
  );
  return `No write in the namespace {{ .Release.Namespace }} is judged, so keep nothing else in it.
{{- if and .Release.IsUpgrade ${HAS_HOOKS} }}
The new rules hold, and the old pods are gone. With --no-hooks, Helm has not waited for that.
{{- else }}
The rules hold once this ends: kubectl -n {{ .Release.Namespace }} rollout status deployment/{{ ${expressionOf(name)} }}
{{- end }}
{{- if .Values.registration.failOpen }}
Every rule fails open for now. Once the pods are ready, upgrade with --set registration.failOpen=false.
{{- end }}
${warnings.join("")}`;
}

/** The text of each file, by path. */
export function chartFiles(
  rules: ShippedRules,
  values: Values,
  settings: ChartSettings,
): Record<string, string> {
  const { name, version, appVersion } = settings;
  const identity = { name: included(name, "name"), namespace: variable(".Release.Namespace") };
  const variables = valueVariables(included(name, "image"));
  const parts = installParts(identity, rules, variables);
  const webhooks = listAt(parts.registration, [0, "webhooks"]).map((one) => textAt(one, ["name"]));
  const files: Record<string, string> = {
    "values.yaml": valuesFile(values, appVersion),
    "values.schema.json": valuesSchema(),
    "templates/_helpers.tpl": helpersFile(name),
    "templates/NOTES.txt": notes(identity, Object.values(parts).flat()),
    "templates/upgrade-jobs.yaml": jobsTemplate(identity, variables, webhooks),
    "templates/upgrade-rights.yaml": previousRightsTemplate(identity),
  };
  for (const [part, objects] of Object.entries(parts))
    files[`templates/${part}.yaml`] = printTemplate(objects.map(unlessGone));
  if (rules.bundle !== undefined) {
    const read = `.Files.Get "${BUNDLE}"`;
    const content = { text: variable(`(${read})`), base64: variable(`(${read} | b64enc)`) };
    files[BUNDLE] = rules.bundle;
    files[BUNDLE_TEMPLATE] = printTemplate([rulesConfigMap(identity, rules.bundle, content)]);
  }
  const chart = {
    apiVersion: "v2",
    name,
    description: "A validating admission webhook, with its rules and its registration.",
    // Tools that follow a chart notice a change by its version.
    version: version ?? `${appVersion}+${digestOf(JSON.stringify(files))}`,
    appVersion,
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
