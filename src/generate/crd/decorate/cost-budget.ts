import { parseCel } from "../../../base/cel/parse.js";
import type { Cel } from "../../../base/cel/tree.js";
import { listAt, textAt, valueAt } from "../../../base/json/values.js";
import { CEL_RULES } from "../../../k8s/structural/keywords.js";
import { childNodes, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { CostEstimate } from "../cost.js";
import { StaysOut } from "./placement.js";

// The API server refuses a whole CRD whose estimated cost passes one of these.
export const MAX_RULE_COST = 10_000_000;
export const MAX_TOTAL_COST = 100_000_000;

// It refuses an object whose real cost passes one of these, although the object may be valid.
const MAX_RUN_COST = 1_000_000;
const MAX_OBJECT_COST = 10_000_000;
/** The real cost is reckoned with every list full, and every string this long. */
const USUAL_TEXT_BYTES = 256;

function whyTooCostly({ unbounded }: CostEstimate): string {
  const container = unbounded.find(({ schema }) => schema.type === "array" || schema.type === "object");
  if (container !== undefined) {
    const keyword = container.schema.type === "array" ? "maxItems" : "maxProperties";
    return `${container.field} has no ${keyword}, so the rule's cost has no bound`;
  }
  const text = unbounded.find(({ schema }) => schema.type === "string");
  return text
    ? `${text.field} has no maxLength, so the rule may cost too much`
    : "the API server would estimate too high a cost for it";
}

/** The CRD installs as it is, so none of its own rules can cost more than the limit. */
function foreignCost(entry: unknown, nodes: readonly SchemaNode[]): number {
  const estimate = new CostEstimate();
  const costs = ["rule", "messageExpression"].map((member) => {
    const text = textAt(entry, [member]);
    if (text === "") return 0;
    try {
      const once = estimate.once(
        parseCel(text),
        nodes.at(-1) as SchemaNode,
        valueAt(entry, ["optionalOldSelf"]) === true,
      );
      return Math.min(MAX_RULE_COST, once * estimate.runs(nodes));
    } catch (error) {
      if (error instanceof SyntaxError) return MAX_RULE_COST;
      throw error;
    }
  });
  return costs.reduce((sum, cost) => sum + cost);
}

/** What is left of one version's cost limits. */
export class CostBudget {
  #estimated = 0;
  #real = 0;

  /** Starts with the entries that the CRD has, but for those that are about to be replaced. */
  constructor(root: SchemaNode, isOurs: (entry: unknown) => boolean) {
    const charge = (nodes: readonly SchemaNode[]): void => {
      const node = nodes.at(-1) as SchemaNode;
      for (const entry of listAt(node.schema, [CEL_RULES]))
        if (!isOurs(entry)) this.#estimated += foreignCost(entry, nodes);
      for (const child of childNodes(node).values()) charge([...nodes, child]);
    };
    charge([root]);
  }

  /** `nodes` lead from the root to the schema that holds the rule. Throws `StaysOut` if it does not fit. */
  spend(rule: Cel, nodes: readonly SchemaNode[], isOldOptional: boolean): void {
    const holder = nodes.at(-1) as SchemaNode;
    const [worst, usual] = [new CostEstimate(), new CostEstimate(USUAL_TEXT_BYTES)];
    const runs = worst.runs(nodes);
    const estimated = runs * worst.once(rule, holder, isOldOptional);
    const real = usual.once(rule, holder, isOldOptional);
    if (estimated > MAX_RULE_COST || real > MAX_RUN_COST) throw new StaysOut(whyTooCostly(worst));
    if (this.#estimated + estimated > MAX_TOTAL_COST || this.#real + runs * real > MAX_OBJECT_COST)
      throw new StaysOut("the CRD's other rules have used up its cost budget");
    this.#estimated += estimated;
    this.#real += runs * real;
  }
}
