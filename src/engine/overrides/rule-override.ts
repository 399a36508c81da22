// The RuleOverride object. Users store it in clusters and in files, so every later release must read what this one accepts.
import { z } from "zod";
import { isDnsSubdomain } from "../../base/formats/dns-name.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { labelSelectorSchema, labelsSchema } from "../../k8s/scope/label-selector.js";
import { namespaceGlob } from "../../rules/validator/verify-options.js";
import type { Mode } from "../registry/modes.js";

export const RULE_OVERRIDE = {
  group: "config.fieldgate",
  versions: ["v1alpha1"],
  kind: "RuleOverride",
  resource: "ruleoverrides",
  scope: "Cluster",
} as const satisfies KindName;

export const OVERRIDE_API_VERSION: string = `${RULE_OVERRIDE.group}/${RULE_OVERRIDE.versions[0]}`;

export const MODE_OF_ACTION = {
  Deny: "deny",
  Warn: "warn",
  Audit: "audit",
  Skip: "off",
} as const satisfies Record<string, Mode>;

const MAX_ENTRIES = 1000;

/** An empty list or map is refused, since a reader could take it for "all" or for "none". */
const EMPTY = "must not be empty";
const entries = (entry: z.ZodType<string>): z.ZodArray<z.ZodType<string>> =>
  z.array(entry).min(1, EMPTY).max(MAX_ENTRIES);
const isFilled = (map: object): boolean => Object.keys(map).length > 0;
const word = z
  .string()
  .max(512)
  .regex(/^[!-~]+$/, "must be printable ASCII, with no space");

const match = z
  .strictObject({
    namespaces: entries(namespaceGlob).describe("Names, in which * stands for any characters."),
    namespaceSelector: labelSelectorSchema.describe("The labels of the object's namespace."),
    kinds: entries(word).describe("Such as Deployment, or Deployment.apps."),
    names: entries(word).describe("The object's own name, in which * stands for any characters."),
    labels: labelsSchema
      .refine(isFilled, EMPTY)
      .describe("The object has all of these. For a rule about a Pod they are the Pod's."),
    containers: entries(word).describe("Only the violations inside the containers of these names."),
    images: entries(word).describe("Only the violations inside the containers with these images."),
  })
  .partial();

export const overrideSpec = z.strictObject({
  rules: entries(word).describe('Each is RULE, KIND/RULE or "*".'),
  match: match.optional().describe("All that is given must hold. Within a list, any entry will do."),
  action: z.enum(["Deny", "Warn", "Audit", "Skip"]).optional().describe("What becomes of a violation."),
  params: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("Values for the parameters that the rules read."),
  expires: z.iso
    .datetime({ offset: true, error: "must be a time such as 2027-03-01T00:00:00Z" })
    .optional()
    .describe("When the override ends."),
  reason: z.string().max(4096).optional().describe("Why the override exists."),
});

export const overrideSchema = z.strictObject({
  apiVersion: z.literal(OVERRIDE_API_VERSION),
  kind: z.literal(RULE_OVERRIDE.kind),
  metadata: z.looseObject({
    name: z.string().refine(isDnsSubdomain, 'must be a name of a-z, 0-9, "-" and "."'),
  }),
  spec: overrideSpec,
  status: z.unknown().optional(),
});

export type Match = z.output<typeof match>;
export type OverrideSpec = z.output<typeof overrideSpec>;

export function isOverride({ group, kind }: Pick<KindName, "group" | "kind">): boolean {
  return group === RULE_OVERRIDE.group && kind === RULE_OVERRIDE.kind;
}
