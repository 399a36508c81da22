// Walks the schemas of one version in the two CRDs.

import { isSameJson, listAt } from "../../base/json/values.js";
import { hasDefault, isEmbeddedResource, typeOf } from "../structural/keywords.js";
import {
  ANYTHING,
  keepsUnknownFields,
  othersNode,
  propertyNames,
  propertyNode,
  type SchemaNode,
  valuesNode,
} from "../structural/nodes.js";
import type { Minor } from "../versions.js";
import { ruleDifferences } from "./cel-rules.js";
import { dependentsOf } from "./dependents.js";
import type { Difference } from "./difference.js";
import { keywordDifferences } from "./keywords.js";
import { impliedSchema, itemOf, memberOf, type Pair } from "./pair.js";
import { typeDemands } from "./structure-keywords.js";
import { shown } from "./wording.js";

/** The types that take every value of another. */
const WIDER: ReadonlyMap<string, readonly string[]> = new Map([
  ["integer", ["number", "int-or-string"]],
  ["string", ["int-or-string"]],
]);

/** The root is an object, whether or not its schema says so. */
const typeIn = ({ parent, schema }: SchemaNode): string => (parent ? typeOf(schema) : "object");

const includes = (wide: string, narrow: string): boolean =>
  wide === "any" || WIDER.get(narrow)?.includes(wide) === true;

function typeDifference(pair: Pair, from: string, to: string): Difference {
  const { old, now } = pair;
  const change = { what: "type", from, to, field: now.field, at: [...now.path, "type"] };
  const message =
    old.schema === ANYTHING
      ? `the field was kept as an unknown one, and now has the type ${to}`
      : `the type went from ${from} to ${to}`;
  if (includes(to, from))
    return { ...change, message, severity: "safe", threats: dependentsOf(now, pair, "differs") };
  const threats = [{ old, now, demands: { ...typeDemands(now.schema), nullable: true } }];
  // The old schema may have allowed only values of the narrower type.
  return { ...change, message, severity: includes(from, to) ? "review" : "breaking", threats };
}

function addedField(now: SchemaNode, parent: Pair, name: string): Difference {
  const isRequired = listAt(parent.now.schema, ["required"]).includes(name);
  const change = {
    what: "field",
    to: typeOf(now.schema),
    field: now.field,
    at: now.path,
    severity: "safe",
  } as const;
  const message = `the ${isRequired ? "" : "optional "}field was added`;
  if (!hasDefault(now.schema)) return { ...change, message };
  const stored = { name: "defaulted", text: "gets the default" } as const;
  return {
    ...change,
    message: `${message}, with the default ${shown(now.schema.default)}`,
    stored,
    threats: dependentsOf(now, parent, "appears"),
  };
}

function removedField(old: SchemaNode, { now }: Pair): Difference {
  const stored = { name: "pruned", text: "has the value pruned" } as const;
  const change = {
    what: "field",
    from: typeOf(old.schema),
    field: old.field,
    at: [...now.path, "properties"],
  };
  return { ...change, message: "the field was removed", severity: "breaking", stored };
}

/** The members that `properties` does not name: the entries of a map, or the unknown fields that are kept. */
function otherMembers(pair: Pair, minor: Minor): Difference[] {
  const [old, now] = [othersNode(pair.old), othersNode(pair.now)];
  if (old && now) return schemaDifferences({ old, now, parent: pair }, minor);
  if (!old && !now) return [];
  const what = valuesNode(old ? pair.old : pair.now)
    ? "additionalProperties"
    : "x-kubernetes-preserve-unknown-fields";
  const change = { what, from: !now, to: !old, field: pair.now.field, at: [...pair.now.path, what] };
  if (now)
    return [{ ...change, message: "fields that the schema does not name are now kept", severity: "safe" }];
  const stored = { name: "pruned", text: "has such fields pruned" } as const;
  return [
    {
      ...change,
      message: "fields that the schema does not name are no longer kept",
      severity: "breaking",
      stored,
    },
  ];
}

function memberDifferences(pair: Pair, minor: Minor): Difference[] {
  // The keyword's own line covers the type and the metadata of a resource that is embedded in only one CRD.
  const isCovered = (name: string): boolean =>
    isEmbeddedResource(pair.old.schema) !== isEmbeddedResource(pair.now.schema) &&
    !propertyNode(pair.now, name) &&
    impliedSchema(pair.now, name) !== undefined;
  const names = new Set([pair.now, pair.old].flatMap(({ schema }) => propertyNames(schema)));
  return [...names]
    .filter((name) => !isCovered(name))
    .flatMap((name) => {
      const [old, now] = [memberOf(pair.old, name), memberOf(pair.now, name)];
      if (old && now) return schemaDifferences({ old, now, parent: pair }, minor);
      return now ? addedField(now, pair, name) : removedField(old as SchemaNode, pair);
    });
}

function innerDifferences(pair: Pair, minor: Minor): Difference[] {
  const type = typeIn(pair.old);
  if (type === "object" || type === "any")
    return [...memberDifferences(pair, minor), ...otherMembers(pair, minor)];
  const [old, now] = [itemOf(pair.old), itemOf(pair.now)];
  return type === "array" && old && now ? schemaDifferences({ old, now, parent: pair }, minor) : [];
}

export function schemaDifferences(pair: Pair, minor: Minor): Difference[] {
  const { old, now } = pair;
  if (keepsUnknownFields(old) === keepsUnknownFields(now) && isSameJson(old.schema, now.schema)) return [];
  const [from, to] = [typeIn(old), typeIn(now)];
  const ofType = from === to ? [] : [typeDifference(pair, from, to)];
  // Where the two types have nothing in common, or the old schema said nothing, the other keywords say nothing more.
  const isComparable = from === to || includes(to, from) || (from !== "any" && includes(from, to));
  if (!isComparable) return ofType;
  return [
    ...ofType,
    ...keywordDifferences(pair, minor),
    ...ruleDifferences(pair),
    ...innerDifferences(pair, minor),
  ];
}
