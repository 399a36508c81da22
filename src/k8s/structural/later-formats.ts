// The formats that only later releases check. Earlier ones let any value through.

import { isDnsLabel, isDnsSubdomain } from "../../base/formats/dns-name.js";
import type { JsonObject } from "../../base/json/values.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { Minor } from "../versions.js";
import { childrenOf, type DescribedValue } from "./described-values.js";

interface LaterFormat {
  readonly since: Minor;
  readonly type: string;
  holds(value: never): boolean;
}

const MAX_FLOAT = 3.4028234663852886e38;

const FORMATS: ReadonlyMap<unknown, LaterFormat> = new Map<unknown, LaterFormat>([
  // 1.34 has these two, but an API server takes its formats from the release before its own.
  ["k8s-short-name", { since: 35, type: "string", holds: isDnsLabel }],
  ["k8s-long-name", { since: 35, type: "string", holds: isDnsSubdomain }],
  ["int32", { since: 36, type: "integer", holds: (value: number) => value >= -(2 ** 31) && value < 2 ** 31 }],
  ["float", { since: 36, type: "number", holds: (value: number) => Math.abs(value) <= MAX_FLOAT }],
]);

const FIRST: Minor = Math.min(...Array.from(FORMATS.values(), ({ since }) => since));

/** The release from which a schema's format is checked, if it is one of these. */
export function firstCheckedIn({ format, type }: JsonObject): Minor | undefined {
  const later = FORMATS.get(format);
  return later && later.type === type ? later.since : undefined;
}

export function breaksLaterFormat(schema: JsonObject, value: unknown, minor: Minor): boolean {
  const isChecked =
    (firstCheckedIn(schema) ?? Number.POSITIVE_INFINITY) <= minor &&
    typeof value === (schema.type === "string" ? "string" : "number");
  return isChecked && !FORMATS.get(schema.format)?.holds(value as never);
}

/** The errors of the values directly inside a container. */
export function laterFormatErrors(container: DescribedValue, minor: Minor): FieldError[] {
  return (minor < FIRST ? [] : [...childrenOf(container)])
    .filter(({ value, schema }) => breaksLaterFormat(schema, value, minor))
    .map(({ value, schema, path }) =>
      fieldError.invalid(path, value, `${path} in body must be of type ${schema.format}`),
    );
}
