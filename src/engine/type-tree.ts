import type { Segment } from "../k8s/field/path.js";
import type { Check } from "../rules/checks/rule.js";
import type { Expression, Loop, Selector } from "../rules/expression/expression.js";
import { eachLoop } from "../rules/expression/loop.js";
import { entryOf, isSelector, partsOf, propertyOf } from "../rules/expression/selector.js";
import { keysOf } from "../rules/ratchet/behind.js";
import { generate, memberSource, typeTestSource } from "../rules/schema/reader.js";

/** The part of a schema that rules read. The rest counts as unknown, whatever its type. */
export interface TypeNode {
  readonly field: Selector;
  readonly named: Map<string, TypeNode>;
  /** For every item of a list, or every value of a map that is read whole. */
  every?: { readonly loop: Loop; readonly node: TypeNode };
}

function namedChild({ field, named }: TypeNode, name: string): TypeNode {
  const step = field.type.kind === "map" ? entryOf : propertyOf;
  if (!named.has(name)) named.set(name, { field: step(field, name), named: new Map() });
  return named.get(name) as TypeNode;
}

function everyChild(node: TypeNode): TypeNode {
  const loop = eachLoop(node.field);
  node.every ??= { loop, node: { field: loop.item, named: new Map() } };
  return node.every.node;
}

function descend(node: TypeNode, segment: Segment): TypeNode {
  return "name" in segment ? namedChild(node, segment.name) : everyChild(node);
}

function includeAll(node: TypeNode): void {
  const { type } = node.field;
  if (type.kind === "object") for (const name of type.fields.keys()) includeAll(namedChild(node, name));
  else if (type.kind !== "scalar") includeAll(everyChild(node));
}

export function typeTree(
  root: Selector,
  checks: readonly Check[],
  moreFields: readonly Selector[],
): TypeNode {
  const tree: TypeNode = { field: root, named: new Map() };
  const nodeOf = (field: Expression | undefined): TypeNode | undefined =>
    field && isSelector(field) && field.holder === "object"
      ? field.place.path.segments.reduce(descend, tree)
      : undefined;
  for (const { expressions, loops, pairedLoops } of checks) {
    // An item with a mistyped key would pair with none, and so pass as a new one.
    const keys = loops.slice(0, pairedLoops).flatMap(keysOf);
    const all = [...expressions, ...loops.flatMap(({ collection, item }) => [collection, item]), ...keys];
    const parts = all.flatMap((one) => [...partsOf(one)]);
    for (const part of parts) nodeOf(part.binds?.item ?? part);
    for (const used of [...all, ...parts.flatMap((part) => (part.isPresenceTest ? [] : part.operands))]) {
      const whole = nodeOf(used.fieldIfSet);
      if (whole !== undefined) includeAll(whole);
    }
  }
  for (const field of moreFields) nodeOf(field);
  return tree;
}

/** Statements that return false unless the variable `value<depth>` has the right type throughout. */
function testSource({ field, named, every }: TypeNode, depth: number): string {
  const [value, member] = [`value${depth}`, `value${depth + 1}`];
  const members = every
    ? [
        `for (const ${member} of ${every.loop.key ? `Object.values(${value})` : value}) { ${testSource(every.node, depth + 1)} }`,
      ]
    : [...named].map(
        ([name, node]) => `{ const ${member} = ${memberSource(value, name)};
          if (${member} !== undefined && ${member} !== null) { ${testSource(node, depth + 1)} } }`,
      );
  return [`if (!${typeTestSource(value, field.type)}) return false;`, ...members].join("\n");
}

/** A quick test that says yes to nearly every real object, and never to one with a wrong type. */
export function wellTypedTest(tree: TypeNode): (object: unknown) => boolean {
  let test: ((object: unknown) => boolean) | undefined;
  return (object) => {
    test ??= generate<(object: unknown) => boolean>(
      {},
      `(value0) => { ${testSource(tree, 0)} return true; }`,
    );
    return test(object);
  };
}
