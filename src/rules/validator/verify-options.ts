import { z } from "zod";
import { isDnsLabel, isDnsSubdomain } from "../../base/formats/dns-name.js";
import { EVERY_KIND } from "../../k8s/scope/every-kind.js";
import {
  isCore,
  type KindName,
  scopeOfKind,
  whyMisnamed,
  whyNeverSent,
} from "../../k8s/scope/kubernetes-kinds.js";
import { contradictoryKey, labelSelectorSchema } from "../../k8s/scope/label-selector.js";
import { matchesSome } from "../../k8s/scope/namespace-glob.js";
import { NAMESPACE_NAME, type ScopeOptions, scopeOf } from "../../k8s/scope/scope.js";

const dnsLabel = z.string().refine(isDnsLabel, "must be a lowercase DNS label");

export const namespaceGlob: z.ZodType<string> = z
  .string()
  .refine(
    (name) => isDnsLabel(name.replaceAll("*", "a")),
    "must be a lowercase DNS label, in which * stands for any characters",
  );

export const KIND: z.ZodRawShape = {
  group: z.string().refine((group) => group === "" || isDnsSubdomain(group), 'must be a DNS name, or ""'),
  versions: z.array(dnsLabel).min(1),
  kind: z.string().regex(/^[A-Za-z][A-Za-z0-9-]*$/),
  resource: dnsLabel,
  scope: z.enum(["Namespaced", "Cluster"]).optional(),
};

const COMMON: z.ZodRawShape = {
  failurePolicy: z.enum(["Fail", "Ignore"]).optional(),
  namespaces: z.array(namespaceGlob).min(1).optional(),
  exemptNamespaces: z.array(namespaceGlob).optional(),
  namespaceSelector: labelSelectorSchema.optional(),
  objectSelector: labelSelectorSchema.optional(),
  matchCondition: z.string().min(1).optional(),
  scale: z
    .string()
    .regex(/^\.?spec(\.[^.]+)+$/, 'must be a path below spec, such as "spec.replicas"')
    .optional(),
};

const ONE_KIND = z.strictObject({ ...KIND, ...COMMON });
const SEVERAL_KINDS = z.strictObject({
  name: dnsLabel,
  kinds: z.array(z.strictObject(KIND)).min(1),
  ...COMMON,
});

const ALL_KINDS = SEVERAL_KINDS.extend({
  kinds: z.literal("*", 'must be a list of kinds, or "*"'),
  scale: z.undefined("is for a validator that names its kind").optional(),
});

export function verifyAgainst(schema: z.ZodType, options: unknown): void {
  const [issue] = schema.safeParse(options).error?.issues ?? [];
  if (issue !== undefined)
    throw new Error([...(issue.path.length > 0 ? [issue.path.join(".")] : []), issue.message].join(": "));
}

/** For the kind of the other objects that a rule reads. Its other members may serve a validator, and are passed over. */
export function verifyOtherKind(given: unknown): KindName & { readonly schema: z.ZodObject | undefined } {
  verifyAgainst(z.object(KIND), given);
  const { group, versions, kind, resource, schema, ...rest } = given as KindName & { schema?: z.ZodObject };
  const name = { group, versions, kind, resource, scope: rest.scope };
  const [why, scope] = [whyMisnamed(name), scopeOfKind(name)];
  if (why !== undefined) throw new Error(why);
  if (scope === undefined) throw new Error('it needs a scope: "Namespaced" or "Cluster"');
  return { ...name, scope, schema };
}

function whyNeverRuns(kind: KindName, options: ScopeOptions): string | undefined {
  const { names, namespaceLabels, objectLabels } = scopeOf(kind, options);
  const hasNoNamespace = scopeOfKind(kind) === "Cluster" && !isCore(kind, "Namespace");
  if (hasNoNamespace && (options.namespaces ?? options.namespaceSelector))
    return `a ${kind.kind} is in no namespace`;
  const ofNamespace = contradictoryKey([...names, ...namespaceLabels]);
  const exempt = options.exemptNamespaces ?? [];
  if (
    ofNamespace === NAMESPACE_NAME ||
    (options.namespaces ?? ["*"]).every((name) => matchesSome(exempt, name))
  )
    return "all of its namespaces are exempt";
  const key = ofNamespace ?? contradictoryKey(objectLabels);
  return key === undefined ? whyNeverSent(kind) : `no value of the label ${key} meets its selector`;
}

/** Gives the kinds that the options name. */
export function verifyOptions(
  options: ScopeOptions & (KindName | { readonly kinds: readonly KindName[] | "*" }),
): readonly KindName[] {
  const given = "kinds" in options ? options.kinds : [options];
  verifyAgainst(
    typeof given === "string" ? ALL_KINDS : "kinds" in options ? SEVERAL_KINDS : ONE_KIND,
    options,
  );
  const kinds = given === "*" ? [EVERY_KIND] : given;
  for (const kind of kinds) {
    const why = whyNeverRuns(kind, options);
    if (why !== undefined)
      throw new Error(`it could never run${kinds.length > 1 ? ` on ${kind.kind}` : ""}: ${why}`);
    if (kinds.some((other) => other !== kind && other.kind === kind.kind && other.group === kind.group))
      throw new Error(`it names ${kind.kind} twice`);
  }
  return kinds;
}
