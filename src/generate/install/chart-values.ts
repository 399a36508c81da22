// A chart's values: as its templates read them, as values.yaml holds them, and as Helm checks them.

import { stringify } from "yaml";
import { z } from "zod";
import { isObject } from "../../base/json/values.js";
import { YAML_STYLE } from "../../k8s/manifests/print.js";
import { REPORT_GROUPS } from "../../k8s/report-groups.js";
import { DEFAULT_VALUES, type Values } from "./values.js";
import { variable } from "./variables.js";

const anyObject = z.record(z.string(), z.unknown()).nullable();
const enabled = z.boolean();
const imageParts = z
  .strictObject({ repository: z.string(), tag: z.union([z.string(), z.int()]), digest: z.string() })
  .partial();

const DESCRIBED = {
  image: z
    .union([imageParts, z.string()])
    .describe("The image that you built and pushed. A whole reference will do too."),
  imagePullPolicy: z.enum(["", "Always", "IfNotPresent", "Never"]).describe("Empty for Kubernetes' default."),
  imagePullSecrets: z.array(z.strictObject({ name: z.string() })).describe("Such as [{ name: registry }]."),
  replicaCount: z.int().min(0).describe("With fewer than two, a node's failure or drain blocks writes."),
  port: z
    .int()
    .min(1)
    .max(65535)
    .describe("The pod's port, to which the API server connects. A firewall may allow only 10250."),
  extraArgs: z.array(z.string()).describe("More flags of `fieldgate serve`, such as --deny-code=403."),
  watchOverrides: z
    .boolean()
    .describe("Follow the cluster's RuleOverrides. This adds their CRD, and the rights to read them."),
  resources: anyObject.describe(
    "The memory limit holds the largest reviews. A CPU limit would slow every write.",
  ),
  nodeSelector: anyObject.describe("This and the next three are those of the pod."),
  tolerations: z.array(anyObject),
  affinity: anyObject,
  priorityClassName: z.string(),
  registration: z
    .strictObject({ failOpen: z.boolean(), timeoutSeconds: z.int().min(1).max(30) })
    .describe(
      "With failOpen, a write goes through when the webhook cannot be called. Set it until the first pods are ready.",
    ),
  certManager: z
    .strictObject({ enabled })
    .describe("Take certificates from cert-manager. Otherwise the server issues its own."),
  serviceMonitor: z
    .strictObject({ enabled, labels: anyObject })
    .describe("For the Prometheus Operator, which may select monitors by their labels."),
  audit: z
    .strictObject({
      enabled,
      reports: z.boolean(),
      reportGroup: z.enum(Object.keys(REPORT_GROUPS)),
      extraArgs: z.array(z.string()),
      resources: anyObject,
    })
    .describe("A pod that runs `fieldgate audit --watch`. Its reports need the CRDs of their group."),
  fullnameOverride: z
    .string()
    .regex(/^([a-z]([-a-z0-9]*[a-z0-9])?)?$/)
    .describe("What every object is named after, in place of the release. A change makes a new install."),
} satisfies Record<keyof Values | "fullnameOverride", z.ZodType>;

/**
 * Replaces each value with its Helm variable.
 * A group with a boolean in it, such as `certManager`, gets a variable for each setting.
 */
export function valueVariables(image: string): Values {
  const variables = Object.entries(DEFAULT_VALUES).map(([name, value]) => [
    name,
    isObject(value) && Object.values(value).some((one) => typeof one === "boolean")
      ? Object.fromEntries(Object.keys(value).map((key) => [key, variable(`.Values.${name}.${key}`)]))
      : variable(`.Values.${name}`),
  ]);
  return { ...Object.fromEntries(variables), image };
}

export function valuesFile(values: Values, defaultTag: string): string {
  const [, repository, tag = "", digest = ""] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(values.image) ?? [];
  const image = { repository, tag: repository ? tag : defaultTag, digest };
  const parts = Object.entries({ ...values, image, fullnameOverride: "" }).map(([name, value]) => {
    const { description } = DESCRIBED[name as keyof typeof DESCRIBED];
    return (description ? `\n# ${description}\n` : "") + stringify({ [name]: value }, YAML_STYLE);
  });
  return `# Writing the chart again replaces this file, so keep your own values in another.\n${parts.join("")}`;
}

/**
 * The JSON Schema by which Helm refuses a misspelt value.
 * `global` and `enabled` are for a chart that includes this one.
 */
export function valuesSchema(): string {
  const schema = z.strictObject({ ...DESCRIBED, global: anyObject, enabled }).partial();
  return `${JSON.stringify(z.toJSONSchema(schema, { target: "draft-7" }), null, 2)}\n`;
}
