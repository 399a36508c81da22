import { isDeepStrictEqual as isEqual } from "node:util";
import { type JsonObject, listAt } from "../formats/json.js";
import { allNodes, CEL_RULES, childNodes, propertyNames, type SchemaNode } from "./definitions.js";
import { mergeCelRules } from "./merge-cel.js";
import { keep, keysOf, member, mergeHandEdits, override } from "./merge-edits.js";
import { brief, type MergeLog, type Trio } from "./merge-log.js";
import { fieldsNamedBy, JUNCTORS, typeOf, vanishedBelow } from "./vanished.js";

const BOUNDS: readonly (readonly [low: string, high: string])[] = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
];
/** Each says how to read a bound, and means nothing beside another. */
const BOUND_OF: ReadonlyMap<string, string> = new Map([
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
]);
const VALIDATION: readonly string[] = [
  ...BOUNDS.flat(),
  ...BOUND_OF.keys(),
  ...JUNCTORS,
  ...["multipleOf", "uniqueItems", "pattern", "enum", "format"],
];
/** These refuse objects too, but they also shape merging and storage, so the generator decides. */
const STRUCTURE: readonly string[] = ["x-kubernetes-list-type", "x-kubernetes-list-map-keys"];

/** One field's schema in the three CRDs. */
export interface Nodes {
  readonly existing: SchemaNode;
  readonly generated: SchemaNode;
  readonly base: SchemaNode | undefined;
  /** The CRD and the version. */
  readonly label: string;
}

const placeOf = (label: string, { field }: SchemaNode): string => `${label} ${field.toString() || "(root)"}`;

function trioOf({ existing, generated, base }: Nodes): Trio {
  return {
    existing: existing.schema,
    generated: generated.schema,
    base: base?.schema,
    existingPath: existing.path,
    generatedPath: generated.path,
  };
}

export function dropAll(root: SchemaNode, label: string, why: string, log: MergeLog): void {
  for (const node of allNodes(root)) {
    const lost = Object.keys(node.schema).filter((key) => VALIDATION.includes(key) || key === CEL_RULES);
    if (lost.length > 0) log.note("dropped", placeOf(label, node), `${lost.join(", ")}: ${why}`);
  }
}

/** Fields that only a hand wrote stay in a three-way merge, so they have not vanished. */
function vanishedFields({ existing, generated, base }: Nodes, log: MergeLog): string[] {
  const fields = vanishedBelow(existing, generated);
  if (!log.isThreeWay || base === undefined) return fields;
  const changedByGenerator = vanishedBelow(base, generated);
  return fields.filter((field) => changedByGenerator.includes(field));
}

function keepJunctor(trio: Trio, key: string, nodes: Nodes, log: MergeLog): void {
  const place = placeOf(nodes.label, nodes.existing);
  const vanished = vanishedFields(nodes, log);
  const goneIn = (branch: unknown): string[] =>
    fieldsNamedBy(branch, nodes.existing).filter((field) => vanished.includes(field));
  const [gone] = goneIn(trio.existing);
  if (gone === undefined) {
    keep(trio, place, key, log);
    return;
  }
  // The branches of an allOf stand each on its own.
  const rest =
    key === "allOf" ? listAt(trio.existing, []).filter((branch) => goneIn(branch).length === 0) : [];
  log.note(
    "dropped",
    place,
    `${rest.length > 0 ? "part of " : ""}${key}: it names ${gone}, which is gone or changed type`,
  );
  if (rest.length > 0) {
    log.set(trio.generatedPath, rest);
    log.note("kept", place, `${key}: ${brief(rest)}`);
  }
}

/** Whether the existing CRD's word on a keyword, which differs from the generated one's, is the last. */
function existingWins({ existing, generated, base }: Trio, log: MergeLog): boolean {
  return (
    !isEqual(existing, base) && (generated === undefined || (log.isThreeWay && isEqual(generated, base)))
  );
}

function mergeValidation(key: string, nodes: Nodes, log: MergeLog): void {
  const place = placeOf(nodes.label, nodes.existing);
  const trio = member(trioOf(nodes), key);
  if (isEqual(trio.existing, trio.generated)) return;
  const bound = member(trioOf(nodes), BOUND_OF.get(key) ?? key);

  if (!existingWins(trio, log)) {
    if (trio.generated === undefined) log.note("dropped", place, `${key}: the generator no longer emits it`);
    else if (trio.existing !== undefined) override(trio, place, key, log);
  } else if (!isEqual(bound.existing, bound.generated) && !existingWins(bound, log)) {
    log.note("dropped", place, `${key}: its ${BOUND_OF.get(key)} was overridden`);
  } else if (JUNCTORS.includes(key)) {
    keepJunctor(trio, key, nodes, log);
  } else {
    keep(trio, place, key, log);
    flagContradiction(
      key,
      { ...nodes.existing.schema, ...nodes.generated.schema, [key]: trio.existing },
      place,
      log,
    );
  }
}

