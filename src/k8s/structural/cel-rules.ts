// Runs a CRD's `x-kubernetes-validations` as the API server does.

import { isObject, type JsonObject, listAt, own, textAt } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { quote } from "../../base/text/printing.js";
import { CelValues } from "../cel/from-json.js";
import { type Program, programOf } from "../cel/program.js";
import { CannotRun, Failure, type Member, optional, read } from "../cel/values.js";
import { type FieldError, fieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import { itemKeyOf } from "./correlation.js";
import { childrenOf, type DescribedValue } from "./described-values.js";
import { CEL_RULES, isEmbeddedResource, listMapKeys, memberSchema, propertySchema } from "./keywords.js";
import { VISIBLE_METADATA } from "./nodes.js";

const MAX_MESSAGE_BYTES = 5120;

export interface CelError {
  readonly error: FieldError;
  /** The value that has the rule, if leaving that value alone forgives the error. */
  readonly judged: Path | undefined;
}

export interface CelOutcome {
  readonly errors: CelError[];
  /** Each rule that could not be run, with the reason. */
  readonly skipped: Set<string>;
}

interface Site extends DescribedValue {
  /** `undefined` if there is no old value that can be paired with this one. */
  readonly old: unknown;
}

export const holdsRules: (schema: JsonObject) => boolean = memoized(
  (schema) =>
    listAt(schema, [CEL_RULES]).length > 0 ||
    [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties].some(
      (one) => isObject(one) && holdsRules(one),
    ),
);

const [ruleOf, messageOf] = ["rule", "messageExpression"].map((name) =>
  memoized((entry: JsonObject): Program => programOf(textAt(entry, [name]))),
) as [(entry: JsonObject) => Program, (entry: JsonObject) => Program];

/** Rules see only the name of an object's metadata. */
function withVisibleMetadata(value: unknown): unknown {
  if (!isObject(value) || !isObject(value.metadata)) return value;
  const visible = Object.entries(value.metadata).filter(([name]) => VISIBLE_METADATA.includes(name));
  return { ...value, metadata: Object.fromEntries(visible) };
}

/** Follows a `fieldPath` such as `.spec.ports['a.b']`. */
function pathBelow({ path, schema }: Site, fieldPath: string): Path {
  let [at, node] = [path, schema as JsonObject | undefined];
  for (const [, plain, quoted = ""] of fieldPath.matchAll(/\.([^.[]+)|\['((?:[^'\\]|\\.)*)'\]/g)) {
    const name = plain ?? quoted.replace(/\\(.)/g, "$1");
    at = node && !propertySchema(node, name) ? at.key(name) : at.child(name);
    node = node && memberSchema(node, name);
  }
  return at;
}

function computedMessage(entry: JsonObject, self: Member, oldSelf: Member): string | undefined {
  try {
    const text = entry.messageExpression ? `${messageOf(entry).run(self, oldSelf)}`.trim() : "";
    return text === "" || text.includes("\n") || Buffer.byteLength(text) > MAX_MESSAGE_BYTES
      ? undefined
      : text;
  } catch (error) {
    if (error instanceof Failure || error instanceof CannotRun) return undefined;
    throw error;
  }
}

function errorOf(entry: JsonObject, site: Site, detail: string): FieldError {
  const path = pathBelow(site, textAt(entry, ["fieldPath"]));
  // The API server shows the type in place of the value.
  const value = site.schema.type ?? "";
  if (entry.reason === "FieldValueForbidden") return fieldError.forbidden(path, detail);
  if (entry.reason === "FieldValueRequired") return fieldError.required(path, detail);
  return entry.reason === "FieldValueDuplicate"
    ? fieldError.duplicate(path, value)
    : fieldError.invalid(path, value, detail);
}

/** Only the items of a list that is a map can be paired with old ones. */
function oldChildOf({ old, schema, value }: Site): (child: DescribedValue) => unknown {
  if (!Array.isArray(value))
    return ({ path }) => (isObject(old) ? own(old, textAt(path.segments.at(-1), ["name"])) : undefined);
  const names = listMapKeys(schema);
  if (!names || !Array.isArray(old)) return () => undefined;
  const byKey = new Map(old.toReversed().map((item) => [itemKeyOf(item, names), item]));
  byKey.delete(undefined);
  return (child) => byKey.get(itemKeyOf(child.value, names));
}

class Evaluation implements CelOutcome {
  readonly errors: CelError[] = [];
  readonly skipped = new Set<string>();
  readonly #values: CelValues;

  constructor(isUnknown: (text: string) => boolean) {
    this.#values = new CelValues(isUnknown);
  }

  visit(site: Site): void {
    if (site.value === null || !holdsRules(site.schema)) return;
    for (const entry of listAt(site.schema, [CEL_RULES]).filter(isObject)) this.run(entry, site);
    const oldOf = oldChildOf(site);
    for (const child of childrenOf(site)) this.visit({ ...child, old: oldOf(child) ?? undefined });
  }

  run(entry: JsonObject, site: Site): void {
    const [rule, message] = [textAt(entry, ["rule"]).trim(), textAt(entry, ["message"]).trim()];
    try {
      const { readsOld, run } = ruleOf(entry);
      const oldSelf = readsOld ? this.#oldSelf(entry, site) : null;
      if (oldSelf === undefined) return;
      const self = this.#valueOf(site.value, site);
      if (run(self, oldSelf) === true) return;
      const detail = computedMessage(entry, self, oldSelf) ?? (message || `failed rule: ${rule}`);
      this.errors.push({ error: errorOf(entry, site, detail), judged: readsOld ? undefined : site.path });
    } catch (error) {
      if (error instanceof CannotRun) return void this.skipped.add(`${quote(rule)}, since ${error.message}`);
      if (!(error instanceof Failure)) throw error;
      const detail = `${error.message} evaluating rule: ${message || rule}`;
      this.errors.push({
        error: fieldError.invalid(site.path, site.schema.type ?? "", detail),
        judged: undefined,
      });
    }
  }

  /** `undefined` if a rule that reads it is not run. */
  #oldSelf({ optionalOldSelf }: JsonObject, site: Site): Member | undefined {
    const old = site.old === undefined ? undefined : read(this.#valueOf(site.old, site));
    return optionalOldSelf === true ? optional(old) : old;
  }

  #valueOf(value: unknown, { path, schema }: Site): Member {
    return this.#values.of(
      path === Path.root || isEmbeddedResource(schema) ? withVisibleMetadata(value) : value,
      schema,
    );
  }
}

export function runCelRules(
  root: DescribedValue,
  old: unknown,
  isUnknown: (text: string) => boolean,
): CelOutcome {
  const evaluation = new Evaluation(isUnknown);
  evaluation.visit({ ...root, old });
  return evaluation;
}

/** Runs some rules on one value, until one does not hold. */
export function runOwnRules(
  entries: readonly unknown[],
  described: DescribedValue,
  old: unknown,
): CelOutcome {
  const evaluation = new Evaluation(() => false);
  for (const entry of described.value === null ? [] : entries.filter(isObject)) {
    evaluation.run(entry, { ...described, old: old ?? undefined });
    if (evaluation.errors.length + evaluation.skipped.size > 0) break;
  }
  return evaluation;
}
