import { Path } from "../../k8s/field/path.js";
import { USER } from "../schema/built-in-shapes.js";
import { MISTYPED } from "../schema/classify.js";
import { compileRead, memberSource, objectTestSource, type Read, typeTestSource } from "../schema/reader.js";
import type { Shape } from "../schema/shape.js";
import { coded } from "./code.js";
import type { Declaration, Expression, Selector, Step } from "./expression.js";
import { OBJECT_SLOT, USER_SLOT } from "./frame.js";

type Position = Pick<
  Selector,
  "type" | "source" | "place" | "loops" | "declaration" | "slot" | "holder" | "base" | "steps"
>;

export function selector({
  type,
  source,
  place,
  loops,
  declaration,
  slot,
  holder,
  base,
  steps,
}: Position): Selector {
  const names = steps.map(({ name }) => name);
  let compiled: Read | undefined;
  // Compiled on first use: most selectors are only steps on the way to another.
  const read: Read = (holding) => {
    compiled ??= compileRead(names, type, slot);
    return compiled(holding);
  };
  const made: Selector & { field: Selector | undefined } = {
    type,
    source,
    place,
    loops,
    declaration,
    slot,
    holder,
    base,
    steps,
    read,
    operands: [],
    readsOld: false,
    readsUser: holder === "user",
    readsOthers: false,
    field: undefined,
    evaluate: coded(({ refer, variable, shared }) => {
      const step = (parent: string, name: string): string =>
        shared(`${objectTestSource(parent)} ? ${memberSource(parent, name)} : undefined`);
      const written = names.reduce(step, shared(`frame.values[${base}]`));
      if (names.length > 0) return shared(`${typeTestSource(written, type)} ? ${written} : undefined`);
      const value = variable();
      const odd = `(${value} = ${refer(read)}(${written})) === ${refer(MISTYPED)} ? undefined : ${value}`;
      return `${typeTestSource(written, type)} ? ${written} : ${odd}`;
    }),
    cel: (scope) => scope.read(made),
  };
  // Not a getter, which would make V8 keep the whole selector as a slow dictionary.
  made.field = made;
  return made;
}

export function isSelector(expression: Expression): expression is Selector {
  return expression.field === expression;
}

/** The object and the requester, for the rules of one validator. */
export function rootSelectors(shape: Shape): { object: Selector; user: Selector } {
  const declaration: Declaration = { slots: USER_SLOT + 1, nesting: 0, loops: new Map(), unused: new Set() };
  const root = {
    place: { path: Path.root, loops: [] },
    loops: [],
    declaration,
    slot: "property",
    steps: [],
  } as const;
  return {
    object: selector({ ...root, type: shape, source: "", holder: "object", base: OBJECT_SLOT }),
    user: selector({ ...root, type: USER, source: "user", holder: "user", base: USER_SLOT }),
  };
}

function member(parent: Selector, step: Step, type: Shape): Selector {
  const { path, loops } = parent.place;
  const { name } = step;
  const isKey = step.type === "key";
  const { declaration, holder, base } = parent;
  return selector({
    loops: parent.loops,
    declaration,
    holder,
    base,
    type,
    source: isKey ? `${parent.source}[${name}]` : `${parent.source}${parent.source && "."}${name}`,
    place: { path: isKey ? path.key(name) : path.child(name), loops },
    slot: step.type,
    steps: [...parent.steps, step],
  });
}

export function propertyOf(parent: Selector, name: string): Selector {
  const { type, holder, place } = parent;
  const shape = type.kind === "object" ? (type.fields.get(name) ?? type.namedOnly?.get(name)) : undefined;
  if (shape === undefined)
    throw new Error(
      `${holder === "user" ? "the requester" : "the schema"} has no field ${place.path.child(name)}`,
    );
  return member(parent, { type: "property", name }, shape);
}

export function entryOf(map: Selector, name: string): Selector {
  if (map.type.kind !== "map") throw new Error(`entry() takes a map, and ${map.source} is not one`);
  return member(map, { type: "key", name }, map.type.item);
}

/** Every node of an expression. */
export function* partsOf(expression: Expression): Generator<Expression> {
  yield expression;
  for (const operand of expression.operands) yield* partsOf(operand);
}

/** The fields of the object that the expressions name. */
export function fieldsIn(expressions: readonly Expression[]): Selector[] {
  const parts = expressions.flatMap((one) => [...partsOf(one)]);
  return parts.filter(isSelector).filter(({ holder }) => holder === "object");
}

/** The last name in a value's path, for messages that stand beside the whole of it. */
export function nameOf({ place }: Expression): string {
  const last = place?.path.segments.findLast((segment) => "name" in segment);
  return last !== undefined && "name" in last ? last.name : "item";
}
