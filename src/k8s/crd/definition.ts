// The one model of a CRD, which `check --crds`, `schema` and the `crd` commands all read.
import { isObject, type JsonObject, type JsonPath, listAt, textAt, valueAt } from "../../base/json/values.js";
import { Path } from "../field/path.js";
import type { SchemaNode } from "../structural/nodes.js";

export interface Version {
  readonly name: string;
  /** The item of `spec.versions`, and its path in the document. */
  readonly value: unknown;
  readonly path: JsonPath;
  readonly isServed: boolean;
  readonly isStorage: boolean;
  readonly hasStatusSubresource: boolean;
  /** The settings of the `scale` subresource, if it has one. */
  readonly scale: unknown;
  readonly root: SchemaNode;
}

export interface Definition {
  /** The CRD, and its path in the document, which may be a List. */
  readonly value: JsonObject;
  readonly path: JsonPath;
  readonly name: string;
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: string;
  readonly versions: readonly Version[];
}

export const CRDS_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
export const SCHEMA_PATH: JsonPath = ["schema", "openAPIV3Schema"];

function versionOf(value: unknown, path: JsonPath): Version {
  const schema = valueAt(value, SCHEMA_PATH);
  return {
    name: textAt(value, ["name"]),
    value,
    path,
    isServed: valueAt(value, ["served"]) !== false,
    isStorage: valueAt(value, ["storage"]) === true,
    hasStatusSubresource: isObject(valueAt(value, ["subresources", "status"])),
    scale: valueAt(value, ["subresources", "scale"]) ?? undefined,
    root: { schema: isObject(schema) ? schema : {}, path: [...path, ...SCHEMA_PATH], field: Path.root },
  };
}

/** It takes any object. `faultIn` says whether that is a usable CRD. */
export function definitionOf(value: JsonObject, path: JsonPath = []): Definition {
  return {
    value,
    path,
    name: textAt(value, ["metadata", "name"]),
    group: textAt(value, ["spec", "group"]),
    kind: textAt(value, ["spec", "names", "kind"]),
    plural: textAt(value, ["spec", "names", "plural"]),
    scope: textAt(value, ["spec", "scope"]),
    versions: listAt(value, ["spec", "versions"]).map((one, at) =>
      versionOf(one, [...path, "spec", "versions", at]),
    ),
  };
}

export function versionNamed({ versions }: Definition, name: string): Version | undefined {
  return versions.find((version) => version.name === name);
}
