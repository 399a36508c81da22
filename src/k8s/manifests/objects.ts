import { isObject, type JsonObject, type JsonPath, textAt, valueAt } from "../../base/json/values.js";
import { showValue } from "../../base/text/printing.js";
import { identityOf, type ObjectIdentity } from "../identity.js";

const MAX_LIST_DEPTH = 100;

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
  const isNamed = ["name", "generateName"].some((name) => valueAt(value, ["metadata", name]) !== undefined);
  // A key in the wrong case counts as missing, but still shows that a manifest was meant.
  const hasHeader = Object.keys(value).some((name) => /^(apiVersion|kind)$/i.test(name) && value[name]);
  const looksLikeOne = isInList || (hasHeader && (isNamed || "spec" in value));
  return {
    is: looksLikeOne ? "broken" : "foreign",
    path,
    why: `not a Kubernetes object: it has no ${missing.join(" or ")}`,
  };
}

/** kubectl takes any object with `items` for a list, whatever its kind says. */
export function isList(value: unknown): value is JsonObject {
  return isObject(value) && Object.hasOwn(value, "items");
}

function* itemsOf({ apiVersion, kind, items }: JsonObject, path: JsonPath): Generator<Found> {
  if (path.length > 2 * MAX_LIST_DEPTH) {
    yield { is: "broken", path, why: `Lists are nested more than ${MAX_LIST_DEPTH} deep` };
  } else if (items !== null && !Array.isArray(items)) {
    yield {
      is: "broken",
      path,
      why: "kubectl takes an object with `items` for a list, and these are no list",
    };
  } else {
    // The items of a typed list, as an API server sends it, do not repeat their type.
    const implied = { apiVersion, kind: `${kind}`.replace(/List$/, "") };
    for (const [index, item] of (items ?? []).entries()) {
      const isUntyped = isObject(item) && !item.kind && !item.apiVersion;
      yield* objectsIn(isUntyped ? { ...item, ...implied } : item, [...path, "items", index]);
    }
  }
}

/** The objects of a document, with Lists opened. */
export function* objectsIn(value: unknown, path: JsonPath = []): Generator<Found> {
  if (value === null) return;
  const identity = identityOf(value);
  if (!isObject(value) || identity.kind === "" || identity.version === "") yield whyNotAnObject(value, path);
  else if (isList(value)) yield* itemsOf(value, path);
  else yield { is: "object", path, object: value, identity };
}
