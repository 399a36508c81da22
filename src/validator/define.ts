import { z } from "zod";
import { verifiedRule } from "../blocks/combine.js";
import type { Selector } from "../expression/expression.js";
import { rootSelectors } from "../expression/selector.js";
import { qualifiedKind } from "../field/status.js";
import { isDnsLabel, isDnsSubdomain } from "../formats/dns-name.js";
import type { Field, Named } from "../language/types.js";
import { wrap } from "../language/wrap.js";
import { keysOf } from "../ratchet/behind.js";
import { outermostFields } from "../ratchet/ratchet.js";
import { type Check, FIELD_TYPE, type Rule, type User } from "../rules/rule.js";
import { type Metadata, withMetadata } from "../schema/built-in-shapes.js";
import { shapeOf } from "../schema/from-zod.js";
import { messageOf } from "../text/printing.js";

// Registered, so that a validator made by a second copy of the package is recognised.
const VALIDATOR: unique symbol = Symbol.for("fieldgate.validator");

type Declared<T> = T extends { metadata?: infer Own } ? Named<NonNullable<Own>> : unknown;

type WithMetadata<T> = Omit<T, "metadata"> & { metadata: Omit<Metadata, keyof Declared<T>> & Declared<T> };

/** Which writes a validator judges, and what happens when it cannot. */
export interface Target {
  /** The API group; `""` for the core group. */
  readonly group: string;
  readonly versions: readonly string[];
  readonly kind: string;
  /** The plural name, as in `kubectl api-resources`. */
  readonly resource: string;
  /** `Namespaced` unless given. */
  readonly scope?: "Namespaced" | "Cluster" | undefined;
  /** What happens to a write when the webhook is down or a rule throws. `Fail` unless given. */
  readonly failurePolicy?: "Fail" | "Ignore" | undefined;
  /** Namespaces whose writes the API server does not send. */
  readonly exemptNamespaces?: readonly string[] | undefined;
  /** CEL that the API server evaluates first; it sends only the writes for which this is true. */
  readonly matchCondition?: string | undefined;
}

/** What a rule can read besides the object. */
export interface RuleContext {
  readonly user: Field<User>;
}

export interface ValidatorDefinition<Schema extends z.ZodObject> extends Target {
  /** The types of the fields that the rules read. Every field may be absent; `metadata` is built in. */
  readonly schema: Schema;
  /** The rules by id. Called once, with the fields of the schema. */
  rules(
    fields: Field<WithMetadata<Named<z.output<Schema>>>>,
    context: RuleContext,
  ): Readonly<Record<string, Rule>>;
}

export interface Validator extends Target {
  readonly [VALIDATOR]: true;
  /** The object that its rules read. */
  readonly root: Selector;
  readonly rules: ReadonlyMap<string, Rule>;
  /** What its author should know, and that is no error. */
  readonly notices: readonly string[];
}

const label = z.string().refine(isDnsLabel, "must be a lowercase DNS label");
const target: z.ZodType<Target> = z.strictObject({
  group: z.string().refine((group) => group === "" || isDnsSubdomain(group), 'must be a DNS name, or ""'),
  versions: z.array(label).min(1),
  kind: z.string().regex(/^[A-Za-z][A-Za-z0-9-]*$/),
  resource: label,
  scope: z.enum(["Namespaced", "Cluster"]).optional(),
  failurePolicy: z.enum(["Fail", "Ignore"]).optional(),
  exemptNamespaces: z.array(label).optional(),
  matchCondition: z.string().min(1).optional(),
});

function verifyCheck(check: Check): void {
  if (outermostFields([check]).length === 0)
    throw new Error("a rule must read a field of the object: say with when() which writes it is about");
  const unkeyed = check.loops
    .slice(0, check.pairedLoops)
    .find((loop) => !loop.key && keysOf(loop).length === 0);
  if (unkeyed !== undefined)
    throw new Error(
      `old and new items pair by key: declare ${unkeyed.collection.source} with keyedList(), or read the list whole`,
    );
}

function verifyRule(id: string, rule: unknown): void {
  if (id === FIELD_TYPE) throw new Error(`the rule id "${id}" is reserved`);
  if (!isDnsLabel(id)) throw new Error(`the rule id "${id}" must be at most 63 of a-z, 0-9 and "-"`);
  try {
    for (const check of verifiedRule(rule, `"${id}" is not a rule`).checks) verifyCheck(check);
  } catch (cause) {
    throw new Error(`${messageOf(cause)} (in the rule "${id}")`, { cause });
  }
}

function noticesOf(rules: ReadonlyMap<string, Rule>, { declaration }: Selector): string[] {
  const ofRules = [...rules].flatMap(([id, { checks }]) =>
    checks.flatMap(({ notice }) => (notice ? `${notice} (in the rule "${id}")` : [])),
  );
  const unused = [...declaration.unused].map(
    ({ source }) =>
      `no rule uses the condition ${source}. JavaScript's &&, || and ? drop one: use and(), or() and when()`,
  );
  return [...ofRules, ...unused];
}

/** Declares the rules of one kind. Throws at once if the definition cannot work. */
export function defineValidator<Schema extends z.ZodObject>(
  definition: ValidatorDefinition<Schema>,
): Validator {
  const { schema, rules: declareRules, ...rest } = definition;
  const title = `the validator of ${qualifiedKind({ group: rest.group ?? "", kind: rest.kind })}`;
  try {
    const [issue] = target.safeParse(rest).error?.issues ?? [];
    if (issue !== undefined) throw new Error([...issue.path.slice(0, 1), issue.message].join(": "));
    const shape = shapeOf(schema);
    if (shape.kind !== "object") throw new Error("the schema must be a z.object");
    const { object: root, user } = rootSelectors(withMetadata(shape));
    const rules = new Map(Object.entries(declareRules(wrap(root), { user: wrap(user) }) ?? {}));
    if (rules.size === 0) throw new Error("it has no rules");
    for (const [id, rule] of rules) verifyRule(id, rule);
    const notices = noticesOf(rules, root).map((notice) => `${title}: ${notice}`);
    return { ...rest, root, rules, notices, [VALIDATOR]: true };
  } catch (cause) {
    throw new Error(`${title}: ${messageOf(cause)}`, { cause });
  }
}

export function isValidator(value: unknown): value is Validator {
  return (value as Validator | undefined)?.[VALIDATOR] === true;
}
