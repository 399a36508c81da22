import type { Selector } from "../validator/selector.js";
import { allNodes, type SchemaNode } from "./definitions.js";
import { nodeOf, StaysOut } from "./dialect.js";

// The API server refuses a whole CRD over one rule whose estimated cost passes this.
const MAX_RULE_COST = 10_000_000;
const MAX_REQUEST_BYTES = 3 * 1024 * 1024;

const LOOP = /\.(all|exists|exists_one|existsOne|map|filter|transform\w+)\(/g;
const CALL = /\b(?!has\(|size\(|dyn\()\w+\(/g;
const PATTERN = /matches\(r?("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')/g;

function boundOf({ schema, field }: SchemaNode): number {
  const keyword = schema.type === "array" ? "maxItems" : "maxProperties";
  if (schema[keyword] === undefined)
    throw new StaysOut(`${field} has no ${keyword}, so the rule's cost has no bound`);
  return Number(schema[keyword]);
}

/** Estimates from above what the API server will estimate, and throws `StaysOut` if that may be too much. */
export function assertAffordable(
  expression: string,
  root: SchemaNode,
  lists: readonly Selector[],
  reads: readonly Selector[],
): void {
  const runs = lists.reduce((product, list) => product * boundOf(nodeOf(root, list)), 1);
  const nodes = reads.flatMap((read) => [...allNodes(nodeOf(root, read))]);
  const loops = expression.match(LOOP)?.length ?? 0;
  const containers = nodes.filter(({ schema }) => schema.type === "array" || schema.additionalProperties);
  const rounds = loops === 0 ? 1 : Math.max(1, ...containers.map(boundOf)) ** loops;

  const strings = nodes.filter(({ schema }) => schema.type === "string");
  const lengthOf = ({ schema }: SchemaNode): number =>
    schema.maxLength === undefined ? MAX_REQUEST_BYTES : 4 * Number(schema.maxLength);
  const longest = Math.max(0, ...strings.map(lengthOf));
  const patterns = Array.from(expression.matchAll(PATTERN), ([, pattern = ""]) => pattern.length / 4);
  const comparisons = expression.match(/ (==|!=|in) (?![\d"[])/g)?.length ?? 0;
  const scans =
    (expression.match(CALL)?.length ?? 0) + comparisons + patterns.reduce((sum, one) => sum + one, 0);

  if (runs * rounds * (expression.length + (scans * longest) / 10) <= MAX_RULE_COST) return;
  const unbounded = strings.find(({ schema }) => schema.maxLength === undefined);
  throw new StaysOut(
    unbounded
      ? `${unbounded.field} has no maxLength, so the rule may cost too much`
      : "the CRD's bounds are too wide for the rule's cost",
  );
}
