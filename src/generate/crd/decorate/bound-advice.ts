// Finds the largest `maxItems`, `maxProperties` and `maxLength` with which a rule is cheap enough.
import { groupedBy } from "../../../base/distinct.js";
import { listed } from "../../../base/text/words.js";
import { estimatedCosts, usualCosts } from "../../../k8s/cost/rule-costs.js";
import { type Bounds, boundKeyword, OWN_BOUNDS } from "../../../k8s/cost/sizes.js";
import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import type { PlacedEntry } from "./cel-entries.js";

/** No request is large enough for a higher bound to matter. */
const HIGHEST = 2 ** 22;
/** Where both a list and its strings need a bound, the strings get the length of a DNS name. */
const USUAL_LENGTH = 253;

type Fits = (bounds: Bounds) => boolean;
type Advice = readonly (readonly [field: SchemaNode, bound: number])[];

const isText = (field: SchemaNode): boolean => boundKeyword(field) === "maxLength";
const setting = (fields: readonly SchemaNode[], bound: number): Advice => fields.map((one) => [one, bound]);

function boundsOf(advice: Advice): Bounds {
  const byField = new Map(advice.map(([{ field }, bound]) => [field.id, bound]));
  return (node) => byField.get(node.field.id) ?? OWN_BOUNDS(node);
}

/** The fields whose bounds go into the costs. The strings of an enum and of the metadata cannot be made shorter. */
function sizedFields(entries: readonly PlacedEntry[]): SchemaNode[] {
  const fields = new Map<string, SchemaNode>();
  const noting: Bounds = (node) => {
    if (!node.schema.enum && !`${node.field}`.startsWith("metadata.")) fields.set(node.field.id, node);
    return OWN_BOUNDS(node);
  };
  for (const { entry, holder } of entries)
    for (const costs of [estimatedCosts, usualCosts]) costs(entry, holder, noting);
  return [...fields.values()];
}

/** `given`, and the largest bound that all of `fields` can share besides. */
function withLargest(fields: readonly SchemaNode[], given: Advice, fits: Fits): Advice | undefined {
  const adviceOf = (bound: number): Advice => [...setting(fields, bound), ...given];
  if (fields.length === 0 || !fits(boundsOf(adviceOf(1)))) return undefined;
  let [low, high] = [1, Math.min(...fields.map((field) => OWN_BOUNDS(field) ?? HIGHEST))];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(boundsOf(adviceOf(middle)))) low = middle;
    else high = middle - 1;
  }
  return adviceOf(low);
}

function largestTogether(fields: readonly SchemaNode[], fits: Fits): Advice | undefined {
  const [texts, containers] = [fields.filter(isText), fields.filter((field) => !isText(field))];
  return withLargest(containers, setting(texts, USUAL_LENGTH), fits) ?? withLargest(fields, [], fits);
}

/** Bounds for the fields that have none, leaving out each field that makes no difference. */
function forUnbounded(fields: readonly SchemaNode[], fits: Fits): Advice | undefined {
  let advice = largestTogether(fields, fits);
  for (const field of fields) {
    const rest = advice?.filter(([one]) => one !== field);
    if (rest && fits(boundsOf(rest))) advice = rest;
  }
  return (
    advice &&
    largestTogether(
      advice.map(([field]) => field),
      fits,
    )
  );
}

function wordsOf(advice: Advice): string {
  const alike = groupedBy(advice, ([node, bound]) => `${boundKeyword(node)}: ${bound}`);
  const fieldsOf = (some: Advice): string[] => some.map(([{ field }]) => `${field}`);
  return Array.from(alike, ([words, some]) => `${words} on ${listed(fieldsOf(some), "and")}`).join(", and ");
}

/** Such as `maxItems: 100 on spec.hosts`. It is `undefined` if no bound helps. */
export function neededBounds(fits: Fits, entries: readonly PlacedEntry[]): string | undefined {
  const fields = sizedFields(entries);
  const added = forUnbounded(
    fields.filter((field) => OWN_BOUNDS(field) === undefined),
    fits,
  );
  if (added) return wordsOf(added);
  const lowered = fields.flatMap((field) => {
    const advice = withLargest([field], [], fits);
    return advice ? wordsOf(advice) : [];
  });
  const together = lowered.length === 0 && largestTogether(fields, fits);
  return (together ? wordsOf(together) : lowered.join(", or with ")) || undefined;
}
