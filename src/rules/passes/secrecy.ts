import { isSecretPath } from "../../k8s/field/secret-path.js";
import { BOOLEAN } from "../schema/shape.js";
import { childrenOf, type Expression } from "../tree/nodes.js";
import { placeOf } from "./place.js";

const MEASURES: readonly string[] = ["size", "byteSize", "count"];

/** Whether a value may hold some of a Secret's data. A key, a size and the result of a test do not. */
export function revealsSecret(node: Expression): boolean {
  if (node.kind === "field") {
    const { owner, declaration } = node.root;
    if (owner === "computed") return "over" in node.root && revealsSecret(node.root.over);
    return declaration.judgesSecrets === true && owner === "object" && isSecretPath(placeOf(node).path);
  }
  if (node.type === BOOLEAN || ("operator" in node && MEASURES.includes(node.operator.name))) return false;
  if (node.kind === "loop" && node.operator.name === "map") return revealsSecret(node.body);
  return childrenOf(node).some(revealsSecret);
}
