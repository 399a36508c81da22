// The keywords that only refuse values.

import { includesEqual, type JsonObject, listAt } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import { formatOf } from "../structural/formats.js";
import { settingOf } from "../structural/keyword-table.js";
import { hasDefault, isConverted, propertySchema } from "../structural/keywords.js";
import { firstCheckedIn } from "../structural/later-formats.js";
import { propertyNames, type SchemaNode } from "../structural/nodes.js";
import { BOUND_OF } from "../structural/strictness.js";
import type { Comparer } from "./comparer.js";
import { dependentsOf } from "./dependents.js";
import type { Difference } from "./difference.js";
import { effectOf } from "./effects.js";
import { hasAtMost, isImplied } from "./implied.js";
import type { Pair } from "./pair.js";
import { changeText, shown } from "./wording.js";

function threatOf({ old, now }: Pair, demands: JsonObject): Pick<Difference, "threats"> {
  return isImplied(old, demands) ? {} : { threats: [{ old, now, demands }] };
}

export const validation: Comparer = (altered) => threatOf(altered, { [altered.key]: altered.to });

/** Go's conversion of such a float to an int64 gives the lowest int64 there. */
const OVERFLOWS = "which overflows in an API server on x86-64, so that every integer is refused";

/** `exclusiveMinimum` is a part of `minimum`. */
export const bound: Comparer = (altered) => {
  const { old, now, key } = altered;
  const [flag] = [...BOUND_OF].find(([, name]) => name === key) as [string, string];
  const [from, to] = [old, now].map(({ schema }) =>
    schema[flag] === true && settingOf(schema, key) !== undefined
      ? `${schema[key]}, exclusive`
      : settingOf(schema, key),
  );
  if (from === to) return [];
  const message = changeText(key, from, to).replaceAll("`", "");
  const overflows = ({ schema }: SchemaNode): boolean =>
    key === "maximum" && Number(schema.maximum) >= 2 ** 63;
  if (overflows(now) && !overflows(old))
    return {
      from,
      to,
      message: `${message}, ${OVERFLOWS}`,
      severity: "breaking",
      stored: effectOf({ old, now, demands: {} }, undefined),
    };
  return { from, to, message, ...threatOf(altered, { [key]: now.schema[key], [flag]: now.schema[flag] }) };
};

export const maxProperties: Comparer = (altered) => {
  const { schema } = altered.now;
  const defaulted = propertyNames(schema).filter((name) => hasDefault(propertySchema(schema, name) ?? {}));
  return hasAtMost(Number(altered.to), altered.old, defaulted) ? {} : validation(altered);
};

export const options: Comparer = (altered) => {
  const [from, to] = [listAt(altered.from, []), listAt(altered.to, [])];
  if (from.length === 0 || to.length === 0) return validation(altered);
  const [lost, gained] = [
    from.filter((one) => !includesEqual(to, one)),
    to.filter((one) => !includesEqual(from, one)),
  ];
  const parts = Object.entries({ lost, gained }).flatMap(([verb, values]) =>
    values.length > 0 ? `${verb} ${shown(values)}` : [],
  );
  if (parts.length === 0) return [];
  const sorted = (values: readonly unknown[]): unknown[] =>
    values.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return {
    from: sorted(lost),
    to: sorted(gained),
    message: `the enum ${listed(parts, "and")}`,
    ...validation(altered),
  };
};

export const junctor: Comparer = (altered) => {
  const { old, now, key, from, to } = altered;
  const counts = [from, to].map((branches) => listAt(branches, []).length) as [number, number];
  const hasGrown = counts[1] > counts[0];
  const sizes = counts[0] === counts[1] ? "" : `, from ${counts[0]} to ${counts[1]} branches`;
  return {
    ...(from !== undefined && to !== undefined && { message: `${key} was rewritten${sizes}` }),
    // A value may match an added branch as well as its own, so that is never taken for safe.
    ...(key === "oneOf" && hasGrown
      ? { threats: [{ old, now, demands: { oneOf: to } }] }
      : validation(altered)),
  };
};

export const format: Comparer = (altered) => {
  const { old, now, key, from, to, minor } = altered;
  const demands = { type: now.schema.type, format: to };
  // To a CEL rule, a date or a duration is not a string.
  const dependents =
    isConverted(old.schema) || isConverted(now.schema) ? dependentsOf(now, altered, "differs") : [];
  const since = firstCheckedIn(now.schema);
  if (formatOf(now.schema))
    return { threats: [...(threatOf(altered, { format: to }).threats ?? []), ...dependents] };
  const fits = now.schema.type !== "string" && isImplied(old, { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 });
  if (since === undefined || fits) return { threats: dependents };
  if (since <= minor) return { threats: [{ old, now, demands }, ...dependents] };
  const message = `${changeText(key, from, to)}, which Kubernetes checks only from 1.${since}`;
  return { message, severity: "review", threats: dependents };
};

export const required: Comparer = ({ old, now, from, to }) =>
  [...new Set([...listAt(from, []), ...listAt(to, [])] as string[])].flatMap(
    (name): Partial<Difference> | [] => {
      const [was, is] = [from, to].map((names) => listAt(names, []).includes(name));
      if (was === is) return [];
      const change = {
        field: now.field.child(name),
        from: was,
        to: is,
        at: [...now.path, "required", Math.max(0, listAt(to, []).indexOf(name))],
      };
      if (was) return { ...change, message: "the field is no longer required" };
      if (hasDefault(propertySchema(now.schema, name) ?? {}))
        return { ...change, message: "the field is now required, and has a default" };
      return {
        ...change,
        message: "the field is now required",
        ...threatOf({ old, now }, { required: [name] }),
      };
    },
  );
