import { parsedCel } from "../../base/cel/parse.js";
import { nodesOf } from "../../base/cel/tree.js";

/** Whether a rule is about a change. In text that is not CEL, the word is enough. */
export function readsOldSelf(text: string): boolean {
  const tree = parsedCel(text);
  return tree
    ? [...nodesOf(tree)].some(({ form, name }) => form === "global" && name === "oldSelf")
    : /\boldSelf\b/.test(text);
}
