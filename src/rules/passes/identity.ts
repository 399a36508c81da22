import { memoized } from "../../base/memoized.js";
import { namesOf } from "../tree/fields.js";
import { isLoop } from "../tree/inspect.js";
import type { Index } from "../tree/lookup.js";
import { childrenOf, type Expression, type Root } from "../tree/nodes.js";

function rootId(root: Root): string {
  if (!isLoop(root)) return root.owner;
  // A callback's item goes by its name, so that the same callback written twice has one identity.
  return root.isEach ? `each(${idOf(root.over)})` : root.name;
}

export function indexId(index: Index): string {
  return index.map(({ applies, values }) => `(${[applies, ...values].map(idOf)})`).join();
}

function headOf(node: Expression): string {
  switch (node.kind) {
    case "constant":
      return JSON.stringify(node.value);
    case "field":
      return rootId(node.root) + JSON.stringify(namesOf(node));
    case "key":
      return `key of ${rootId(node.loop)}`;
    case "call":
      return node.operator.name;
    case "loop":
      return `${node.operator.name} ${node.loop.name}`;
    case "old":
      return "old";
    case "lookup": {
      const { kind, reach, index = [] } = node.lookup;
      return `lookup${JSON.stringify([kind?.group, kind?.kind, kind?.versions, reach])}(${indexId(index)})`;
    }
  }
}

/**
 * Equal for two expressions of a validator exactly when their trees are equal. Their words will not do, since
 * `spec["a.b"]` and `spec.a.b` print alike. Here every name and constant is quoted, and nothing is shortened.
 */
export const idOf: (node: Expression) => string = memoized(
  (node) => `${headOf(node)}(${childrenOf(node).map(idOf)})`,
);
