import { isObject, type JsonObject, type JsonPath, listAt, textAt, valueAt } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { Path } from "../field/path.js";
import { ManifestError } from "../manifests/manifest-error.js";
import { objectsIn } from "../manifests/objects.js";
import type { EditableDocument } from "../manifests/read-document.js";
import type { SchemaNode } from "../structural/nodes.js";

export interface Crd {
  readonly document: EditableDocument;
  /** The CRD's path in the document, which may be a List. */
  readonly path: JsonPath;
  readonly value: JsonObject;
  readonly name: string;
}

function verified(crd: Crd, version: string): Crd {
  const fail = (path: JsonPath, why: string): never => {
    throw new ManifestError(crd.document.offsetOf([...crd.path, ...path]), why);
  };
  if (version !== "v1")
    fail(["apiVersion"], `only apiextensions.k8s.io/v1 CRDs are supported, not ${quote(version)}`);
  if (crd.name === "") fail(["metadata"], "the CRD has no metadata.name");
  const versions = listAt(crd.value, ["spec", "versions"]);
  if (versions.length === 0) fail(["spec"], "the CRD has no spec.versions");
  for (const [index, one] of versions.entries()) {
    if (textAt(one, ["name"]) === "" || !isObject(valueAt(one, ["schema", "openAPIV3Schema"]))) {
      fail(["spec", "versions", index], "a version needs a name and a schema.openAPIV3Schema");
    }
  }
  return crd;
}

/** The CRDs of a document. Other objects are skipped. Throws a `ManifestError` for an incomplete CRD. */
export function crdsIn(document: EditableDocument): Crd[] {
  return [...objectsIn(document.value)].flatMap((found) => {
    if (found.is !== "object" || found.identity.kind !== "CustomResourceDefinition") return [];
    return verified(
      { document, path: found.path, value: found.object, name: found.identity.name },
      found.identity.version,
    );
  });
}

/** The root schema of each version, by name. */
export function schemasOf({ value, path }: Crd): Map<string, SchemaNode> {
  return new Map(
    listAt(value, ["spec", "versions"]).map((version, index) => {
      const below = ["spec", "versions", index, "schema", "openAPIV3Schema"];
      const schema = valueAt(value, below) as JsonObject;
      return [textAt(version, ["name"]), { schema, path: [...path, ...below], field: Path.root }];
    }),
  );
}
