import { and as celAnd, not as celNot } from "../../base/cel/logic.js";
import { showValue } from "../../base/text/printing.js";
import { type FieldError, isFieldError } from "../../k8s/field/error.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { setValueOf } from "../js/set-value.js";
import { and } from "../operators/logic.js";
import { ifSet } from "../operators/presence.js";
import { factsOf } from "../passes/analyse.js";
import { mistypedTest } from "../passes/mistyped.js";
import { placeOf } from "../passes/place.js";
import { celCondition } from "../passes/to-cel.js";
import { toJs } from "../passes/to-js.js";
import { behindOf, distinct } from "../ratchet/behind.js";
import { MISTYPED } from "../schema/classify.js";
import { normalize } from "../schema/normalize.js";
import { USER_SLOT } from "../tree/fields.js";
import { loopsAround } from "../tree/loops.js";
import type { Expression, FieldNode, Loop } from "../tree/nodes.js";
import { type CelTemplate, celFromTemplate } from "./cel-template.js";
import { analyseCheck, type Check } from "./check.js";
import { ownRatchetUnder } from "./expression-check.js";
import type { RuleType } from "./rule.js";

type Values = Readonly<Record<string, unknown>>;

export interface FunctionDefinition {
  readonly type: RuleType;
  readonly description: string;
  readonly reads: Readonly<Record<string, FieldNode>>;
  check(values: Values, context: object): unknown;
  readonly cel?: CelTemplate | undefined;
  unchanged?(now: Values, old: Values): (error: FieldError) => boolean;
}

/** Gives the values for a function, or `undefined` if it must be skipped for a wrong type. */
function valuesReader(
  reads: FunctionDefinition["reads"],
  depth: number,
): (frame: Frame) => Values | undefined {
  const readers = Object.entries(reads).map(([name, field]) => {
    const [{ root, type }, { loops }] = [field, factsOf(field)];
    const copy = (frame: Frame): unknown => normalize(setValueOf(field, frame.values[root.slot]), type);
    return { name, read: type.kind !== "scalar" && loops.length < depth ? remember({ loops }, copy) : copy };
  });
  return (frame) => {
    const values: Record<string, unknown> = {};
    for (const { name, read } of readers) {
      values[name] = read(frame);
      if (values[name] === MISTYPED) return undefined;
    }
    return values;
  };
}

function verified(result: unknown): FieldError {
  if (isFieldError(result)) return result;
  if (result instanceof Promise) {
    throw new Error("a check must be synchronous, and this one returned a promise");
  }
  throw new Error(
    `a check must return field errors or undefined, and this one returned ${showValue(result)}`,
  );
}

/** One at a time, so that a million errors are never held. */
function* errorsIn(result: unknown, loops: readonly Loop[], frame: Frame): Generator<FieldError> {
  const indexes = loops.map(({ slot }) => frame.keys[slot] as number | string);
  const results =
    Symbol.iterator in Object(result) && typeof result === "object"
      ? (result as Iterable<unknown>)
      : [result];
  // A rejection that nothing handles would end a process that embeds the rules.
  if (Array.isArray(results)) for (const one of results) if (one instanceof Promise) one.catch(() => {});
  for (const one of results) {
    frame.budget.step();
    const error = verified(one);
    yield indexes.length === 0 ? error : { ...error, path: error.path.bind(indexes) };
  }
}

/** A check that is a plain function, run only where all of `conditions` are true. */
export function functionCheck(definition: FunctionDefinition, conditions: readonly Expression[] = []): Check {
  const { type, description, reads, check, cel, unchanged } = definition;
  const fields = Object.values(reads);
  const { hasCelForm, ...facts } = analyseCheck([...conditions, ...fields.map(ifSet)]);
  const { expressions, loops } = facts;
  const ownLoops = loopsAround(fields);
  const applies = and(...conditions);
  const [appliesAt, isMistyped] = [toJs(applies), mistypedTest(conditions, loops)];
  const valuesAt = valuesReader(reads, loops.length);
  const at = Object.freeze(
    Object.fromEntries(Object.entries(reads).map(([name, field]) => [name, placeOf(field).path.frozen()])),
  );
  const needsOld = type === "transition" || facts.needsOld;
  const needsUser = type === "requester" || facts.needsUser;

  const unchangedTest = remember({}, (frame) => {
    const [now, old] = [valuesAt(frame), valuesAt(frame.old as Frame)];
    return now && old && unchanged?.(now, old);
  });

  return {
    ...facts,
    pairedLoops: Math.max(facts.pairedLoops, type === "transition" ? ownLoops.length : 0),
    behind: distinct(expressions.flatMap(behindOf)),
    needsOld,
    needsUser,
    ifUnchanged: type === "requester" ? "reported" : needsOld || needsUser ? "ignored" : "forgiven",
    isFunction: true,
    ownRatchet: ownRatchetUnder(
      unchanged && { js: (frame, error) => unchangedTest(frame)?.(error) ?? false },
      conditions,
    ),
    find(frame) {
      const values = appliesAt(frame) === true && !isMistyped(frame) ? valuesAt(frame) : undefined;
      const old = type === "state" ? undefined : frame.old && valuesAt(frame.old);
      if (values === undefined || (type === "transition" && old === undefined)) return undefined;
      const result = check(values, { at, old, user: type === "state" ? undefined : frame.values[USER_SLOT] });
      return result === undefined || result === null ? undefined : errorsIn(result, ownLoops, frame);
    },
    cel:
      cel && hasCelForm
        ? {
            fails: (context) =>
              celAnd(celCondition(applies, context), celNot(celFromTemplate(cel, reads, context))),
            place: placeOf(fields.find(({ root }) => root.owner === "object") as FieldNode),
            reason: "FieldValueInvalid",
            detail: description,
          }
        : undefined,
    under: (condition) => functionCheck(definition, [condition, ...conditions]),
  };
}
