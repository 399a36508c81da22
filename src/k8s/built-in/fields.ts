// Finds what the API server's strict decoding refuses in one of its own kinds.
import { parseQuantity } from "../../base/formats/quantity.js";
import { isObject, type JsonObject, own } from "../../base/json/values.js";
import { nearest } from "../../base/text/nearest.js";
import { type FieldError, fieldError } from "../field/error.js";
import { labelAndAnnotationErrors } from "../field/metadata.js";
import { Path, type Segment } from "../field/path.js";
import { isInt64 } from "../structural/go-values.js";
import { isDateTime } from "../structural/time-formats.js";
import { STRUCTS, type Struct, type TypeName } from "./schemas.js";

const MAX_DEPTH = 200;

export interface Fault {
  readonly rule: "k8s-unknown-field" | "k8s-type" | "k8s-metadata" | "k8s-kind";
  readonly error: FieldError;
  /** Nothing like it is known, so a later release may have added it. */
  readonly mayBeNew?: boolean;
}

const isText = (value: unknown): value is string => typeof value === "string";
const isInt32 = (value: unknown): boolean => value === (typeof value === "number" && value | 0);

function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, "");
  return joined.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(joined.replace(/==?$/, ""));
}

const SCALARS: Readonly<Record<TypeName, readonly [what: string, test: (value: unknown) => boolean]>> = {
  any: ["anything", () => true],
  string: ["a string", isText],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  number: ["a number", (value) => typeof value === "number"],
  integer: ["an integer", isInt64],
  int32: ["an integer of 32 bits", isInt32],
  "int-or-string": ["an integer or a string", (value) => isText(value) || isInt32(value)],
  quantity: [
    "a quantity, such as 500m or 1Gi",
    (value) => (isText(value) ? parseQuantity(value.trim()) !== undefined : typeof value === "number"),
  ],
  bytes: [
    "base64",
    (value) =>
      isText(value)
        ? isBase64(value)
        : Array.isArray(value) && value.every((one) => one === null || isInt32(one)),
  ],
  time: ["a time, such as 2026-01-31T12:00:00Z", (value) => isText(value) && isDateTime(value)],
};

function hintFor(type: TypeName, value: unknown): string {
  if (type === "string" && typeof value !== "object") return "; put it in quotes";
  if (type.startsWith("[]")) return '; start each item with "- "';
  const isQuoted = isText(value) && (type === "boolean" ? /^(true|false)$/ : /^-?\d+$/).test(value);
  return isQuoted && ["boolean", "integer", "int32", "number"].includes(type) ? "; leave the quotes out" : "";
}

class Walk {
  readonly faults: Fault[] = [];
  /** A `Path` is made only for a fault, since nearly every field has none. */
  readonly #segments: Segment[] = [];
  /** The structs around the current value, each with the length of its path. */
  readonly #around: (readonly [Struct, number])[] = [];

  visit(value: unknown, type: TypeName): void {
    // Go reads a null as "not set", whatever the type.
    if (value === null || this.#segments.length > MAX_DEPTH) return;
    const scalar = SCALARS[type];
    if (scalar) {
      if (!scalar[1](value)) this.#mistyped(value, type, scalar[0]);
    } else if (type[0] === "[") this.#list(value, type);
    else if (!isObject(value)) this.#mistyped(value, type, "a mapping");
    else if (type[0] !== "{") this.#struct(value, type);
    else for (const name in value) this.#below({ type: "key", name }, value[name], type.slice(2));
  }

  #list(value: unknown, type: TypeName): void {
    if (!Array.isArray(value)) this.#mistyped(value, type, "a list");
    else
      for (const [index, item] of value.entries()) this.#below({ type: "index", index }, item, type.slice(2));
  }

  get #path(): Path {
    return new Path([...this.#segments]);
  }

  #below(segment: Segment, value: unknown, type: TypeName): void {
    this.#segments.push(segment);
    this.visit(value, type);
    this.#segments.pop();
  }

  #struct(object: JsonObject, type: TypeName): void {
    const struct = STRUCTS.get(type) as Struct;
    this.#around.push([struct, this.#segments.length]);
    for (const name in object) {
      if (Object.hasOwn(struct, name))
        this.#below({ type: "property", name }, object[name], struct[name] as TypeName);
      else this.#unknown(name, struct);
    }
    this.#around.pop();
    if (type !== "core.v1.PodTemplateSpec") return;
    for (const error of labelAndAnnotationErrors(own(object, "metadata"), this.#path.child("metadata")))
      this.faults.push({ rule: "k8s-metadata", error });
  }

  #mistyped(value: unknown, type: TypeName, what: string): void {
    const error = fieldError.invalid(
      this.#path,
      type === "bytes" ? undefined : value,
      `must be ${what}${hintFor(type, value)}`,
    );
    this.faults.push({ rule: "k8s-type", error: { ...error, reason: "FieldValueTypeInvalid" } });
  }

  #unknown(name: string, struct: Struct): void {
    const meant = this.#meant(name, struct);
    const error = fieldError.forbidden(
      this.#path.child(name),
      `unknown field${meant ? `; did you mean ${meant}?` : ""}`,
    );
    this.faults.push({ rule: "k8s-unknown-field", error, mayBeNew: meant === undefined });
  }

  /** A field in another letter case, one that is indented a level too little or too much, or a misspelt one. */
  #meant(name: string, struct: Struct): string | undefined {
    const [similar, path] = [nearest(name, Object.keys(struct)), this.#path];
    if (similar?.toLowerCase() === name.toLowerCase()) return similar;
    for (const [field, type] of Object.entries(struct)) {
      const holder = type.startsWith("[]") ? path.child(field).each() : path.child(field);
      if (Object.hasOwn(STRUCTS.get(type.replace("[]", "")) ?? {}, name) && !similar)
        return `${holder.child(name)}`;
    }
    const [, length] = this.#around.findLast(([outer]) => Object.hasOwn(outer, name)) ?? [];
    return (
      similar ??
      (length === undefined ? undefined : `${new Path(path.segments.slice(0, length)).child(name)}`)
    );
  }
}

export function fieldFaults(object: JsonObject, type: TypeName): Fault[] {
  const walk = new Walk();
  walk.visit(object, type);
  return walk.faults;
}
