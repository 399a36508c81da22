import { isObject, listAt } from "../../../base/json/values.js";
import type { Path } from "../../../k8s/field/path.js";
import { branchesOf, JUNCTORS, propertySchema, typeOf } from "../../../k8s/structural/keywords.js";
import {
  childNodes,
  itemsNode,
  propertyNames,
  propertyNode,
  type SchemaNode,
} from "../../../k8s/structural/nodes.js";

/** The fields below a node that are gone, or that changed type. */
export function vanishedBelow(existing: SchemaNode, generated: SchemaNode): Path[] {
  const children = childNodes(generated);
  return [...childNodes(existing)].flatMap(([key, child]) => {
    const counterpart = children.get(key);
    const isSame = counterpart !== undefined && typeOf(counterpart.schema) === typeOf(child.schema);
    return isSame ? vanishedBelow(child, counterpart) : child.field;
  });
}

/** The fields that a branch of a `oneOf`, `anyOf`, `allOf` or `not` names, at any depth. */
export function fieldsNamedBy(branch: unknown, node: SchemaNode): Path[] {
  if (Array.isArray(branch)) return branch.flatMap((one) => fieldsNamedBy(one, node));
  if (!isObject(branch)) return [];
  const below = (inner: unknown, child: SchemaNode | undefined): Path[] =>
    child ? fieldsNamedBy(inner, child) : [];
  const properties = propertyNames(branch);
  return [
    ...[...listAt(branch, ["required"]), ...properties].map((name) => node.field.child(String(name))),
    ...properties.flatMap((name) => below(propertySchema(branch, name), propertyNode(node, name))),
    ...below(branch.items, itemsNode(node)),
    ...JUNCTORS.flatMap((junctor) => fieldsNamedBy(branchesOf(branch, junctor), node)),
  ];
}
