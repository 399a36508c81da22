// Finds each field of the wrong type, once the quick test in registry/type-tree.ts has said that there may be one.
import { Fingerprints } from "../base/json/fingerprints.js";
import { type JsonObject, valueAt } from "../base/json/values.js";
import type { Frame } from "../rules/js/frame.js";
import { remember } from "../rules/js/remember.js";
import { pathAt, walkerOf } from "../rules/js/walk.js";
import { factsOf } from "../rules/passes/analyse.js";
import { idOf } from "../rules/passes/identity.js";
import { placeOf } from "../rules/passes/place.js";
import { readerOf } from "../rules/passes/to-js.js";
import { pairingSummary } from "../rules/ratchet/partners.js";
import type { Summarize } from "../rules/ratchet/same-values.js";
import { MISTYPED } from "../rules/schema/classify.js";
import type { Shape } from "../rules/schema/shape.js";
import { isOverMap, itemOf } from "../rules/tree/inspect.js";
import type { FieldNode } from "../rules/tree/nodes.js";
import type { TypeTree } from "./registry/type-tree.js";
import type { OnViolation } from "./violations.js";

type OnMismatch = (field: FieldNode, value: unknown) => void;

/** `written` is the field's value as it stands in the object. */
function walk({ field, named, every }: TypeTree, written: unknown, frame: Frame, found: OnMismatch): void {
  const value = readerOf(field)(frame.values[field.root.slot]);
  if (value === MISTYPED) {
    found(field, written);
  } else if (value !== undefined && every !== undefined) {
    const { loop, tree } = every;
    walkerOf(loop).some(frame, () =>
      walk(tree, (value as JsonObject)[frame.keys[loop.slot] as string], frame, found),
    );
  } else if (value !== undefined) {
    for (const [name, tree] of named) walk(tree, valueAt(value, [name]), frame, found);
  }
}

/** Gives a function whose text is the same for a wrong value and for the same one in the partner of its item. */
function mismatchSummary(): (field: FieldNode, value: unknown, frame: Frame) => string {
  const fingerprints = new Fingerprints();
  const pairings = new Map<string, Summarize>();
  return (field, value, frame) => {
    const { loops } = factsOf(field);
    const innermostList = loops.findLast((loop) => !isOverMap(loop));
    const items = loops.map((loop) => {
      const [name, byValue] = [`${loop.slot} ${loop === innermostList}`, loop === innermostList];
      // Remembered, so that a large item is fingerprinted once however many faults it has.
      if (!pairings.has(name))
        pairings.set(name, remember(factsOf(itemOf(loop)), pairingSummary(loop, byValue, fingerprints)));
      return pairings.get(name)?.(frame);
    });
    return `${fingerprints.text(idOf(field))} ${items} ${fingerprints.json(value)}`;
  };
}

function openApiType(shape: Shape): string {
  if (shape.kind === "scalar") return shape.types.join(" or ");
  return shape.kind === "list" ? "array" : "object";
}

export function findTypeViolations(tree: TypeTree, frame: Frame, onViolation: OnViolation): void {
  const summarize = mismatchSummary();
  let stored: Set<string> | undefined;

  function storedMismatches({ old, forgives }: Frame): Set<string> {
    const mismatches = new Set<string>();
    if (old !== undefined && forgives)
      walk(tree, undefined, old, (field, value) => mismatches.add(summarize(field, value, old)));
    return mismatches;
  }

  walk(tree, undefined, frame, (field, value) => {
    stored ??= storedMismatches(frame);
    const [path, detail] = [pathAt(placeOf(field), frame), `must be of type ${openApiType(field.type)}`];
    onViolation(
      { reason: "FieldValueTypeInvalid", path, value, detail },
      stored.size > 0 && stored.has(summarize(field, value, frame)),
    );
  });
}
