import type { Segment } from "../../k8s/field/path.js";
import type { Check } from "../../rules/checks/check.js";
import { type FieldRead, factsOfAll } from "../../rules/passes/analyse.js";
import { placeOf } from "../../rules/passes/place.js";
import { keyFieldsOf } from "../../rules/ratchet/behind.js";
import { generate, memberCode, typeTestCode } from "../../rules/schema/reader.js";
import { entryOf, propertyOf } from "../../rules/tree/fields.js";
import { isOverMap, itemOf } from "../../rules/tree/inspect.js";
import { eachLoop } from "../../rules/tree/loops.js";
import type { FieldNode, Loop } from "../../rules/tree/nodes.js";

/** The part of a schema that rules read. Any other field may have any type. */
export interface TypeTree {
  readonly field: FieldNode;
  readonly named: Map<string, TypeTree>;
  /** For every item of a list, or every value of a map that is read whole. */
  every?: { readonly loop: Loop; readonly tree: TypeTree };
}

function namedChild({ field, named }: TypeTree, name: string): TypeTree {
  const step = field.type.kind === "map" ? entryOf : propertyOf;
  if (!named.has(name)) named.set(name, { field: step(field, name), named: new Map() });
  return named.get(name) as TypeTree;
}

function everyChild(parent: TypeTree): TypeTree {
  const loop = eachLoop(parent.field);
  parent.every ??= { loop, tree: { field: itemOf(loop), named: new Map() } };
  return parent.every.tree;
}

function descend(parent: TypeTree, segment: Segment): TypeTree {
  return "name" in segment ? namedChild(parent, segment.name) : everyChild(parent);
}

function includeAll(tree: TypeTree): void {
  const { type } = tree.field;
  if (type.kind === "object") for (const name of type.fields.keys()) includeAll(namedChild(tree, name));
  else if (type.kind !== "scalar") includeAll(everyChild(tree));
}

function readsOf({ expressions, loops, pairedLoops }: Check): FieldRead[] {
  // An item with a mistyped key would have no partner, and so pass as a new one.
  const keys = loops.slice(0, pairedLoops).flatMap(keyFieldsOf);
  const { reads } = factsOfAll([
    ...expressions,
    ...loops.flatMap((loop) => [loop.over, itemOf(loop)]),
    ...keys,
  ]);
  return reads.filter(({ field }) => field.root.owner === "object");
}

export function typeTree(
  object: FieldNode,
  checks: readonly Check[],
  moreFields: readonly FieldNode[],
): TypeTree {
  const tree: TypeTree = { field: object, named: new Map() };
  const include = (field: FieldNode): TypeTree => placeOf(field).path.segments.reduce(descend, tree);
  for (const reads of checks.map(readsOf)) {
    for (const { field } of reads) include(field);
    for (const { field, extent } of reads) if (extent === "whole") includeAll(include(field));
  }
  for (const field of moreFields) include(field);
  return tree;
}

/** Statements that return false unless the variable `value<depth>` has the right type throughout. */
function testCode({ field, named, every }: TypeTree, depth: number): string {
  const [value, member] = [`value${depth}`, `value${depth + 1}`];
  const members = every
    ? [
        `for (const ${member} of ${isOverMap(every.loop) ? `Object.values(${value})` : value}) { ${testCode(every.tree, depth + 1)} }`,
      ]
    : [...named].map(
        ([name, tree]) => `{ const ${member} = ${memberCode(value, name)};
          if (${member} !== undefined && ${member} !== null) { ${testCode(tree, depth + 1)} } }`,
      );
  return [`if (!${typeTestCode(value, field.type)}) return false;`, ...members].join("\n");
}

/** A generated test that says yes to nearly every real object, and never to one with a wrong type. */
export function wellTypedTest(tree: TypeTree): (object: unknown) => boolean {
  let test: ((object: unknown) => boolean) | undefined;
  return (object) => {
    test ??= generate<(object: unknown) => boolean>({}, `(value0) => { ${testCode(tree, 0)} return true; }`);
    return test(object);
  };
}
