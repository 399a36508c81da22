// The operators that read other objects. Only the labels of the Namespace have a CEL form.
import { equal, NULL, not } from "../../base/cel/logic.js";
import { call, global, method, select } from "../../base/cel/tree.js";
import { valueAt } from "../../base/json/values.js";
import { Path } from "../../k8s/field/path.js";
import { expression } from "../expression/build.js";
import type { Declaration, Expression, Loop, Selector } from "../expression/expression.js";
import { Frame } from "../expression/frame.js";
import { innerLoop, loopsAround, visitItems } from "../expression/loop.js";
import type { FieldRead, Index, Lookup, OtherObject, Question } from "../expression/others.js";
import { isSelector, partsOf } from "../expression/selector.js";
import { celZero } from "../expression/terms.js";
import { BOOLEAN, INTEGER, type MapShape, type Shape, TEXT } from "../schema/shape.js";
import type { Body } from "./collections.js";

export function noCelForm(): never {
  throw new Error("a policy cannot read other objects");
}

export function lookupsIn(expressions: readonly Expression[]): Lookup[] {
  const reading = expressions.filter(({ readsOthers }) => readsOthers);
  return [...new Set(reading.flatMap((one) => [...partsOf(one)].flatMap(({ lookup }) => lookup ?? [])))];
}

export function haveCelForms(lookups: readonly Lookup[]): boolean {
  return lookups.every(({ isOwnNamespace }) => isOwnNamespace);
}

function fieldsRead(expressions: readonly Expression[], counts: (field: Selector) => boolean): FieldRead[] {
  return expressions
    .flatMap((one) => [...partsOf(one)])
    .flatMap((part) => {
      const field = part.fieldIfSet ?? part.binds?.item ?? part;
      const isWhole = part.fieldIfSet !== undefined;
      return isSelector(field) && counts(field) ? { path: field.place.path, isWhole } : [];
    });
}

/** The key that some values make together. There is none if all of them are absent. */
export function keyAt(values: readonly Expression[], frame: Frame): string | undefined {
  const found = values.map((value) => value.evaluate(frame));
  return found.length > 0 && found.every((one) => one === undefined) ? undefined : JSON.stringify(found);
}

/** One way to make keys of an object: from `values`, at each item where `applies` is true. */
export interface KeyDefinition {
  readonly values: readonly Expression[];
  readonly applies: Expression;
}

/** Calls `visit` with each key of the frame's object, while the item that gave it is the current one. */
export function keyVisitor({
  values,
  applies,
}: KeyDefinition): (frame: Frame, visit: (key: string) => void) => void {
  const loops = loopsAround([applies, ...values]);
  return (frame, visit) =>
    visitItems(loops, frame, () => {
      const key = applies.evaluate(frame) === true ? keyAt(values, frame) : undefined;
      if (key !== undefined) visit(key);
    });
}

export function indexBy(definitions: readonly KeyDefinition[]): Index {
  const visitors = definitions.map(keyVisitor);
  const expressions = definitions.flatMap(({ values, applies }) => [applies, ...values]);
  const collections = expressions.flatMap(({ loops }) => loops.map(({ collection }) => collection));
  return {
    source: expressions.map(({ source }) => source).join(", "),
    fields: fieldsRead([...expressions, ...collections], ({ holder }) => holder === "object"),
    keysOf(object) {
      const [keys, frame] = [new Set<string>(), new Frame(object)];
      for (const visitKeys of visitors) visitKeys(frame, (key) => keys.add(key));
      return keys;
    },
  };
}

/** Some other objects, before anything is asked of them. */
export interface Selection {
  readonly source: string;
  readonly declaration: Declaration;
  readonly shape: Shape;
  readonly lookup: Omit<Lookup, "fields">;
  readonly operands: readonly Expression[];
  /** Gives `undefined` where a name or a key is absent. */
  ask(frame: Frame): Omit<Question, "lookup"> | undefined;
}

