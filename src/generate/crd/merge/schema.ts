import { isDeepStrictEqual as isEqual } from "node:util";
import { listAt, without } from "../../../base/json/values.js";
import { keywordsOf, roleOf, valuesOf } from "../../../k8s/structural/keyword-table.js";
import { CEL_RULES, isJunctor, typeOf } from "../../../k8s/structural/keywords.js";
import { allNodes, childNodes, propertyNames, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { BOUND_OF, isAsStrict, isOrdered } from "../../../k8s/structural/strictness.js";
import { describeRule, mergeCelRules } from "./cel.js";
import { drop, keep, keysOf, meansTheSame, member, mergeValue, override } from "./edits.js";
import { keepJunctor } from "./junctors.js";
import { type MergeLog, shown, type Trio } from "./log.js";
import { type SchemaNodes, subjectOf, trioOf } from "./nodes.js";

const holdsChildren = (key: string, node: SchemaNode | undefined): boolean =>
  key === "properties" || (node !== undefined && childNodes(node).has(key));

/** Reports a field that is dropped, with all the validation of it and of the fields below it. */
export function dropAll(root: SchemaNode, label: string, why: string, log: MergeLog): void {
  for (const node of allNodes(root)) {
    const subject = subjectOf(label, node);
    const lost = Object.entries(without(node.schema, ["type", CEL_RULES, ...keywordsOf("documentation")]))
      .filter(([key]) => !holdsChildren(key, node))
      .map(([key, value]) => `${key}: ${shown(value)}`);
    if (lost.length > 0) log.note("dropped", subject, `${lost.join(", ")}: ${why}`);
    else if (node === root && node.field.segments.length > 0) log.note("dropped", subject, why);
    for (const entry of listAt(node.schema, [CEL_RULES]))
      log.note("dropped", subject, `${describeRule(entry)}: ${why}`);
  }
}

/** Whether the existing CRD's value of a keyword is kept, when the generated CRD's differs. */
function existingWins({ existing, generated, base }: Trio, log: MergeLog): boolean {
  return (
    !isEqual(existing, base) && (generated === undefined || (log.isThreeWay && isEqual(generated, base)))
  );
}

/**
 * Finds a looser value that the generator has moved into an `allOf`.
 * Keeping the field's own old keyword would cancel that change.
 */
function looserInAllOf(key: string, { existing, generated, base }: SchemaNodes): unknown {
  const values = isOrdered(key) && generated.schema[key] === undefined ? valuesOf(key, generated.schema) : [];
  const known = valuesOf(key, base?.schema ?? without(existing.schema, [key]));
  const isLooser = values.every((value) => !isAsStrict(key, existing.schema[key], value));
  return isLooser && !isEqual(values, known) ? values[0] : undefined;
}

function keywordTrio(key: string, nodes: SchemaNodes): Trio {
  const trio = member(trioOf(nodes), key);
  return trio.existing === undefined
    ? trio
    : { ...trio, generated: trio.generated ?? looserInAllOf(key, nodes) };
}

function mergeValidation(key: string, nodes: SchemaNodes, log: MergeLog): void {
  const subject = subjectOf(nodes.label, nodes.existing);
  const trio = keywordTrio(key, nodes);
  if (meansTheSame(trio, key)) return;
  const bound = keywordTrio(BOUND_OF.get(key) ?? key, nodes);

  if (!existingWins(trio, log)) {
    if (trio.generated === undefined) drop(trio.existing, subject, key, log);
    else override(trio, subject, key, log);
  } else if (!isEqual(bound.existing, bound.generated) && !existingWins(bound, log)) {
    const isHarmless = isAsStrict(BOUND_OF.get(key) ?? key, bound.existing, bound.generated);
    log.note(
      "dropped",
      subject,
      `${key}: its ${BOUND_OF.get(key)} was overridden`,
      isHarmless ? "none" : "loss",
    );
  } else if (isJunctor(key)) {
    keepJunctor(trio, key, nodes, log);
  } else {
    keep(trio, subject, key, log);
  }
}

function mergeRequired(nodes: SchemaNodes, log: MergeLog): void {
  const subject = subjectOf(nodes.label, nodes.existing);
  const trio = member(trioOf(nodes), "required");
  const [existing, generated, base] = [
    listAt(trio.existing, []),
    listAt(trio.generated, []),
    listAt(trio.base, []),
  ];
  const lost = existing.filter((name) => !generated.includes(name));
  const stays = (name: unknown): boolean =>
    propertyNames(nodes.result.schema).includes(String(name)) ||
    !propertyNames(nodes.base?.schema ?? {}).includes(String(name));
  const added = lost.filter((name) => log.isThreeWay && !base.includes(name) && stays(name));
  const removed = generated.filter((name) => base.includes(name) && !existing.includes(name));

  for (const name of lost) {
    if (added.includes(name)) log.note("kept", subject, `required: ${name}`);
    else
      log.note(
        "dropped",
        subject,
        `required: ${name}: ${log.isThreeWay ? "the generator dropped it" : "it is structure; --base keeps a hand edit"}`,
      );
  }
  for (const name of removed) log.note("kept", subject, `the removal of required: ${name}`);
  if (added.length + removed.length === 0) return;
  const merged = [...generated.filter((name) => !removed.includes(name)), ...added];
  if (merged.length === 0) log.carry({ ...trio, existing: undefined });
  else log.set(trio.generatedPath, merged);
}

function mergeKeyword(key: string, nodes: SchemaNodes, log: MergeLog): void {
  const trio = member(trioOf(nodes), key);
  // Nearly every regeneration rewords a description. Only a base can show that the lost words were written by hand.
  const isReworded =
    roleOf(key) === "documentation" &&
    trio.generated !== undefined &&
    (!log.isThreeWay || isEqual(trio.existing, trio.base));
  if (roleOf(key) === "validation") mergeValidation(key, nodes, log);
  else if (key === CEL_RULES) mergeCelRules(trio, nodes, log);
  else if (key === "required") mergeRequired(nodes, log);
  else if (!isReworded) mergeValue(trio, subjectOf(nodes.label, nodes.existing), key, log);
  else if (!log.isThreeWay && !meansTheSame(trio, key)) log.reworded++;
}

/** Merges a field that only one of the existing and the generated CRD has, or that has different types in the two. */
function mergeUnpaired(
  trio: Trio,
  existing: SchemaNode | undefined,
  subject: string,
  label: string,
  log: MergeLog,
): void {
  if (isEqual(trio.existing, trio.generated)) return;
  if (log.isThreeWay && !isEqual(trio.existing, trio.base) && isEqual(trio.generated, trio.base)) {
    log.carry(trio);
    log.note(
      "kept",
      subject,
      `the field as it was ${existing === undefined ? "removed" : "written"} by hand`,
    );
  } else if (existing === undefined) {
    log.note("overridden", subject, "the removal of the field, which the generator changed");
  } else {
    dropAll(
      existing,
      label,
      trio.generated === undefined ? "the field is gone" : "the field's type changed",
      log,
    );
  }
}

function mergeChildren(nodes: SchemaNodes, log: MergeLog): void {
  const { label, result } = nodes;
  const [existing, generated] = [childNodes(nodes.existing), childNodes(nodes.generated)];
  const base = nodes.base && childNodes(nodes.base);
  const merged = childNodes(result);
  for (const [key, child] of new Map([...(base ?? []), ...existing])) {
    const [ours, theirs] = [existing.get(key), generated.get(key)];
    if (ours && theirs && typeOf(ours.schema) === typeOf(theirs.schema)) {
      const below = merged.get(key) ?? { ...theirs, parent: result };
      mergeSchemas({ existing: ours, generated: theirs, base: base?.get(key), result: below, label }, log);
      continue;
    }
    const steps = key.startsWith("properties.") ? ["properties", key.slice("properties.".length)] : [key];
    mergeUnpaired(steps.reduce(member, trioOf(nodes)), ours, subjectOf(label, child), label, log);
  }
}

export function mergeSchemas(nodes: SchemaNodes, log: MergeLog): void {
  // Keywords are read only here, and property names only in `childNodes`, so a field called `pattern` is
  // never taken for the keyword.
  for (const key of new Set([...keysOf(trioOf(nodes)), ...keywordsOf("permission")]))
    if (!holdsChildren(key, nodes.existing) && !holdsChildren(key, nodes.base)) mergeKeyword(key, nodes, log);
  mergeChildren(nodes, log);
}
