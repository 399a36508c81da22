// `objects.named`, `objects.withKey` and `objects.all`. Their types are in context.ts.
import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { isCore, type KindName, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import { indexBy } from "../js/index-keys.js";
import {
  conditionOf,
  expressionOf,
  isExpression,
  operandOf,
  refuseMore,
  refuseUnknownOptions,
} from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import { wrap } from "../language/wrap.js";
import { commonType } from "../operators/comparison.js";
import { opaque } from "../operators/logic.js";
import { askOf, COUNT_OTHERS, EXISTS, lookupNode } from "../operators/other-objects.js";
import { ifSet } from "../operators/presence.js";
import { factsOf, isConstant } from "../passes/analyse.js";
import { constantValue } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { objectShapeOf } from "../schema/built-in-shapes.js";
import { ANY_SCALAR, type Shape, TEXT } from "../schema/shape.js";
import { constant, demand, titleOf } from "../tree/build.js";
import { isAt, propertyOf, rootFields } from "../tree/fields.js";
import { asField, itemOf } from "../tree/inspect.js";
import type { Lookup } from "../tree/lookup.js";
import type { Expression, FieldNode, LookupNode } from "../tree/nodes.js";
import type { LoopOperator } from "../tree/operator.js";
import { verifyOtherKind } from "./verify-options.js";

interface Options {
  readonly namespace?: unknown;
  readonly allNamespaces?: unknown;
}

/** The kind that is read, and the call that reads it. */
interface Target {
  readonly kind: KindName;
  readonly shape: Shape;
  readonly usedBy: string;
}

/** What picks objects out, apart from their namespace: a name, or the values of a key in an index. */
interface Criterion extends Pick<Lookup, "index" | "fixedName" | "isOwnName"> {
  readonly by: readonly Expression[];
}

const ALWAYS = constant(true);

const fixedText = (value: Expression | undefined): string | undefined =>
  value && isConstant(value) ? (constantValue(value) as string) : undefined;

function targetOf(given: unknown, usedBy: string): Target {
  try {
    const { schema = z.object({}), ...kind } = verifyOtherKind(given);
    return { kind, shape: objectShapeOf(schema), usedBy };
  } catch (cause) {
    throw new Error(`the kind in ${usedBy}: ${messageOf(cause)}`, { cause });
  }
}

function functionOf(given: unknown, usedBy: string, example: string): (fields: unknown) => unknown {
  if (isExpression(given) || typeof given !== "function")
    throw new Error(`${usedBy} takes a function, such as (other) => ${example}`);
  return given as (fields: unknown) => unknown;
}

function keysOf({ shape, usedBy }: Target, makeKeys: unknown): Expression[] {
  const { object: other } = rootFields(shape);
  const given = [functionOf(makeKeys, usedBy, "other.spec.storeName")(wrap(other))].flat();
  if (given.length === 0) throw new Error(`the key of ${usedBy} is an empty list`);
  return given.map((one) => {
    const key = demand(expressionOf(one, `the key of ${usedBy}`), ANY_SCALAR, usedBy);
    const { declaration, readsOld } = factsOf(key);
    if (declaration !== other.root.declaration || readsOld)
      throw new Error(`the key of ${usedBy} reads the other object alone, so it cannot be ${wordsOf(key)}`);
    return key;
  });
}

function matchesOf(objects: LookupNode): unknown {
  const method =
    (operator: LoopOperator) =>
    (test: unknown, ...surplus: unknown[]): unknown =>
      deferErrors(() => {
        const usedBy = titleOf(operator, objects);
        refuseMore(surplus, usedBy);
        const testOf =
          test === undefined ? undefined : functionOf(test, usedBy, 'other.spec.tier.eq("gold")');
        return wrap(
          askOf(objects, operator, (loop) =>
            testOf ? conditionOf(testOf(wrap(itemOf(loop))), usedBy) : ALWAYS,
          ),
        );
      });
  return { exists: method(EXISTS), count: method(COUNT_OTHERS) };
}

/** The namespace that the options name, if any. */
function namespaceIn(options: Options, { kind, usedBy }: Target): Expression | undefined {
  if (!("namespace" in options)) return undefined;
  if (kind.scope === "Cluster") throw new Error(`a ${kind.kind} is in no namespace, so ${usedBy} takes none`);
  if (options.allNamespaces) throw new Error(`${usedBy} takes namespace or allNamespaces, not both`);
  return demand(operandOf(options.namespace, usedBy), TEXT, usedBy);
}

/** The field that says which namespace the written object is in. A Namespace is in itself. */
function ownNamespace(
  root: FieldNode,
  ownKinds: readonly KindName[],
  usedBy: string,
  options: readonly string[],
): FieldNode {
  const clusterScoped = ownKinds.find((own) => scopeOfKind(own) === "Cluster" && !isCore(own, "Namespace"));
  if (clusterScoped)
    throw new Error(
      `a ${clusterScoped.kind} is in no namespace, so ${usedBy} needs the option ${listed(options, "or")}`,
    );
  const name = ownKinds.every((own) => isCore(own, "Namespace")) ? "name" : "namespace";
  return propertyOf(propertyOf(root, "metadata"), name);
}

/** `object` and `ownKinds` are those of the validator. */
export function objectsFor(object: FieldNode, ownKinds: readonly KindName[]): object {
  function select(target: Target, criterion: Criterion, options: Options): unknown {
    const [{ kind, shape, usedBy }, { by, ...selecting }] = [target, criterion];
    const known = selecting.index ? ["namespace", "allNamespaces"] : ["namespace"];
    refuseUnknownOptions(options, usedBy, known);
    const namespace = namespaceIn(options, target);
    const reach = namespace ? "given" : options.allNamespaces || kind.scope === "Cluster" ? "all" : "own";
    const where = reach === "own" ? opaque(ownNamespace(object, ownKinds, usedBy, known)) : namespace;
    const lookup: Lookup = {
      kind,
      reach,
      ...selecting,
      fixedNamespace: fixedText(namespace),
      fields: [],
    };
    return matchesOf(
      lookupNode({ lookup, by, namespace: where, declaration: object.root.declaration }, shape),
    );
  }

  return {
    named: (kind: unknown, given: unknown, options: Options = {}): unknown =>
      deferErrors(() => {
        const target = targetOf(kind, "objects.named()");
        const name = demand(operandOf(given, target.usedBy), TEXT, target.usedBy);
        const field = asField(name);
        const isOwnName = field?.root === object.root && isAt(field, ["metadata", "name"]);
        return select(target, { by: [name], fixedName: fixedText(name), isOwnName }, options);
      }),
    withKey: (kind: unknown, makeKeys: unknown, given: unknown, options: Options = {}): unknown =>
      deferErrors(() => {
        const target = targetOf(kind, "objects.withKey()");
        const [keys, value] = [keysOf(target, makeKeys), operandOf(given, target.usedBy)];
        for (const key of keys) commonType(key, value, target.usedBy);
        const index = indexBy(keys.map((key) => ({ values: [ifSet(key)], applies: ALWAYS })));
        return select(target, { index, by: [value] }, options);
      }),
    all: (kind: unknown, options: Options = {}): unknown =>
      deferErrors(() =>
        select(
          targetOf(kind, "objects.all()"),
          { index: [{ values: [], applies: ALWAYS }], by: [] },
          options,
        ),
      ),
  };
}