/** One object that passes settles the matter, so the answer then rests on that object alone. */
export function someOther(frame: Frame, question: Question, test: (other: OtherObject) => boolean): boolean {
  for (const other of frame.others.find(question)) {
    if (!test(other)) continue;
    frame.others.relyOn({ ...question, namespace: other.namespace, name: other.name });
    return true;
  }
  frame.others.relyOn(question);
  return false;
}

type Search = (frame: Frame, question: Question, test: (other: OtherObject) => boolean) => unknown;

function searching(
  name: "exists" | "count",
  selection: Selection,
  makeBody: Body,
  search: Search,
): Expression {
  const { source, declaration, shape, operands, ask } = selection;
  const type = { kind: "list", item: shape, keys: [] } as const;
  const collection: Expression = {
    ...expression({ type, source, operands, holdsOthers: true, evaluate: () => undefined, cel: noCelForm }),
    declaration,
    readsOthers: true,
  };
  const [loop, body] = innerLoop(collection, `${source}.${name}()`, makeBody);
  const searchOf = ({ loops }: Selector): Loop | undefined =>
    loops.findLast((one) => one.collection.holdsOthers);
  const fields = fieldsRead([body], (field) => field.holder === "other" && searchOf(field) === loop);
  const lookup: Lookup = { ...selection.lookup, fields };
  return expression({
    type: name === "exists" ? BOOLEAN : INTEGER,
    source: `${source}.${name}(${body.declaration ? `${loop.name} => ${body.source}` : ""})`,
    operands: [collection, body],
    binds: loop,
    lookup,
    // A wrong type in another object counts as absent. It must not switch the rule off.
    skipsMistyped: true,
    evaluate(frame) {
      const asked = ask(frame);
      if (asked === undefined) return name === "exists" ? false : undefined;
      return search(frame, { lookup, ...asked }, (other) => {
        frame.budget.step();
        frame.values[loop.slot] = other.fields;
        return body.evaluate(frame) === true;
      });
    },
    cel: noCelForm,
  });
}

export function exists(selection: Selection, test: Body): Expression {
  const found = searching("exists", selection, test, someOther);
  const { index, fixedName, fields } = found.lookup as Lookup;
  const isReference = index === undefined && fixedName === undefined && fields.length === 0;
  return { ...found, reasons: { ifFalse: isReference ? "FieldValueNotFound" : undefined } };
}

export function countOthers(selection: Selection, test: Body): Expression {
  return searching("count", selection, test, (frame, question, passes) => {
    let count = 0;
    for (const other of frame.others.find(question)) if (passes(other)) count++;
    frame.others.relyOn(question);
    return count;
  });
}

const LABELS: MapShape = { kind: "map", item: TEXT };

export const OWN_NAMESPACE: Lookup = {
  kind: { group: "", versions: ["v1"], kind: "Namespace", resource: "namespaces", scope: "Cluster" },
  reach: "all",
  fields: [{ path: Path.root.child("metadata").child("labels"), isWhole: true }],
  isOwnNamespace: true,
};

export function labelsOfNamespace(namespaces: Iterable<OtherObject>): unknown {
  const [found] = namespaces;
  return found && (valueAt(found.fields, ["metadata", "labels"]) ?? {});
}

/** A field that a lookup reads though its author did not write it, so that an error prefers any other. */
export function implied(field: Selector): Expression {
  const { type, source, evaluate, cel } = field;
  return expression({ type, source, operands: [field], isOneValue: true, evaluate, cel });
}

/** `name` is the object's `metadata.namespace`, which is all that an update could change of them. */
export function namespaceLabels(name: Selector): Expression {
  const question = { lookup: OWN_NAMESPACE };
  return expression({
    type: LABELS,
    source: "namespace.labels",
    operands: [implied(name)],
    lookup: OWN_NAMESPACE,
    evaluate({ others }) {
      others.relyOn(question);
      return labelsOfNamespace(others.find(question));
    },
    cel(scope) {
      const namespace = call("dyn", global("namespaceObject"));
      const labels = method(
        select(select(namespace, "metadata", "?"), "labels", "?"),
        "orValue",
        celZero(LABELS),
      );
      return { isPresent: not(equal(namespace, NULL)), value: scope.share("namespace labels", labels) };
    },
  });
}
