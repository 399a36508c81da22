import { isObject, type JsonObject } from "../../base/json/values.js";
import { itemSchema, listMapKeys, memberSchema } from "../structural/keywords.js";
import { functionCalled } from "./functions.js";
import { CannotRun, Dict, Failure, List, type Member } from "./values.js";

const MAX_DEPTH = 500;

const FORMATTED: Readonly<Record<string, (text: string) => Member>> = {
  byte: (text) => new Uint8Array(Buffer.from(text, "base64")),
  date: (text) => functionCalled("timestamp")([`${text}T00:00:00Z`]),
  "date-time": (text) => functionCalled("timestamp")([text]),
  duration: (text) => functionCalled("duration")([text]),
};

function textValue(text: string, format: unknown): Member {
  try {
    return typeof format === "string" && Object.hasOwn(FORMATTED, format)
      ? (FORMATTED[format]?.(text) as Member)
      : text;
  } catch {
    // The API server takes more spellings for a field, such as `3 days`, than CEL's own conversions do.
    return new CannotRun(`it reads a ${format} in an unusual form`);
  }
}

function isMistyped(value: unknown, { type }: JsonObject): boolean {
  if (type === "integer") return !Number.isInteger(value);
  return Boolean(type) && type !== (Array.isArray(value) ? "array" : typeof value);
}

/** Gives JSON the types that a CRD's schema says it has. Each container is converted once. */
export class CelValues {
  readonly #converted = new Map<unknown, Member>();
  readonly #isUnknown: (text: string) => boolean;

  /** `isUnknown` tells a text that stands for a value which is not known yet. */
  constructor(isUnknown: (text: string) => boolean) {
    this.#isUnknown = isUnknown;
  }

  of(value: unknown, schema: JsonObject = {}, depth = 0): Member {
    if (value === null) return null;
    if (typeof value === "string" && this.#isUnknown(value))
      return new CannotRun("it reads a variable that has no value");
    if (isMistyped(value, schema)) return new Failure(`invalid data, expected ${schema.type}`);
    if (typeof value === "string") return textValue(value, schema.format);
    if (typeof value === "number")
      return schema.type !== "number" && Number.isInteger(value) ? BigInt(value) : value;
    if (typeof value === "boolean") return value;
    if (depth > MAX_DEPTH) return new CannotRun("it reads a value that nests too deep");
    if (!this.#converted.has(value)) this.#converted.set(value, this.#container(value, schema, depth + 1));
    return this.#converted.get(value) as Member;
  }

  #container(value: unknown, schema: JsonObject, depth: number): Member {
    if (isObject(value)) {
      const entries = Object.entries(value).map(
        ([name, one]) => [name, this.of(one, memberSchema(schema, name), depth)] as const,
      );
      return new Dict(new Map(entries), schema.type === "object" && !schema.additionalProperties);
    }
    const items = (value as unknown[]).map((item) => this.of(item, itemSchema(schema), depth));
    return new List(items, schema["x-kubernetes-list-type"] === "set" ? "set" : listMapKeys(schema));
  }
}