function flagContradiction(key: string, merged: JsonObject, place: string, log: MergeLog): void {
  const [low, high] = BOUNDS.find((pair) => pair.includes(key)) ?? [];
  if (low && high && Number(merged[low]) > Number(merged[high])) {
    log.note("review", place, `${low} is above ${high}, so nothing is valid`);
  }
  if (
    key === "enum" &&
    merged.default !== undefined &&
    !listAt(merged, ["enum"]).some((one) => isEqual(one, merged.default))
  ) {
    log.note("review", place, `the default ${brief(merged.default)} is not in the kept enum`);
  }
}

function mergeRequired(nodes: Nodes, log: MergeLog): void {
  const place = placeOf(nodes.label, nodes.existing);
  const trio = member(trioOf(nodes), "required");
  const [existing, generated, base] = [
    listAt(trio.existing, []),
    listAt(trio.generated, []),
    listAt(trio.base, []),
  ];
  const lost = existing.filter((name) => !generated.includes(name));
  const stays = (name: unknown): boolean =>
    propertyNames(nodes.generated.schema).includes(String(name)) ||
    !propertyNames(nodes.base?.schema ?? {}).includes(String(name));
  const added = lost.filter((name) => log.isThreeWay && !base.includes(name) && stays(name));
  const removed = generated.filter((name) => base.includes(name) && !existing.includes(name));

  for (const name of lost) {
    if (added.includes(name)) log.note("kept", place, `required: ${name}`);
    else
      log.note(
        "dropped",
        place,
        `required: ${name}: ${log.isThreeWay ? "the generator dropped it" : "it is structure; --base keeps a hand edit"}`,
      );
  }
  for (const name of removed) log.note("kept", place, `the removal of required: ${name}`);
  if (added.length + removed.length === 0) return;
  const merged = [...generated.filter((name) => !removed.includes(name)), ...added];
  if (merged.length === 0) log.carry({ ...trio, existing: undefined });
  else log.set(trio.generatedPath, merged);
}

function mergeKeyword(key: string, nodes: Nodes, log: MergeLog): void {
  const place = placeOf(nodes.label, nodes.existing);
  const trio = member(trioOf(nodes), key);
  if (VALIDATION.includes(key)) mergeValidation(key, nodes, log);
  else if (key === CEL_RULES) mergeCelRules(trio, () => vanishedFields(nodes, log), place, log);
  else if (key === "required") mergeRequired(nodes, log);
  else if (log.isThreeWay) mergeHandEdits(trio, place, key, log);
  else if (STRUCTURE.includes(key) && trio.generated === undefined) {
    log.note("dropped", place, `${key}: it is structure; --base keeps a hand edit`);
  }
}

/** A field that the existing and the generated CRD do not share, or not with one type. */
function mergeUnpaired(
  trio: Trio,
  existing: SchemaNode | undefined,
  place: string,
  label: string,
  log: MergeLog,
): void {
  if (log.isThreeWay && !isEqual(trio.existing, trio.base) && isEqual(trio.generated, trio.base)) {
    log.carry(trio);
    log.note("kept", place, `the field as it was ${existing === undefined ? "removed" : "written"} by hand`);
  } else if (existing !== undefined) {
    dropAll(
      existing,
      label,
      trio.generated === undefined ? "the field is gone" : "the field's type changed",
      log,
    );
  }
}

function mergeChildren(nodes: Nodes, log: MergeLog): void {
  const [existing, generated] = [childNodes(nodes.existing), childNodes(nodes.generated)];
  const base = nodes.base && childNodes(nodes.base);
  for (const [key, child] of new Map([...(base ?? []), ...existing])) {
    const [ours, theirs] = [existing.get(key), generated.get(key)];
    if (ours && theirs && typeOf(ours.schema) === typeOf(theirs.schema)) {
      mergeSchemas({ existing: ours, generated: theirs, base: base?.get(key), label: nodes.label }, log);
      continue;
    }
    const steps = key.startsWith("properties.") ? ["properties", key.slice("properties.".length)] : [key];
    mergeUnpaired(steps.reduce(member, trioOf(nodes)), ours, placeOf(nodes.label, child), nodes.label, log);
  }
}

export function mergeSchemas(nodes: Nodes, log: MergeLog): void {
  // Keywords are read only here, and property names only in `childNodes`: neither passes for the other.
  const holdsChildren = (key: string): boolean =>
    key === "properties" || [nodes.existing, nodes.base].some((node) => node && childNodes(node).has(key));
  for (const key of keysOf(trioOf(nodes))) if (!holdsChildren(key)) mergeKeyword(key, nodes, log);
  mergeChildren(nodes, log);
}
