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
import {
  digestOf,
  rulesConfigMap,
  SHIPPED_FILES,
  type ShippedFile,
  type ShippedRules,
} from "./shipped-rules.js";
import { printTemplate } from "./template.js";
import type { InstallIdentity, Values } from "./values.js";
import { Block, expressionOf, items, variable, when } from "./variables.js";

const HEADER = "# Written by `fieldgate manifests install --chart`.\n";

const pathsOf = (volume: ShippedFile["volume"]): [file: string, template: string] => [
  `files/${SHIPPED_FILES[volume]}`,
  `templates/${volume}.yaml`,
];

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

/** Helm refuses an object that something else has applied, as kubectl or another release may have done with a CRD. */
function isOursToApply(crd: string): string {
  const live = `(lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "${crd}")`;
  return `or (not ${live}) (eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" ${live}) .Release.Name)`;
}

function ifApplicable(object: unknown): unknown {
  const [{ kind, name }, namespace] = [identityOf(object), otherNamespaceOf(object)];
  if (kind === "CustomResourceDefinition") return new Block(`if ${isOursToApply(name)}`, object);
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

type Parts = ReturnType<typeof installParts>;

const webhooksIn = ({ registration }: Parts): string[] =>
  listAt(registration, [0, "webhooks"]).map((one) => textAt(one, ["name"]));

function eitherTemplate(condition: boolean, ...forms: readonly (readonly unknown[])[]): string {
  const [ifTrue = "", ifFalse = ""] = forms.map((objects) => printTemplate(objects.map(ifApplicable)));
  if (ifTrue === ifFalse) return ifTrue;
  return `{{- if ${expressionOf(condition)} }}\n${ifTrue}${ifFalse && `{{- else }}\n${ifFalse}`}{{- end }}\n`;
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
  // Watching overrides changes the rights and the registration, so the chart holds both forms.
  const [plain, parts] = [false, true].map((watchesOverrides) =>
    installParts(identity, { ...rules, registry: rules.registry.with({ watchesOverrides }) }, variables),
  ) as [Parts, Parts];
  const [always, watching] = [webhooksIn(plain), webhooksIn(parts)];
  const webhooks = items(
    always,
    watching.filter((one) => !always.includes(one)).map((one) => when(variables.watchOverrides, one)),
  );
  const files: Record<string, string> = {
    "values.yaml": valuesFile(values, appVersion),
    "values.schema.json": valuesSchema(),
    "templates/_helpers.tpl": helpersFile(name),
    "templates/NOTES.txt": notes(identity, Object.values(plain).flat()),
    "templates/upgrade-jobs.yaml": jobsTemplate(identity, variables, webhooks),
    "templates/upgrade-rights.yaml": previousRightsTemplate(identity),
  };
  for (const [part, objects] of Object.entries(parts))
    files[`templates/${part}.yaml`] = eitherTemplate(variables.watchOverrides, objects, plain[part] ?? []);
  for (const file of rules.files) {
    const [path, template] = pathsOf(file.volume);
    const read = `.Files.Get "${path}"`;
    const content = { text: variable(`(${read})`), base64: variable(`(${read} | b64enc)`) };
    files[path] = file.text;
    files[template] = printTemplate([rulesConfigMap(identity, file, content)]);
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
    for (const path of (Object.keys(SHIPPED_FILES) as ShippedFile["volume"][]).flatMap(pathsOf))
      rmSync(join(folder, path), { force: true });
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  } catch (error) {
    throw new InputError(`cannot write the chart to ${folder}: ${systemMessage(error)}`);
  }
}
