import { DNS_1035_LABEL, hasFormat } from "../../base/formats/dns-name.js";
import { isObject, own } from "../../base/json/values.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { DescribedValue } from "./described-values.js";
import { isEmbeddedResource } from "./keywords.js";

type TypeField = "apiVersion" | "kind";

function faultOf(name: TypeField, value: unknown): string | undefined {
  if (typeof value !== "string") return "must be a string";
  if (value === "") return "must not be empty";
  if (name === "apiVersion")
    return value.split("/", 3).length > 2 ? `unexpected GroupVersion string: ${value}` : undefined;
  if (hasFormat(value.toLowerCase(), DNS_1035_LABEL)) return undefined;
  return "may have mixed case, but should otherwise match: a DNS-1035 label";
}

/** An embedded resource needs a valid `apiVersion` and `kind`, whether or not its schema requires them. */
export function embeddedTypeErrors({ value, schema, path }: DescribedValue): FieldError[] {
  if (!isEmbeddedResource(schema) || !isObject(value)) return [];
  return (["apiVersion", "kind"] as const).flatMap((name) => {
    const given = own(value, name);
    if (given === undefined) return fieldError.required(path.child(name));
    const fault = faultOf(name, given);
    return fault ? fieldError.invalid(path.child(name), given, fault) : [];
  });
}
