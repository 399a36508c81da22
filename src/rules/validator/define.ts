import type { z } from "zod";
import { messageOf } from "../../base/text/printing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { type Rule, seesNameAlone } from "../checks/rule.js";
import { wrap } from "../language/wrap.js";
import { wordsOf } from "../passes/to-words.js";
import { anyObjectShapeOf, objectShapeOf } from "../schema/built-in-shapes.js";
import { NUMBER, type ObjectShape } from "../schema/shape.js";
import { propertyOf, rootFields } from "../tree/fields.js";
import type { FieldNode } from "../tree/nodes.js";
import { isAssignable } from "../tree/type.js";
import { contextOf, type FieldsOf, type NoParams, type RuleContext } from "./context.js";
import { declaredParams, paramsFor, shapeOfParams } from "./params.js";
import { VALIDATOR, type Validator, type ValidatorOptions } from "./validator.js";
import { verifyOptions } from "./verify-options.js";
import { noticesOf, verifyRule } from "./verify-rules.js";

export interface SeveralKinds {
  /** A DNS label, after which its policies are named. */
  readonly name: string;
  /** With `"*"`, its rules judge the metadata of every kind, also of one that is installed later. */
  readonly kinds: readonly KindName[] | "*";
}

export interface Declarations<Fields, Params extends z.ZodObject> {
  /** The values that an override can change with no deploy. Each has a default, or is optional. */
  readonly params?: Params | undefined;
  /** The rules by id. It is called once. */
  readonly rules: (fields: Fields, context: RuleContext<Params>) => Readonly<Record<string, Rule>>;
}

type Options = ValidatorOptions &
  (KindName | SeveralKinds) & {
    /** For a custom kind with a `scale` subresource, its `specReplicasPath`, such as `"spec.replicas"`. */
    readonly scale?: string | undefined;
  };

export type ValidatorDefinition<Schema extends z.ZodObject, Params extends z.ZodObject> = Options &
  Declarations<FieldsOf<Schema>, Params> & {
    /** The types of the fields that the rules read. Every field may be absent; `metadata` is built in. */
    readonly schema: Schema;
  };

function verifyScale(root: FieldNode, path: string): void {
  const field = path.replace(/^\./, "").split(".").reduce(propertyOf, root);
  if (!isAssignable(field.type, NUMBER)) throw new Error(`scale: ${wordsOf(field)} is not a number`);
}

/** `shapeOfRoot` is called here, so that its errors name the validator too. */
export function declareValidator<Fields, Params extends z.ZodObject>(
  { params, rules: declareRules, ...options }: Options & Declarations<Fields, Params>,
  shapeOfRoot: () => ObjectShape,
): Validator {
  const title = `the validator ${"kinds" in options ? options.name : `of ${qualifiedKind({ group: options.group ?? "", kind: options.kind })}`}`;
  try {
    const kinds = verifyOptions(options);
    const declared = declaredParams(params);
    const roots = rootFields(
      shapeOfRoot(),
      kinds.some((kind) => isCore(kind, "Secret") || isEveryKind(kind)),
      shapeOfParams(declared),
    );
    const root = roots.object;
    if (options.scale !== undefined) verifyScale(root, options.scale);
    const rules = new Map(Object.entries(declareRules(wrap(root), contextOf(roots, kinds)) ?? {}));
    if (rules.size === 0) throw new Error("it has no rules");
    for (const [id, rule] of rules) verifyRule(id, rule, kinds);
    if (options.objectSelector && [...rules.values()].some(seesNameAlone))
      throw new Error(
        "an eviction or a connection has no labels for objectSelector: give its rule a validator of its own",
      );
    const notices = noticesOf(rules, root).map((notice) => `${title}: ${notice}`);
    const several = "kinds" in options ? kinds : undefined;
    return {
      ...(kinds[0] as KindName),
      ...options,
      kinds: several,
      object: root,
      rules,
      params: paramsFor(declared, [...rules.values()]),
      notices,
      [VALIDATOR]: true,
    };
  } catch (cause) {
    throw new Error(`${title}: ${messageOf(cause)}`, { cause });
  }
}

/** Declares the rules of one kind, or of several. Throws at once if the definition cannot work. */
export function defineValidator<Schema extends z.ZodObject, Params extends z.ZodObject = NoParams>({
  schema,
  ...options
}: ValidatorDefinition<Schema, Params>): Validator {
  const isForEveryKind = "kinds" in options && options.kinds === "*";
  return declareValidator(options, () => (isForEveryKind ? anyObjectShapeOf : objectShapeOf)(schema));
}
