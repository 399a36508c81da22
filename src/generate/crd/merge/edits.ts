import { isDeepStrictEqual as isEqual } from "node:util";
import { includesEqual, isObject, valueAt } from "../../../base/json/values.js";
import { shorten } from "../../../base/text/printing.js";
import { KEYWORDS, roleOf } from "../../../k8s/structural/keyword-table.js";
import { isAsStrict, isOrdered } from "../../../k8s/structural/strictness.js";
import { type MergeLog, shown, type Trio } from "./log.js";

/** The value that each setting outside the schemas has when it is left out, by its name in the report. */
const IMPLIED: ReadonlyMap<string, unknown> = new Map<string, unknown>([
  ["deprecated", false],
  ["subresources", {}],
  ["spec.preserveUnknownFields", false],
  ["spec.conversion", { strategy: "None" }],
  ["spec.conversion.webhook.clientConfig.service.port", 443],
]);

/**
 * Matches keys such as `controller-gen.kubebuilder.io/version`.
 * Every upgrade of a generator changes them, which is no loss.
 */
const VERSION_STAMP = /^metadata\..*[/.-]version$/;

export function member(trio: Trio, key: string): Trio {
  return {
    existing: valueAt(trio.existing, [key]),
    generated: valueAt(trio.generated, [key]),
    base: valueAt(trio.base, [key]),
    existingPath: [...trio.existingPath, key],
    generatedPath: [...trio.generatedPath, key],
  };
}

export function keysOf({ existing, base }: Pick<Trio, "existing" | "base">): string[] {
  return [...new Set([existing, base].flatMap((one) => (isObject(one) ? Object.keys(one) : [])))];
}

export function meansTheSame({ existing, generated }: Trio, name: string): boolean {
  const implied = IMPLIED.get(name) ?? KEYWORDS.get(name)?.implied;
  return isEqual(existing ?? implied, generated ?? implied);
}

const shownAs = (name: string, value: unknown): string =>
  roleOf(name) === "documentation" ? shorten(shown(value), 100) : shown(value);

export function keep(trio: Trio, subject: string, name: string, log: MergeLog): void {
  log.carry(trio);
  log.note(
    "kept",
    subject,
    trio.existing === undefined ? `the removal of ${name}` : `${name}: ${shownAs(name, trio.existing)}`,
  );
}

export function override(
  { existing, generated }: Pick<Trio, "existing" | "generated">,
  subject: string,
  name: string,
  log: MergeLog,
  where = "",
): void {
  const change = `${where}${name}: ${shownAs(name, existing)} by ${shownAs(name, generated)}`;
  if (existing === undefined) log.note("overridden", subject, change);
  else if (isAsStrict(name, existing, generated))
    log.note("overridden", subject, `${change}, which is no looser`, "none");
  else if (isOrdered(name)) log.note("overridden", subject, `${change}, which is looser`);
  else log.note("overridden", subject, change, VERSION_STAMP.test(name) ? "none" : "loss");
}

export function drop(value: unknown, subject: string, name: string, log: MergeLog): void {
  const why = log.isThreeWay
    ? "the generator no longer emits it"
    : "it is not generated; --base keeps a hand edit";
  log.note("dropped", subject, `${name}: ${shownAs(name, value)}: ${why}`);
}

/**
 * Merges a value that is not validation.
 * A hand edit, which only a base can reveal, stays unless the generator changed the same value.
 */
export function mergeValue(trio: Trio, subject: string, name: string, log: MergeLog): void {
  const { existing, generated, base } = trio;
  if (meansTheSame(trio, name)) return;
  const isByHand = log.isThreeWay && !isEqual(existing, base);
  if (isByHand && (generated === undefined || isEqual(generated, base))) keep(trio, subject, name, log);
  else if (generated === undefined) drop(existing, subject, name, log);
  else if (isByHand || existing !== undefined || roleOf(name) === "permission")
    override(trio, subject, name, log);
}

/** Like `mergeValue`, for what lies outside the schemas. Each member of an object or a list is merged separately. */
export function mergeParts(trio: Trio, subject: string, name: string, log: MergeLog): void {
  const { existing, generated, base } = trio;
  const isHandList = log.isThreeWay && isEqual(generated, base);
  if (isObject(existing) && isObject(generated)) {
    for (const key of keysOf(trio)) mergeParts(member(trio, key), subject, `${name}.${key}`, log);
  } else if (Array.isArray(existing) && Array.isArray(generated) && !isHandList) {
    const lost = existing.filter((item) => !includesEqual(generated, item));
    if (lost.length > 0) log.note("dropped", subject, `${name}: ${shown(lost)}: the generated list lacks it`);
  } else {
    mergeValue(trio, subject, name, log);
  }
}
