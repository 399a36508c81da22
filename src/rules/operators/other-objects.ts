// What a rule can ask of the objects that a lookup finds. Only the labels of the Namespace have a CEL form.
import { equal, NULL, not } from "../../base/cel/logic.js";
import { call, global, method, select } from "../../base/cel/tree.js";
import { valueAt } from "../../base/json/values.js";
import { Path } from "../../k8s/field/path.js";
import { celZero } from "../cel/terms.js";
import type { Frame } from "../js/frame.js";
import type { OtherObject, Query } from "../js/lookups.js";
import { type FieldRead, factsOf, isConstant } from "../passes/analyse.js";
import { placeOf } from "../passes/place.js";
import { toJs } from "../passes/to-js.js";
import { loopWords, wordsOf } from "../passes/to-words.js";
import { BOOLEAN, INTEGER, type MapShape, objectShape, type Shape, TEXT } from "../schema/shape.js";
import { apply, applyToItems, type Callback } from "../tree/build.js";
import type { CachedField, Lookup } from "../tree/lookup.js";
import { type Expression, type FieldNode, firstOf, type LookupNode, type LoopNode } from "../tree/nodes.js";
import type { CallOperator, LoopOperator } from "../tree/operator.js";
import { opaque } from "./logic.js";

type Test = (other: OtherObject) => boolean;

export function lookupNode(
  parts: Pick<LookupNode, "lookup" | "by" | "namespace" | "declaration">,
  item: Shape = objectShape({}),
): LookupNode {
  return { kind: "lookup", type: { kind: "list", item, keys: [] }, ...parts };
}

export function cachedFields(reads: readonly FieldRead[]): CachedField[] {
  return reads.map(({ field, extent }) => ({ path: placeOf(field).path, isWhole: extent !== "surface" }));
}

/** One object that passes settles the matter, so only that object then needs a confirmation. */
export function someOther({ lookups }: Frame, query: Query, test: Test): boolean {
  for (const other of lookups.find(query)) {
    if (!test(other)) continue;
    lookups.markDecisive({ ...query, namespace: other.namespace, name: other.name });
    return true;
  }
  lookups.markDecisive(query);
  return false;
}

function countOthers({ lookups }: Frame, query: Query, test: Test): number {
  let count = 0;
  for (const other of lookups.find(query)) if (test(other)) count++;
  lookups.markDecisive(query);
  return count;
}

function searching(
  name: string,
  type: Shape,
  search: (frame: Frame, query: Query, test: Test) => unknown,
): LoopOperator {
  return {
    kind: "loop",
    name,
    methodOf: () => true,
    typeOf: () => type,
    js({ collection, loop, body }, coder) {
      const [queryAt, passes] = [toJs(collection), toJs(body)];
      return coder.call((frame) => {
        const query = queryAt(frame) as Query | undefined;
        if (query === undefined) return type === BOOLEAN ? false : undefined;
        return search(frame, query, ({ fields }) => {
          frame.budget.step();
          frame.values[loop.slot] = fields;
          return passes(frame) === true;
        });
      });
    },
    words: (node) => (isConstant(node.body) ? `${wordsOf(node.collection)}.${name}()` : loopWords(node)),
    // A wrong type in another object counts as absent. It must not switch the rule off.
    toleratesWrongTypes: true,
  };
}

export const EXISTS: LoopOperator = {
  ...searching("exists", BOOLEAN, someOther),
  reasons({ collection }) {
    const { index, fixedName, fields } = (collection as LookupNode).lookup;
    const isReference = index === undefined && fixedName === undefined && fields.length === 0;
    return { ifFalse: isReference ? "FieldValueNotFound" : undefined };
  },
};

export const COUNT_OTHERS: LoopOperator = searching("count", INTEGER, countOthers);

/** Asks something of the objects, and notes in the lookup which of their fields the callback reads. */
export function askOf(objects: LookupNode, operator: LoopOperator, callback: Callback): LoopNode {
  const node = applyToItems(operator, objects, callback);
  const isOfTheseObjects = ({ field }: FieldRead): boolean =>
    field.root.owner === "other" &&
    factsOf(field).loops.findLast(({ over }) => over.kind === "lookup") === node.loop;
  const fields = cachedFields(factsOf(node.body).reads.filter(isOfTheseObjects));
  return { ...node, collection: { ...objects, lookup: { ...objects.lookup, fields } } };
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

function ownNamespaceLabels({ lookups }: Frame, query: Query): unknown {
  lookups.markDecisive(query);
  return labelsOfNamespace(lookups.find(query));
}

const NAMESPACE_LABELS: CallOperator = {
  kind: "call",
  name: "namespace.labels",
  typeOf: () => LABELS,
  js: (node, coder) => `${coder.refer(ownNamespaceLabels)}(${coder.frame}, ${coder.of(firstOf(node))})`,
  cel(_, context) {
    const namespace = call("dyn", global("namespaceObject"));
    const labels = method(
      select(select(namespace, "metadata", "?"), "labels", "?"),
      "orValue",
      celZero(LABELS),
    );
    return { isPresent: not(equal(namespace, NULL)), value: context.share("namespace labels", labels) };
  },
  words: () => "namespace.labels",
};

/** `name` is the object's `metadata.namespace`. That is the only field by which an update could change the labels. */
export function namespaceLabels(name: FieldNode): Expression {
  const { declaration } = name.root;
  return apply(
    NAMESPACE_LABELS,
    lookupNode({ lookup: OWN_NAMESPACE, by: [], namespace: opaque(name), declaration }),
  );
}
