import { z } from "zod";
import { qualifiedKind } from "../field/status.js";
import { isDnsLabel, isDnsSubdomain } from "../formats/dns-name.js";
import { messageOf } from "../text/printing.js";
import { type Field, fieldOf } from "./field.js";
import { FIELD_TYPE, type Rule } from "./rule.js";
import { rootSelector, type Selector, scopeOf } from "./selector.js";
import { type ObjectShape, type Shape, shapeOf } from "./shape.js";

// Registered, so that a validator made by a second copy of the package is recognised.
const VALIDATOR: unique symbol = Symbol.for("fieldgate.validator");

interface Metadata {
  name: string;
  namespace: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

type WithMetadata<T> = "metadata" extends keyof T ? T : T & { metadata: Metadata };

const TEXT: Shape = { kind: "scalar", types: ["string"] };
const METADATA: Shape = {
  kind: "object",
  fields: new Map<string, Shape>([
    ["name", TEXT],
    ["namespace", TEXT],
    ["labels", { kind: "map", value: TEXT }],
    ["annotations", { kind: "map", value: TEXT }],
  ]),
};

export interface Registration {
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

export interface ValidatorDefinition<Schema extends z.ZodObject> extends Registration {
  /** The types of the fields that the rules read. Every field may be absent; `metadata` is built in. */
  readonly schema: Schema;
  /** The rules by id. Called once, with the fields of the schema. */
  rules(fields: Field<WithMetadata<z.output<Schema>>>): Readonly<Record<string, Rule>>;
}

export interface Validator extends Registration {
  readonly [VALIDATOR]: true;
  readonly shape: Shape;
  readonly rules: ReadonlyMap<string, Rule>;
}

const label = z.string().refine(isDnsLabel, "must be a lowercase DNS label");
const registration: z.ZodType<Registration> = z.strictObject({
  group: z.string().refine((group) => group === "" || isDnsSubdomain(group), 'must be a DNS name, or ""'),
  versions: z.array(label).min(1),
  kind: z.string().regex(/^[A-Za-z][A-Za-z0-9-]*$/),
  resource: label,
  scope: z.enum(["Namespaced", "Cluster"]).optional(),
  failurePolicy: z.enum(["Fail", "Ignore"]).optional(),
  exemptNamespaces: z.array(label).optional(),
  matchCondition: z.string().min(1).optional(),
});

function rootShape(schema: z.ZodObject): ObjectShape {
  const shape = shapeOf(schema);
  if (shape.kind !== "object") throw new Error("the schema must be a z.object");
  return { kind: "object", fields: new Map([["metadata", METADATA], ...shape.fields]) };
}

function verifyRule(id: string, rule: Rule): void {
  if (id === FIELD_TYPE) throw new Error(`the rule id "${id}" is reserved`);
  if (!isDnsLabel(id)) throw new Error(`the rule id "${id}" must be at most 63 of a-z, 0-9 and "-"`);
  if (!Array.isArray(rule?.checks)) throw new Error(`"${id}" is not a rule: use rule() or a building block`);
  for (const check of rule.checks) {
    const reads = Object.values<Selector>(check.reads);
    if (reads.length === 0) throw new Error(`"${id}" must read at least one field`);
    if (scopeOf(reads).length > 0 && rule.sort !== "state") {
      throw new Error(`"${id}" is a ${rule.sort} rule and cannot read each(): read the list whole`);
    }
  }
}

/** Declares the rules of one kind. Throws at once if the definition cannot work. */
export function defineValidator<Schema extends z.ZodObject>(
  definition: ValidatorDefinition<Schema>,
): Validator {
  const { schema, rules: declareRules, ...rest } = definition;
  try {
    const [issue] = registration.safeParse(rest).error?.issues ?? [];
    if (issue !== undefined) throw new Error([...issue.path.slice(0, 1), issue.message].join(": "));
    const shape = rootShape(schema);
    const rules = new Map(Object.entries(declareRules(fieldOf(rootSelector(shape)))));
    if (rules.size === 0) throw new Error("it has no rules");
    for (const [id, rule] of rules) verifyRule(id, rule);
    return { ...rest, shape, rules, [VALIDATOR]: true };
  } catch (cause) {
    const name = qualifiedKind({ group: rest.group ?? "", kind: rest.kind });
    throw new Error(`the validator of ${name}: ${messageOf(cause)}`, { cause });
  }
}

export function isValidator(value: unknown): value is Validator {
  return (value as Validator | undefined)?.[VALIDATOR] === true;
}
