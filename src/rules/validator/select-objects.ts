// `objects.named`, `objects.withKey` and `objects.all`. Their types are in context.ts.
import { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { isCore, type KindName, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import { constant, constantValue, demand, isConstant } from "../expression/build.js";
import type { Expression, Selector } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import type { Index, Lookup } from "../expression/others.js";
import { propertyOf, rootSelectors } from "../expression/selector.js";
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
import { countOthers, exists, implied, indexBy, keyAt, type Selection } from "../operators/others.js";
import { ifSet } from "../operators/presence.js";
import { objectShapeOf } from "../schema/built-in-shapes.js";
import { ANY_SCALAR, type Shape, TEXT } from "../schema/shape.js";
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

/** What picks objects out, apart from their namespace. */
interface Criterion extends Pick<Lookup, "index" | "fixedName"> {
  readonly operands: readonly Expression[];
  ask: Selection["ask"];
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
  const { object: other } = rootSelectors(shape);
  const given = [functionOf(makeKeys, usedBy, "other.spec.storeName")(wrap(other))].flat();
  if (given.length === 0) throw new Error(`the key of ${usedBy} is an empty list`);
  return given.map((one) => {
    const key = demand(expressionOf(one, `the key of ${usedBy}`), ANY_SCALAR, usedBy);
    if (key.declaration !== other.declaration || key.readsOld)
      throw new Error(`the key of ${usedBy} reads the other object alone, so it cannot be ${key.source}`);
    return key;
  });
}

function byKey(index: Index, values: readonly Expression[]): Criterion {
  return {
    index,
    operands: values,
    ask(frame) {
      const key = keyAt(values, frame);
      return key === undefined ? undefined : { key };
    },
  };
}

function matchesOf(selection: Selection): unknown {
  const method =
    (name: string, operator: typeof exists) =>
    (test: unknown, ...surplus: unknown[]): unknown =>
      deferErrors(() => {
        const usedBy = `${selection.source}.${name}()`;
        refuseMore(surplus, usedBy);
        const makeBody =
          test === undefined ? undefined : functionOf(test, usedBy, 'other.spec.tier.eq("gold")');
        return wrap(
          operator(selection, ({ item }) => (makeBody ? conditionOf(makeBody(wrap(item)), usedBy) : ALWAYS)),
        );
      });
  return { exists: method("exists", exists), count: method("count", countOthers) };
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
  root: Selector,
  ownKinds: readonly KindName[],
  usedBy: string,
  options: readonly string[],
): Selector {
  const homeless = ownKinds.find((own) => scopeOfKind(own) === "Cluster" && !isCore(own, "Namespace"));
  if (homeless)
    throw new Error(
      `a ${homeless.kind} is in no namespace, so ${usedBy} needs the option ${listed(options, "or")}`,
    );
  const name = ownKinds.every((own) => isCore(own, "Namespace")) ? "name" : "namespace";
  return propertyOf(propertyOf(root, "metadata"), name);
}

/** `root` and `ownKinds` are those of the validator. */
export function selectors(root: Selector, ownKinds: readonly KindName[]): object {
  function select(target: Target, criterion: Criterion, options: Options): unknown {
    const [{ kind, shape, usedBy }, { index, fixedName }] = [target, criterion];
    const known = index ? ["namespace", "allNamespaces"] : ["namespace"];
    refuseUnknownOptions(options, usedBy, known);
    const namespace = namespaceIn(options, target);
    const reach = namespace ? "given" : options.allNamespaces || kind.scope === "Cluster" ? "all" : "own";
    const where = reach === "own" ? implied(ownNamespace(root, ownKinds, usedBy, known)) : namespace;
    const operands = [...criterion.operands, ...(where ? [where] : [])];
    const parts = [
      kind.kind,
      ...(index ? [`by ${index.source}`] : []),
      ...operands.map(({ source }) => source),
    ];
    return matchesOf({
      source: `${usedBy.slice(0, -1)}${parts.join(", ")})`,
      declaration: root.declaration,
      shape,
      lookup: { kind, reach, index, fixedName, fixedNamespace: fixedText(namespace) },
      operands,
      ask(frame: Frame) {
        const asked = criterion.ask(frame);
        return (
          asked && { ...asked, namespace: (namespace?.evaluate(frame) as string | undefined) || undefined }
        );
      },
    });
  }

  return {
    named: (kind: unknown, given: unknown, options: Options = {}): unknown =>
      deferErrors(() => {
        const target = targetOf(kind, "objects.named()");
        const name = demand(operandOf(given, target.usedBy), TEXT, target.usedBy);
        const ask: Criterion["ask"] = (frame) => {
          const text = name.evaluate(frame) as string | undefined;
          return text === undefined ? undefined : { name: text };
        };
        return select(target, { operands: [name], fixedName: fixedText(name), ask }, options);
      }),
    withKey: (kind: unknown, makeKeys: unknown, given: unknown, options: Options = {}): unknown =>
      deferErrors(() => {
        const target = targetOf(kind, "objects.withKey()");
        const [keys, value] = [keysOf(target, makeKeys), operandOf(given, target.usedBy)];
        for (const key of keys) commonType(key, value, target.usedBy);
        const index = indexBy(keys.map((key) => ({ values: [ifSet(key)], applies: ALWAYS })));
        return select(target, byKey(index, [value]), options);
      }),
    all: (kind: unknown, options: Options = {}): unknown =>
      deferErrors(() =>
        select(
          targetOf(kind, "objects.all()"),
          byKey(indexBy([{ values: [], applies: ALWAYS }]), []),
          options,
        ),
      ),
  };
}
