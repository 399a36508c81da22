// What makes a CRD unusable: a missing part, or a keyword whose value has the wrong type.
import { isObject, type JsonObject, type JsonPath, valueAt } from "../../base/json/values.js";
import { quote, showValue } from "../../base/text/printing.js";
import { identityOf } from "../identity.js";
import { KEYWORDS, VALUE_TYPES } from "../structural/keyword-table.js";
import { JUNCTORS, propertiesOf } from "../structural/keywords.js";
import { type Definition, SCHEMA_PATH, type Version } from "./definition.js";

/** Schemas are walked by recursion. Real ones nest about 20 deep. */
const MAX_DEPTH = 200;

export interface DefinitionFault {
  /** The path in the document. */
  readonly path: JsonPath;
  readonly why: string;
}

/** The schemas directly inside one, including the branches of its junctors, each with the steps that lead to it. */
function innerSchemas(schema: JsonObject): [JsonPath, unknown][] {
  const inner = Object.entries(propertiesOf(schema)).map(([name, one]): [JsonPath, unknown] => [
    ["properties", name],
    one,
  ]);
  for (const key of ["items", "additionalProperties", ...JUNCTORS]) {
    const value = schema[key];
    if (isObject(value)) inner.push([[key], value]);
    if (Array.isArray(value)) for (const [at, branch] of value.entries()) inner.push([[key, at], branch]);
  }
  return inner;
}

function* schemaFaults(schema: unknown, path: JsonPath, depth: number): Generator<DefinitionFault> {
  if (!isObject(schema)) return yield { path, why: `a schema must be an object, not ${showValue(schema)}` };
  if (depth > MAX_DEPTH) return yield { path, why: `the schema nests more than ${MAX_DEPTH} deep` };
  for (const [key, value] of Object.entries(schema)) {
    const takes = KEYWORDS.get(key)?.takes;
    if (takes === undefined || value === null || VALUE_TYPES[takes](value)) continue;
    const found = `${typeof value === "string" ? "the string " : ""}${showValue(value)}`;
    yield { path: [...path, key], why: `${key} must be ${takes}, not ${found}` };
  }
  for (const [steps, inner] of innerSchemas(schema))
    yield* schemaFaults(inner, [...path, ...steps], depth + 1);
}

function* faultsIn(definition: Definition, versions: readonly Version[]): Generator<DefinitionFault> {
  const { value, path } = definition;
  const { version: apiVersion } = identityOf(value);
  if (apiVersion !== "v1")
    yield {
      path: [...path, "apiVersion"],
      why: `only apiextensions.k8s.io/v1 CRDs are supported, not ${quote(apiVersion)}`,
    };
  if (definition.name === "") yield { path: [...path, "metadata"], why: "the CRD has no metadata.name" };
  if (definition.versions.length === 0)
    yield { path: [...path, "spec"], why: "the CRD has no spec.versions" };
  for (const version of versions) {
    if (version.name === "" || !isObject(valueAt(version.value, SCHEMA_PATH)))
      yield { path: version.path, why: "a version needs a name and a schema.openAPIV3Schema" };
    if (versions.find(({ name }) => name === version.name) !== version)
      yield { path: version.path, why: `the version ${quote(version.name)} is there twice` };
    yield* schemaFaults(version.root.schema, version.root.path, 0);
  }
}

/** The first fault of a CRD, looking only at `versions`. */
export function faultIn(
  definition: Definition,
  versions: readonly Version[] = definition.versions,
): DefinitionFault | undefined {
  const [first] = faultsIn(definition, versions);
  return first;
}
