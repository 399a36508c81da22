import { createRequire } from "node:module";
import type { Ajv } from "ajv";
import { isObject, type JsonObject } from "../../base/json/values.js";
import { BOUND_OF, JUNCTORS } from "./keywords.js";

let ajv: Ajv | undefined;

/** Most merges never ask, and the libraries take a while to load. */
function validator(): Ajv {
  const require = createRequire(import.meta.url);
  const { RE2JS } = require("re2js") as typeof import("re2js");
  const regExp = (source: string): { test(text: string): boolean; toString(): string } => ({
    test: (text) => RE2JS.compile(source).matcher(text).find(),
    toString: () => source,
  });
  return new (require("ajv") as typeof import("ajv")).Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    multipleOfPrecision: 9,
    code: { regExp: Object.assign(regExp, { code: "re2js" }) },
  });
}

function asJsonSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(asJsonSchema);
  if (!isObject(schema)) return schema;
  const result = { ...schema };
  if (schema.type === undefined) delete result.nullable;
  for (const [flag, bound] of BOUND_OF) result[flag] = schema[flag] === true ? schema[bound] : undefined;
  for (const key of [...JUNCTORS, "items", "additionalProperties"]) result[key] = asJsonSchema(schema[key]);
  if (isObject(schema.properties))
    result.properties = Object.fromEntries(
      Object.entries(schema.properties).map(([name, one]) => [name, asJsonSchema(one)]),
    );
  return result;
}

const plainJson = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, one) => (typeof one === "bigint" ? Number(one) : one)));

/** The values that a CRD's schema refuses, leaving formats and CEL aside. None if the schema is itself at fault. */
export function refusedBy(schema: JsonObject, values: readonly unknown[]): unknown[] {
  if (values.length === 0) return [];
  ajv ??= validator();
  try {
    const accepts = ajv.compile(plainJson(asJsonSchema(schema)) as JsonObject);
    return values.filter((value) => !accepts(plainJson(value)));
  } catch {
    return [];
  }
}
