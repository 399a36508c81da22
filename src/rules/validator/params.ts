// A validator's parameters: their types, their defaults, and the test of a value that an override gives.
import { z } from "zod";
import { isObject, type JsonObject } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import { errorBody, type FieldError, fieldError } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { zodErrors } from "../../k8s/field/zod-errors.js";
import type { Rule } from "../checks/rule.js";
import { Frame } from "../js/frame.js";
import { pathAt, visitItems } from "../js/walk.js";
import { factsOf } from "../passes/analyse.js";
import { type ParsedParam, paramsIn, parsedParamsIn } from "../passes/params.js";
import { placeOf, WHOLE_OBJECT } from "../passes/place.js";
import { toJs } from "../passes/to-js.js";
import { type JsonSchema, shapeOfJsonSchema } from "../schema/from-json-schema.js";
import { type ObjectShape, objectShape, type Shape } from "../schema/shape.js";
import { apply } from "../tree/build.js";
import { typeName } from "../tree/type.js";

const PARAMS = Path.root.child("params");

/** One parameter, as its validator declares it. */
interface Declared {
  readonly zod: z.ZodType;
  readonly schema: JsonSchema;
  readonly shape: Shape;
}

export interface Params {
  readonly defaults: JsonObject;
  readonly schemas: Readonly<Record<string, JsonSchema>>;
  /** The value as rules read it. `holder` is the path of the object that has the parameters. */
  parse(
    name: string,
    given: unknown,
    holder: Path,
  ): { readonly value: unknown; readonly errors: FieldError[] };
}

function declare(name: string, zod: z.ZodType): Declared {
  const override = ({ zodSchema }: { readonly zodSchema: z.core.$ZodTypes }): void => {
    if (zodSchema._zod.def.type === "catch")
      throw new Error(`params.${name}: catch() would hide a bad value; use default()`);
  };
  const { $schema: _, ...schema } = z.toJSONSchema(zod, { unrepresentable: "any", override });
  return { zod, schema, shape: shapeOfJsonSchema(schema, PARAMS.child(name)) };
}

export function declaredParams(given: z.ZodObject | undefined): ReadonlyMap<string, Declared> {
  if (given === undefined) return new Map();
  if (given?._zod?.def.type !== "object") throw new Error("params must be a z.object");
  if (given._zod.def.checks?.length)
    throw new Error("params cannot have a refine() of its own, since overrides set each parameter apart");
  return new Map(Object.entries(given.shape).map(([name, zod]) => [name, declare(name, zod)]));
}

export function shapeOfParams(declared: ReadonlyMap<string, Declared>): ObjectShape {
  return objectShape(Object.fromEntries([...declared].map(([name, { shape }]) => [name, shape])));
}

/** A z.object drops the keys that it does not know, so a misspelt one would be lost. */
function unknownKeys(value: unknown, shape: Shape, path: Path): FieldError[] {
  if (shape.kind === "scalar" || typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    const at = isObject(value) ? path.child(key) : path.index(Number(key));
    if (shape.kind !== "object") return unknownKeys(member, shape.item, at);
    const field = shape.fields.get(key);
    return field
      ? unknownKeys(member, field, at)
      : fieldError.forbidden(at, `unknown field; use ${listed([...shape.fields.keys()], "or")}`);
  });
}

/** A test of a value that does not parse is false, which could turn its rule off. `""` counts as not set. */
function parseErrors({ value, parser }: ParsedParam, params: JsonObject, holder: Path): FieldError[] {
  const [errors, parsed] = [[] as FieldError[], apply(parser, value)];
  visitItems(factsOf(value).loops, new Frame(undefined, { params }), (frame) => {
    const text = toJs(value)(frame) ?? "";
    if (text === "" || toJs(parsed)(frame) !== undefined) return;
    const { segments } = pathAt(placeOf(value) ?? WHOLE_OBJECT, frame);
    errors.push(
      fieldError.invalid(
        new Path([...holder.segments, ...segments]),
        text,
        `must be ${typeName(parsed.type)}`,
      ),
    );
  });
  return errors;
}

/** Throws if a parameter has no default, or a bad one. */
export function paramsFor(declared: ReadonlyMap<string, Declared>, rules: readonly Rule[]): Params {
  const expressions = rules.flatMap(({ checks }) =>
    checks.flatMap((one) => [...one.expressions, ...one.loops.map(({ over }) => over)]),
  );
  const parsedParams = declared.size === 0 ? [] : expressions.flatMap(parsedParamsIn);

  const parse: Params["parse"] = (name, given, holder) => {
    const [{ zod, shape }, path] = [declared.get(name) as Declared, holder.child(name)];
    const { data: value, error } = zod.safeParse(given);
    if (error) return { value, errors: zodErrors(error, given, path) };
    const errors = parsedParams
      .filter((one) => paramsIn([one.value]).includes(name))
      .flatMap((one) => parseErrors(one, { [name]: value }, holder));
    return { value, errors: [...unknownKeys(given, shape, path), ...errors] };
  };

  function defaultOf(name: string, { zod }: Declared): unknown {
    const { data, success } = zod.safeParse(undefined);
    if (!success)
      throw new Error(`params.${name} needs default() or optional(), since no override may give it a value`);
    // zod does not test a default against its own schema.
    const {
      value,
      errors: [error],
    } = parse(name, data, PARAMS);
    if (error) throw new Error(`the default of ${error.path}: ${errorBody(error)}`);
    return value;
  }

  return {
    defaults: Object.fromEntries([...declared].map(([name, one]) => [name, defaultOf(name, one)])),
    schemas: Object.fromEntries([...declared].map(([name, { schema }]) => [name, schema])),
    parse,
  };
}
