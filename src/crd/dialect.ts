import { and, choose, equal, NULL, not, TRUE } from "../cel/logic.js";
import { celString, isReserved } from "../cel/syntax.js";
import { binary, type Cel, call, index, literal, local, loop as loopNode, select } from "../cel/tree.js";
import { alwaysPresent } from "../expression/build.js";
import type { Dialect } from "../expression/cel-scope.js";
import type { Selector, Term } from "../expression/expression.js";
import { OBJECT_SLOT } from "../expression/frame.js";
import { celZero } from "../expression/terms.js";
import type { SchemaNode } from "./definitions.js";
import { nodeOf, nodesDownTo } from "./field-nodes.js";
import { StaysOut } from "./placement.js";

const ESCAPES: Readonly<Record<string, string>> = {
  __: "underscores",
  ".": "dot",
  "-": "dash",
  "/": "slash",
};

function escapeProperty(name: string): string {
  if (!/^[A-Za-z_.\-/][\w.\-/]*$/.test(name))
    throw new StaysOut(`CRD rules cannot name the field ${celString(name)}`);
  return isReserved(name) ? `__${name}__` : name.replace(/__|[.\-/]/g, (match) => `__${ESCAPES[match]}__`);
}

export function unescapeProperty(name: string): string {
  return name.replace(
    /__(\w+?)__/g,
    (_, word: string) => Object.keys(ESCAPES).find((key) => ESCAPES[key] === word) ?? word,
  );
}

const isNull = (value: Cel): Cel => equal(call("dyn", value), NULL);

/**
 * Every read is guarded by `has()` and written out in full: after `orValue`, the API server's cost estimate
 * no longer knows a field's bounds. `skipped` is how many of a field's steps lie above the schema that holds the rule.
 */
export function crdDialect(root: SchemaNode, skipped: number): Dialect {
  const isNullable = (field: Selector): boolean => nodeOf(root, field).schema.nullable === true;

  function read(base: Cel, field: Selector): Term {
    const { steps, slot, type } = field;
    if (slot === "item" && isNullable(field) && type.kind !== "object")
      return alwaysPresent(choose(isNull(base), celZero(type), base));
    nodeOf(root, field);
    const [start, ...below] = nodesDownTo(root, field).slice(-steps.length - 1);
    // `has()` is false for a property that is `null`, but an item or a map's value needs its own test.
    const guards = [
      steps.length > 0 && field.base !== OBJECT_SLOT && start?.schema.nullable ? not(isNull(base)) : TRUE,
    ];
    let value = base;
    for (const [at, { type: step, name }] of steps.entries()) {
      if (field.base === OBJECT_SLOT && at < skipped) continue;
      const parent = value;
      value = step === "key" ? index(parent, literal(name)) : select(parent, escapeProperty(name));
      if (step === "property") guards.push(call("has", value));
      else
        guards.push(
          binary(literal(name), "in", parent),
          below[at]?.schema.nullable ? not(isNull(value)) : TRUE,
        );
    }
    return { isPresent: and(...guards), value };
  }

  return {
    read,
    share: (_, expression) => expression,
    meetsNull: (item) => item.slot === "item" && isNullable(item),
    items({ isPresent, value }, { item, key }) {
      const [name, one] = [local("key"), local("one")];
      const hasNulls = item.holder === "object" && isNullable(item) && key !== undefined;
      return {
        guard: isPresent,
        range: hasNulls ? loopNode(value, "transformMap", [name, one], not(isNull(one)), one) : value,
      };
    },
  };
}
