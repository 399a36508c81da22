import type { z } from "zod";
import { shapeOf } from "./from-zod.js";
import { BOOLEAN, INTEGER, type ObjectShape, objectShape, type Shape, TEXT, TEXT_LIST } from "./shape.js";

const TEXT_MAP: Shape = { kind: "map", item: TEXT };

const STABLE_METADATA = objectShape({ name: TEXT, namespace: TEXT, labels: TEXT_MAP, annotations: TEXT_MAP });

const OWNER = objectShape({
  apiVersion: TEXT,
  kind: TEXT,
  name: TEXT,
  uid: TEXT,
  controller: BOOLEAN,
  blockOwnerDeletion: BOOLEAN,
});

const MANAGER = objectShape({
  manager: TEXT,
  operation: TEXT,
  apiVersion: TEXT,
  time: TEXT,
  subresource: TEXT,
});

/** The API server and controllers change these, so a rule that reads `metadata` whole must not see them. */
const CHANGING_METADATA = objectShape({
  generateName: TEXT,
  uid: TEXT,
  resourceVersion: TEXT,
  generation: INTEGER,
  creationTimestamp: TEXT,
  deletionTimestamp: TEXT,
  deletionGracePeriodSeconds: INTEGER,
  finalizers: TEXT_LIST,
  ownerReferences: { kind: "list", item: OWNER, keys: ["uid"] },
  managedFields: { kind: "list", item: MANAGER, keys: [] },
});

export const USER: ObjectShape = objectShape({
  username: TEXT,
  uid: TEXT,
  groups: TEXT_LIST,
  extra: { kind: "map", item: TEXT_LIST },
});

export const REQUEST: ObjectShape = objectShape({ apiVersion: TEXT, command: TEXT_LIST, container: TEXT });

/** The shape of a Kubernetes object, with all of `metadata`. Where the schema declares a field of `metadata`, its type wins. */
export function objectShapeOf(schema: z.core.$ZodType): ObjectShape {
  const shape = shapeOf(schema);
  if (shape.kind !== "object") throw new Error("the schema must be a z.object");
  const { fields } = shape;
  const declared = fields.get("metadata") ?? STABLE_METADATA;
  if (declared.kind !== "object")
    throw new Error("metadata must be a z.object, or be left out of the schema");
  const metadata = {
    ...declared,
    namedOnly: new Map([...STABLE_METADATA.fields, ...CHANGING_METADATA.fields]),
  };
  return { kind: "object", fields: new Map([...fields, ["metadata", metadata]]) };
}

/** The same fields, for TypeScript. */
export interface Metadata {
  name: string;
  namespace: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  generateName: string;
  uid: string;
  resourceVersion: string;
  generation: number;
  creationTimestamp: string;
  deletionTimestamp: string;
  deletionGracePeriodSeconds: number;
  finalizers: string[];
  ownerReferences: {
    apiVersion: string;
    kind: string;
    name: string;
    uid: string;
    controller: boolean;
    blockOwnerDeletion: boolean;
  }[];
  managedFields: {
    manager: string;
    operation: string;
    apiVersion: string;
    time: string;
    subresource: string;
  }[];
}

/** The shape of an object of any kind. Other fields have other types in each kind, so a test of their type would deny at random. */
export function anyObjectShapeOf(schema: z.core.$ZodType): ObjectShape {
  const { fields } = objectShapeOf(schema);
  const common = { apiVersion: TEXT, kind: TEXT, metadata: fields.get("metadata") as Shape };
  const other = [...fields.keys()].find((name) => !Object.hasOwn(common, name));
  if (other !== undefined)
    throw new Error(`every kind has only apiVersion, kind and metadata, so its schema cannot have ${other}`);
  return objectShape(common);
}
