import { DNS_SUBDOMAIN } from "../../base/formats/dns-name.js";
import { listAt } from "../../base/json/values.js";
import type { Definition, Version } from "../crd/definition.js";
import { apiVersionOf } from "../identity.js";
import { propertiesOf, propertySchema } from "../structural/keywords.js";
import { nameOf, propertyNode, type SchemaNode } from "../structural/nodes.js";

/** The root's schema, with what the API server demands of every object. */
export function withHeader({ group, kind }: Definition, { name: version, root }: Version): SchemaNode {
  const own = propertySchema(propertySchema(root.schema, "metadata") ?? {}, "name");
  const name = {
    type: "string",
    ...own,
    allOf: [
      { pattern: DNS_SUBDOMAIN.pattern.source, maxLength: DNS_SUBDOMAIN.maxLength },
      ...listAt(own, ["allOf"]),
    ],
  };
  const header = {
    apiVersion: { type: "string", enum: [apiVersionOf({ group, version })] },
    kind: { type: "string", enum: [kind] },
    metadata: { type: "object", required: ["name"], properties: { name } },
  };
  const required = [...Object.keys(header), ...listAt(root.schema, ["required"])];
  return {
    ...root,
    schema: {
      ...root.schema,
      type: "object",
      required,
      properties: { ...propertiesOf(root.schema), ...header },
    },
  };
}

/** The schemas below `root`, which is from `withHeader`, down to `node`. */
export function routeTo(node: SchemaNode, root: SchemaNode): SchemaNode[] {
  const { parent } = node;
  if (parent === undefined) return [];
  const route = routeTo(parent, root);
  const name = nameOf(node);
  return [...route, (name === undefined ? undefined : propertyNode(route.at(-1) ?? root, name)) ?? node];
}
