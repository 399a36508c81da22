import { z } from "zod";
import { isObject, type JsonObject } from "../../base/json/values.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { overrideSpec, RULE_OVERRIDE } from "../../engine/overrides/rule-override.js";
import { LABELS } from "./matching.js";

const KEEPS_UNKNOWN = { "x-kubernetes-preserve-unknown-fields": true };
const TEXT = { type: "string" };

/**
 * An API server drops unknown fields and nulls in silence, and an override that lost a misspelt `namespaces` would hold
 * everywhere. So this schema keeps both, for the server to refuse.
 */
function structural(schema: JsonObject): JsonObject {
  const {
    $schema: _,
    propertyNames: __,
    additionalProperties: values,
    properties,
    items,
    format,
    pattern,
    ...rest
  } = schema;
  const members =
    isObject(properties) &&
    Object.entries(properties).map(([name, one]) => [
      name,
      { ...structural(one as JsonObject), nullable: true },
    ]);
  const isTypedMap = isObject(values) && "type" in values;
  return {
    ...rest,
    ...(format ? { format } : {}),
    ...(members && { properties: Object.fromEntries(members) }),
    ...(isObject(items) && { items: structural(items) }),
    ...(isTypedMap
      ? { additionalProperties: { ...structural(values), nullable: true } }
      : rest.type === "object" && KEEPS_UNKNOWN),
  };
}

const CONDITION = {
  type: "object",
  required: ["type", "status"],
  properties: {
    type: TEXT,
    status: TEXT,
    reason: TEXT,
    message: TEXT,
    observedGeneration: { type: "integer", format: "int64" },
    lastTransitionTime: { ...TEXT, format: "date-time" },
  },
};

const ACCEPTED = '.status.conditions[?(@.type=="Accepted")]';

const COLUMNS = [
  { name: "Rules", jsonPath: ".spec.rules" },
  { name: "Action", jsonPath: ".spec.action" },
  { name: "Namespaces", jsonPath: ".spec.match.namespaces" },
  // As a date, kubectl would show a time in the future as <invalid>.
  { name: "Expires", jsonPath: ".spec.expires" },
  { name: "Accepted", jsonPath: `${ACCEPTED}.status` },
  { name: "Age", jsonPath: ".metadata.creationTimestamp", type: "date" },
  { name: "Params", jsonPath: ".spec.params", priority: 1 },
  { name: "Reason", jsonPath: ".spec.reason", priority: 1 },
  { name: "Fault", jsonPath: `${ACCEPTED}.message`, priority: 1 },
];

export function overrideCrd(): object {
  const { group, versions, kind, resource, scope } = RULE_OVERRIDE;
  const conditions = {
    type: "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["type"],
    items: CONDITION,
  };
  const openAPIV3Schema = {
    description:
      "Changes how strictly some of fieldgate's rules hold, for whom, with which values and until when.",
    type: "object",
    required: ["spec"],
    ...KEEPS_UNKNOWN,
    properties: {
      spec: structural(z.toJSONSchema(overrideSpec)),
      status: { type: "object", properties: { conditions } },
    },
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    // Deleting the CRD would delete every override, so Helm must leave it.
    metadata: {
      name: resourceName(RULE_OVERRIDE),
      labels: LABELS,
      annotations: { "helm.sh/resource-policy": "keep" },
    },
    spec: {
      group,
      scope,
      names: { kind, listKind: `${kind}List`, plural: resource, singular: kind.toLowerCase() },
      versions: versions.map((name) => ({
        name,
        served: true,
        storage: true,
        subresources: { status: {} },
        additionalPrinterColumns: COLUMNS.map((column) => ({ ...TEXT, ...column })),
        schema: { openAPIV3Schema },
      })),
    },
  };
}
