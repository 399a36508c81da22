import { isContainer, type JsonObject } from "../../base/json/values.js";
import { Path } from "../field/path.js";
import { isEmbeddedResource, itemSchema, memberSchema } from "./keywords.js";
import { asWrittenByGo, OBJECT_META } from "./object-meta.js";

const NO_FIELDS: JsonObject = {};
const TYPE_FIELDS: readonly string[] = ["apiVersion", "kind"];
/** Only nested lists are walked deeper than the schema goes. They are limited, because they could exhaust the stack. */
const MAX_DEPTH_WITHOUT_SCHEMA = 100;

/** Returns a copy without the fields that the schema does not know, and the paths of those fields. */
export function prune(root: JsonObject, rootSchema: JsonObject): { object: JsonObject; unknown: Path[] } {
  const unknown: Path[] = [];

  function pruneValue(value: unknown, schema: JsonObject, path: Path, inKeepingList = false): unknown {
    if (!isContainer(value)) return value;
    const keeps = inKeepingList || schema["x-kubernetes-preserve-unknown-fields"] === true;
    if (!Array.isArray(value)) return pruneObject(value, schema, path, keeps);
    const items = itemSchema(schema);
    if (!items && (keeps || path.segments.length > MAX_DEPTH_WITHOUT_SCHEMA)) return value;
    return value.map((item, index) =>
      isContainer(item) ? pruneValue(item, items ?? NO_FIELDS, path.index(index), keeps) : item,
    );
  }

  function pruneObject(object: JsonObject, schema: JsonObject, path: Path, keeps: boolean): JsonObject {
    const isResource = path === Path.root || isEmbeddedResource(schema);
    const members = Object.entries(object).flatMap(([name, value]): [string, unknown][] => {
      if (isResource && TYPE_FIELDS.includes(name)) return [[name, value]];
      if (isResource && name === "metadata") return [[name, pruneMetadata(value, schema, path)]];
      const below = schemaToPruneBy(schema, name);
      if (below) return [[name, pruneValue(value, below, path.child(name))]];
      if (keeps) return [[name, value]];
      unknown.push(path.child(name));
      return [];
    });
    return Object.fromEntries(members);
  }

  function pruneMetadata(metadata: unknown, resource: JsonObject, path: Path): unknown {
    // A null that the schema describes is left for defaulting.
    if (metadata === null) return memberSchema(resource, "metadata") ? null : {};
    return asWrittenByGo(pruneValue(metadata, OBJECT_META, path.child("metadata")));
  }

  return { object: pruneValue(root, rootSchema, Path.root) as JsonObject, unknown };
}

/** `additionalProperties: true` keeps a map's keys, but no field inside its values. */
function schemaToPruneBy(schema: JsonObject, name: string): JsonObject | undefined {
  return (
    memberSchema(schema, name) ?? (typeof schema.additionalProperties === "boolean" ? NO_FIELDS : undefined)
  );
}
