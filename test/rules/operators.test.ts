import { describe, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { compilePolicies } from "../../src/generate/policy/policy.js";
import { OPERATORS } from "../../src/rules/operators/table.js";
import { childrenOf } from "../../src/rules/tree/nodes.js";
import { OPERATOR_RULES } from "../support/operator-rules.js";
import { widgetValidator } from "../support/widget.js";

const validators = Object.entries(OPERATOR_RULES).map(([kind, rules]) => widgetValidator(kind, rules));
const nodesIn = (node) => [node, ...[...childrenOf(node), node.root?.over ?? []].flat().flatMap(nodesIn)];
const nodes = validators
  .flatMap(({ rules }) => [...rules.values()])
  .flatMap(({ checks }) => checks)
  .flatMap(({ expressions }) => expressions.flatMap(nodesIn));

test("every operator has a rule that the cluster tests compare with a real API server", () => {
  const used = new Set(nodes.map(({ operator }) => operator));
  const unused = OPERATORS.filter((row) => row.kind !== undefined && !used.has(row));
  expect(unused.map((row) => `${row.name}, row ${OPERATORS.indexOf(row)}`)).toEqual([]);
});

test("apart from its operator's row, a node holds no function", () => {
  const seen = new Set();
  function functionsIn(value) {
    if (typeof value === "function") return [value];
    if (typeof value !== "object" || value === null || seen.has(value)) return [];
    seen.add(value);
    const members =
      value instanceof Map || value instanceof Set ? [...value.entries()] : Object.entries(value);
    return members.flatMap(([name, member]) => (name === "operator" ? [] : functionsIn(member)));
  }
  expect(nodes.flatMap(functionsIn)).toEqual([]);
  expect(seen.size).toBeGreaterThan(nodes.length);
});

// The cluster tests show that this CEL agrees with the webhook. After a change, run them, and then update the file with `vitest -u`.
describe.each(validators)("$kind", (validator) => {
  test("has the CEL that is on file", async () => {
    const options = { exemptions: { users: [], groups: [], namespaces: [] }, denyCode: 422 };
    const { manifests } = compilePolicies(new Registry([validator]), options);
    const text = manifests
      .flatMap(({ spec }) => spec.variables ?? [])
      .map(({ name, expression }) => `${name} = ${expression}\n`)
      .join("");
    await expect(text).toMatchFileSnapshot(`cel/${validator.kind}.cel`);
  });
});
