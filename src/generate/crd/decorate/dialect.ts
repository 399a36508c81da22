import { and, choose, equal, NULL, not, TRUE } from "../../../base/cel/logic.js";
import { celString, escapeProperty } from "../../../base/cel/syntax.js";
import {
  binary,
  type Cel,
  call,
  index,
  literal,
  local,
  loop as loopNode,
  method,
  node,
  select,
} from "../../../base/cel/tree.js";
import { isConverted } from "../../../k8s/structural/keywords.js";
import { allNodes, propertyNode, type SchemaNode, valuesNode } from "../../../k8s/structural/nodes.js";
import type { Dialect } from "../../../rules/cel/context.js";
import { alwaysPresent, celZero, type Term } from "../../../rules/cel/terms.js";
import { isLoop, isOverMap, itemOf, positionOf } from "../../../rules/tree/inspect.js";
import type { FieldNode, Step } from "../../../rules/tree/nodes.js";
import { nodeOf, nodesDownTo } from "./field-nodes.js";
import { StaysOut } from "./placement.js";

function propertyInRule(name: string): string {
  const escaped = escapeProperty(name);
  if (escaped === undefined) throw new StaysOut(`CRD rules cannot name the field ${celString(name)}`);
  return escaped;
}

const isNull = (value: Cel): Cel => equal(call("dyn", value), NULL);

/** In a CRD rule, an object that holds a `null` does not equal itself, and unknown fields are not compared reliably. */
function refuseIncomparable(top: SchemaNode, isRaw: boolean): void {
  for (const { schema, field } of allNodes(top)) {
    const isInside =
      schema !== top.schema || (schema.type === "object" && field.segments.at(-1)?.type === "each");
    if (schema["x-kubernetes-preserve-unknown-fields"] === true)
      throw new StaysOut(`CRD rules cannot compare ${field}, which may hold unknown fields`);
    if (schema.nullable === true && isInside)
      throw new StaysOut(`CRD rules cannot compare ${top.field}, since ${field} may be null`);
    if (isRaw && isConverted(schema)) throw new StaysOut(`CRD rules do not see ${field} as a string`);
  }
}

/** The value one step below `parent`, with the test that it is present. */
function stepInto(parent: Cel, { type, name }: Step, isNullable: boolean, isRaw: boolean): Term {
  const isSelected = type === "property" && !(isRaw && propertyInRule(name) !== name);
  const container = type === "key" ? parent : call("dyn", parent);
  const value = isSelected ? select(parent, propertyInRule(name)) : index(container, literal(name));
  const isThere = isSelected
    ? call("has", value)
    : type === "key" && !isRaw
      ? binary(literal(name), "in", container)
      : method(node("index", "[?", [container, literal(name)]), "hasValue");
  // `has()` is false for a property that is `null`, unless the object is raw.
  return { isPresent: and(isThere, isNullable && (isRaw || !isSelected) ? not(isNull(value)) : TRUE), value };
}

/**
 * Every read is guarded by `has()` and written out in full: after `orValue`, the API server's cost estimate
 * no longer knows a field's bounds. `skipped` is how many of a field's steps lie above the schema that holds the rule.
 * `isRaw` is for an optional `oldSelf`, which holds the stored JSON: its names are not escaped, and its nulls show.
 */
export function crdDialect(root: SchemaNode, skipped: number, isRaw = false): Dialect {
  const isNullable = (field: FieldNode): boolean => nodeOf(root, field).schema.nullable === true;

  function read(base: Cel, field: FieldNode): Term {
    const { steps, type } = field;
    // The API server validates an object in the version in which it was written.
    if (field.root.owner === "request") return alwaysPresent(select(base, "apiVersion"));
    const own = nodeOf(root, field);
    const [start, ...below] = nodesDownTo(root, field).slice(-steps.length - 1);
    const isOfItem = isLoop(field.root);
    const guards = [steps.length > 0 && isOfItem && start?.schema.nullable ? not(isNull(base)) : TRUE];
    let value =
      positionOf(field) === "item" && isNullable(field) && type.kind !== "object"
        ? choose(isNull(base), celZero(type), base)
        : base;
    for (const [at, step] of steps.entries()) {
      if (!isOfItem && at < skipped) continue;
      const next = stepInto(value, step, below[at]?.schema.nullable === true, isRaw);
      guards.push(next.isPresent);
      value = next.value;
    }
    function equals(other: Cel): Cel {
      refuseIncomparable(own, isRaw);
      return equal(other, value);
    }
    return { isPresent: and(...guards), value, equals };
  }

  function otherProperties(field: FieldNode, names: readonly string[]): ((base: Cel) => Term)[] {
    const holder = nodeOf(root, field);
    if (holder.schema["x-kubernetes-preserve-unknown-fields"] === true || valuesNode(holder))
      throw new StaysOut(`CRD rules cannot compare ${holder.field}, which may hold unknown fields`);
    const others = Object.keys(holder.schema.properties ?? {}).filter((name) => !names.includes(name));
    return others.map((name) => (base) => {
      const own = propertyNode(holder, name) as SchemaNode;
      refuseIncomparable(own, isRaw);
      const parent = read(base, field);
      const isNullItem = field.steps.length === 0 && holder.schema.nullable === true;
      const { isPresent, value } = stepInto(
        parent.value,
        { type: "property", name },
        own.schema.nullable === true,
        isRaw,
      );
      return { isPresent: and(parent.isPresent, isNullItem ? not(isNull(base)) : TRUE, isPresent), value };
    });
  }

  return {
    read,
    otherProperties,
    share: (_, expression) => expression,
    meetsNull: (item) => positionOf(item) === "item" && isNullable(item),
    items({ isPresent, value }, loop) {
      const [name, one] = [local("key"), local("one")];
      const hasNulls = loop.owner === "object" && isNullable(itemOf(loop)) && isOverMap(loop);
      return {
        guard: isPresent,
        range: hasNulls ? loopNode(value, "transformMap", [name, one], not(isNull(one)), one) : value,
      };
    },
  };
}
