import { isObject, type JsonObject } from "../../base/json/values.js";
import { withDefaults } from "./defaults.js";

const TEXT = { type: "string" };
const INTEGER = { type: "integer" };
const BOOLEAN = { type: "boolean" };
const TIME = { type: "string", format: "date-time" };
/** Go reads a null as the empty string. */
const TEXT_OR_EMPTY = { type: "string", default: "" };
const TEXT_MAP = { type: "object", additionalProperties: TEXT_OR_EMPTY };

function listOf(properties: JsonObject): JsonObject {
  return { type: "array", items: { type: "object", default: {}, properties } };
}

/** The API server reads `metadata` into a Go struct, whatever the CRD says of it. */
export const OBJECT_META: JsonObject = {
  type: "object",
  properties: {
    name: TEXT,
    generateName: TEXT,
    namespace: TEXT,
    selfLink: TEXT,
    uid: TEXT,
    resourceVersion: TEXT,
    generation: INTEGER,
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: INTEGER,
    labels: TEXT_MAP,
    annotations: TEXT_MAP,
    finalizers: { type: "array", items: TEXT_OR_EMPTY },
    ownerReferences: listOf({
      apiVersion: TEXT_OR_EMPTY,
      kind: TEXT_OR_EMPTY,
      name: TEXT_OR_EMPTY,
      uid: TEXT_OR_EMPTY,
      controller: BOOLEAN,
      blockOwnerDeletion: BOOLEAN,
    }),
    managedFields: listOf({
      manager: TEXT,
      operation: TEXT,
      apiVersion: TEXT,
      time: TIME,
      fieldsType: TEXT,
      fieldsV1: { "x-kubernetes-preserve-unknown-fields": true },
      subresource: TEXT,
    }),
  },
};

function isOmitted(name: string, value: unknown): boolean {
  if (name === "generation") return value === 0;
  if (name === "labels" || name === "annotations") return isObject(value) && Object.keys(value).length === 0;
  if (name === "finalizers" || name === "ownerReferences" || name === "managedFields")
    return Array.isArray(value) && value.length === 0;
  return value === "";
}

/**
 * Returns pruned metadata as it is after a round trip through Go's struct.
 * A value of the wrong type stays, so that it can be reported.
 */
export function asWrittenByGo(metadata: unknown): unknown {
  if (!isObject(metadata)) return metadata;
  const members = Object.entries(withDefaults(metadata, OBJECT_META) as JsonObject);
  return Object.fromEntries(members.filter(([name, value]) => !isOmitted(name, value)));
}
