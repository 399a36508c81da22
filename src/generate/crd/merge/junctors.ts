// Carries `oneOf`, `anyOf`, `allOf` and `not`, as far as they still fit the generated CRD.

import { isDeepStrictEqual as isEqual } from "node:util";
import { includesEqual, isObject, type JsonObject, listAt, valueAt } from "../../../base/json/values.js";
import { valuesOf } from "../../../k8s/structural/keyword-table.js";
import { JUNCTORS } from "../../../k8s/structural/keywords.js";
import { childNodes } from "../../../k8s/structural/nodes.js";
import { BOUND_OF, isAsStrict, isOrdered } from "../../../k8s/structural/strictness.js";
import { keep, override } from "./edits.js";
import { type MergeLog, shown, type Trio } from "./log.js";
import { type SchemaNodes, subjectOf } from "./nodes.js";
import { fieldsNamedBy, vanishedBelow } from "./vanished.js";

type Sides = Pick<SchemaNodes, "existing" | "generated" | "base" | "label">;

/** Steps into a child schema of each CRD. Returns `undefined` unless the existing and the generated CRD both have it. */
function sidesBelow({ existing, generated, base, label }: Sides, key: string): Sides | undefined {
  const [ours, theirs] = [childNodes(existing).get(key), childNodes(generated).get(key)];
  return (
    ours && theirs && { existing: ours, generated: theirs, base: base && childNodes(base).get(key), label }
  );
}

/**
 * The values of a keyword that the generator has newly set.
 * A branch that narrows an unchanged value does so on purpose.
 */
function newValues(key: string, { existing, generated, base }: Sides): unknown[] {
  const known = base ? valuesOf(key, base.schema) : [existing.schema[key]];
  return valuesOf(key, generated.schema).filter((value) => !includesEqual(known, value));
}

const isEmpty = (value: unknown): boolean =>
  typeof value === "object" && Object.keys(value ?? {}).length === 0;

function survivingMember(key: string, value: unknown, sides: Sides, log: MergeLog): unknown {
  const below = (step: string, branch: unknown): unknown => {
    const inner = sidesBelow(sides, step);
    return inner ? surviving(branch, inner, log) : branch;
  };
  if (key === "items") return below(key, value);
  if (key === "allOf")
    return listAt(value, [])
      .map((one) => surviving(one, sides, log))
      .filter((one) => !isEmpty(one));
  if (key === "properties" && isObject(value)) {
    const members = Object.entries(value).map(([name, one]) => [name, below(`properties.${name}`, one)]);
    return Object.fromEntries(members.filter(([, one]) => !isEmpty(one)));
  }
  const changed = newValues(key, sides);
  if (changed.length === 0 || changed.some((one) => isAsStrict(key, value, one))) return value;
  const subject = subjectOf(sides.label, sides.existing);
  if (isOrdered(key)) {
    override({ existing: value, generated: changed[0] }, subject, key, log, "in allOf, ");
    return undefined;
  }
  if (key === "pattern" || key === "multipleOf" || key === "format")
    log.note(
      "review",
      subject,
      `the ${key} ${shown(value)} of the kept allOf holds beside the generated ${shown(changed[0])}`,
    );
  return value;
}

/**
 * Removes from a branch of an `allOf` what the generator overrides.
 * Such a branch always applies, so it is treated like the field's own keywords.
 */
function surviving(branch: unknown, sides: Sides, log: MergeLog): unknown {
  if (!isObject(branch)) return branch;
  const members = Object.entries(branch).flatMap(([key, value]) => {
    const rest = survivingMember(key, value, sides, log);
    return rest === undefined || (isEmpty(rest) && !isEmpty(value)) ? [] : [[key, rest]];
  });
  const result: JsonObject = Object.fromEntries(members);
  for (const [flag, bound] of BOUND_OF) if (result[bound] === undefined) delete result[flag];
  return result;
}

/** Finds the new enum values of fields on which a junctor branches, since it may have no branch for them. */
function collectNewCases(branch: unknown, sides: Sides, found: Set<string>): void {
  for (const one of [branch].flat().filter(isObject)) {
    for (const key of JUNCTORS) collectNewCases(one[key], sides, found);
    for (const [key, child] of childNodes({ ...sides.existing, schema: one })) {
      const inner = sidesBelow(sides, key);
      if (inner === undefined) continue;
      const old = valuesOf("enum", inner.existing.schema).flat();
      const added = newValues("enum", inner)
        .flat()
        .filter((value) => !includesEqual(old, value));
      if (valueAt(child.schema, ["enum"]) && added.length > 0) found.add(`${shown(added)} of ${child.field}`);
      collectNewCases(child.schema, inner, found);
    }
  }
}

export function keepJunctor(trio: Trio, key: string, nodes: SchemaNodes, log: MergeLog): void {
  const subject = subjectOf(nodes.label, nodes.existing);
  const vanished = vanishedBelow(nodes.existing, nodes.result);
  function fits(part: unknown, name: string): boolean {
    const gone = fieldsNamedBy(part, nodes.existing).find((field) =>
      vanished.some(({ id }) => id === field.id),
    );
    if (gone)
      log.note(
        "dropped",
        subject,
        `${name}: ${shown(part)}: it names ${gone}, which is gone or changed type`,
      );
    return gone === undefined;
  }

  let rest = trio.existing;
  if (key === "allOf" && rest !== undefined) {
    // The branches of an `allOf` are independent, so each is kept or dropped by itself.
    const branches = listAt(rest, []).filter((branch) => fits(branch, "part of allOf"));
    rest = survivingMember(key, branches, nodes, log);
    if (isEmpty(rest) || isEqual(rest, trio.generated)) return;
  } else if (!fits(rest, key)) {
    return;
  }
  keep({ ...trio, existing: rest }, subject, key, log);
  const cases = new Set<string>();
  collectNewCases(rest, nodes, cases);
  for (const one of cases)
    log.note("review", subject, `the kept ${key} may refuse the generated values ${one}`);
}
