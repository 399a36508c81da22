import { createRequire } from "node:module";
import type { Ajv, ErrorObject, ValidateFunction } from "ajv";
import type { JsonObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf, printable } from "../../base/text/printing.js";
import { FORMATS } from "./formats.js";
import { countsAsInteger, isAmong, isMultipleOf } from "./go-values.js";
import { toJsonSchema } from "./json-schema.js";
import { re2 } from "./re2.js";

function createAjv(): Ajv {
  // ajv is loaded on first use, so that a command which compiles no schema starts sooner.
  const library = createRequire(import.meta.url)("ajv") as typeof import("ajv");
  return new library.Ajv({
    allErrors: true,
    messages: false,
    ownProperties: true,
    strict: false,
    meta: false,
    validateSchema: false,
    formats: FORMATS,
    // Optimising a large CRD's code takes longer than it saves.
    code: { optimize: false, regExp: Object.assign((source: string) => re2(source), { code: "re2" }) },
    keywords: [
      { keyword: "goEnum", schemaType: "array", errors: false, validate: isAmong },
      {
        keyword: "goMultipleOf",
        type: "number",
        schemaType: "number",
        errors: false,
        validate: isMultipleOf,
      },
      { keyword: "goInteger", type: "number", schema: false, errors: false, validate: countsAsInteger },
    ],
  });
}

/** Compiles each of a CRD's schemas once, when it is first needed. */
export class Compiler {
  #ajv: Ajv | undefined;
  readonly #compiled = new Map<JsonObject, ValidateFunction>();

  compile(schema: JsonObject): ValidateFunction {
    let validate = this.#compiled.get(schema);
    if (validate) return validate;
    this.#ajv ??= createAjv();
    try {
      validate = this.#ajv.compile(toJsonSchema(schema));
    } catch (cause) {
      throw new InputError(`the CRD's schema cannot be compiled: ${printable(messageOf(cause))}`, { cause });
    }
    this.#compiled.set(schema, validate);
    return validate;
  }

  faultsOf(schema: JsonObject, value: unknown): readonly ErrorObject[] {
    const validate = this.compile(schema);
    return validate(value) ? [] : (validate.errors ?? []);
  }
}
