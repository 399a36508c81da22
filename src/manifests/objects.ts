import { identityOf, type ObjectIdentity } from "../formats/identity.js";
import { isObject, type JsonObject, type JsonPath, textAt } from "../formats/json.js";
import { showValue } from "../text/printing.js";

/** What a document, or an item of a List, turned out to be. */
export type Found = { readonly path: JsonPath } & (
  | { readonly is: "object"; readonly object: JsonObject; readonly identity: ObjectIdentity }
  /** Some other tool's YAML, such as Helm values. */
  | { readonly is: "foreign"; readonly why: string }
  | { readonly is: "broken"; readonly why: string }
);

function whyNotAnObject(value: unknown, path: JsonPath): Found {
  const isInList = path.length > 0;
  if (!isObject(value)) {
    const why = `expected a Kubernetes object, found ${Array.isArray(value) ? "a list" : showValue(value)}`;
    return { is: isInList ? "broken" : "foreign", path, why };
  }
  const missing = ["apiVersion", "kind"].filter((name) => textAt(value, [name]) === "");
  const looksLikeOne = isInList || (missing.length === 1 && ("metadata" in value || "spec" in value));
  return {
    is: looksLikeOne ? "broken" : "foreign",
    path,
    why: `not a Kubernetes object: it has no ${missing.join(" or ")}`,
  };
}

/** The objects of a document, with Lists opened. */
export function* objectsIn(value: unknown, path: JsonPath = [], implied: JsonObject = {}): Generator<Found> {
  if (value === null) return;
  // The items of a typed list, as an API server sends it, do not repeat their type.
  const identity = identityOf(isObject(value) && value.kind === undefined ? { ...value, ...implied } : value);
  if (!isObject(value) || identity.kind === "" || identity.version === "") {
    yield whyNotAnObject(value, path);
  } else if (identity.kind.endsWith("List") && (Array.isArray(value.items) || value.items === null)) {
    const itemType = { apiVersion: value.apiVersion, kind: identity.kind.slice(0, -"List".length) };
    for (const [index, item] of (value.items ?? []).entries())
      yield* objectsIn(item, [...path, "items", index], itemType);
  } else {
    yield { is: "object", path, object: value, identity };
  }
}
