import { and as celAnd, not as celNot } from "../../base/cel/logic.js";
import { showValue } from "../../base/text/printing.js";
import { type FieldError, isFieldError } from "../../k8s/field/error.js";
import { celCondition } from "../expression/build.js";
import type { Expression, Loop, Selector } from "../expression/expression.js";
import { type Frame, USER_SLOT } from "../expression/frame.js";
import { loopsAround } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { and } from "../operators/logic.js";
import { haveCelForms, lookupsIn } from "../operators/others.js";
import { ifSet } from "../operators/presence.js";
import { behindOf, distinct } from "../ratchet/behind.js";
import { MISTYPED, setValue } from "../schema/classify.js";
import { normalize } from "../schema/normalize.js";
import { type CelTemplate, celFromTemplate } from "./cel-template.js";
import { ownTestUnder, pairedLoopsIn } from "./expression-check.js";
import { mistypedTest } from "./mistyped.js";
import type { Check, RuleType } from "./rule.js";

type Values = Readonly<Record<string, unknown>>;

export interface FunctionDefinition {
  readonly type: RuleType;
  readonly description: string;
  readonly reads: Readonly<Record<string, Selector>>;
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
    const { read, base, type, slot, loops } = field;
    const copy = (frame: Frame): unknown => normalize(setValue(read(frame.values[base]), type, slot), type);
    return { name, read: type.kind !== "scalar" && loops.length < depth ? remember(field, copy) : copy };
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
  // Left alone, a rejection would end a process that embeds the rules.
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
  const expressions = [...conditions, ...fields.map(ifSet)];
  const loops = loopsAround(expressions);
  const ownLoops = loopsAround(fields);
  const applies = and(...conditions);
  const isMistyped = mistypedTest(conditions, loops);
  const valuesAt = valuesReader(reads, loops.length);
  const at = Object.freeze(
    Object.fromEntries(Object.entries(reads).map(([name, { place }]) => [name, place.path.frozen()])),
  );
  const lookups = lookupsIn(conditions);
  const needsOld = type === "transition" || applies.readsOld;
  const needsUser = type === "requester" || applies.readsUser;

  const unchangedTest = remember({ loops: [], readsOld: false }, (frame) => {
    const [now, old] = [valuesAt(frame), valuesAt(frame.old as Frame)];
    return now && old && unchanged?.(now, old);
  });

  return {
    expressions,
    loops,
    pairedLoops: Math.max(pairedLoopsIn(conditions), type === "transition" ? ownLoops.length : 0),
    behind: distinct(expressions.flatMap(behindOf)),
    needsOld,
    needsUser,
    lookups,
    ifUnchanged: type === "requester" ? "reported" : needsOld || needsUser ? "ignored" : "forgiven",
    isFunction: true,
    ownTest: ownTestUnder(
      unchanged && { js: (frame, error) => unchangedTest(frame)?.(error) ?? false },
      conditions,
    ),
    find(frame) {
      const values = applies.evaluate(frame) === true && !isMistyped(frame) ? valuesAt(frame) : undefined;
      const old = type === "state" ? undefined : frame.old && valuesAt(frame.old);
      if (values === undefined || (type === "transition" && old === undefined)) return undefined;
      const result = check(values, { at, old, user: type === "state" ? undefined : frame.values[USER_SLOT] });
      return result === undefined || result === null ? undefined : errorsIn(result, ownLoops, frame);
    },
    cel:
      cel && haveCelForms(lookups)
        ? {
            fails: (scope) =>
              celAnd(celCondition(applies, scope), celNot(celFromTemplate(cel, reads, scope))),
            place: (fields[0] as Selector).place,
            reason: "FieldValueInvalid",
            detail: description,
          }
        : undefined,
    under: (condition) => functionCheck(definition, [condition, ...conditions]),
  };
}
