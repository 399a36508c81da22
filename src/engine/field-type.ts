import { Fingerprints } from "../base/json/fingerprints.js";
import { type JsonObject, valueAt } from "../base/json/values.js";
import type { Selector } from "../rules/expression/expression.js";
import type { Frame } from "../rules/expression/frame.js";
import { pathAt, someItem } from "../rules/expression/loop.js";
import { remember } from "../rules/expression/remember.js";
import type { Identify } from "../rules/ratchet/likeness.js";
import { pairingIdentifier } from "../rules/ratchet/pairing.js";
import { MISTYPED } from "../rules/schema/classify.js";
import type { Shape } from "../rules/schema/shape.js";
import type { TypeNode } from "./type-tree.js";
import type { OnViolation } from "./violations.js";

type OnMismatch = (field: Selector, value: unknown) => void;

/** `written` is the field's value as it stands in the object. */
function walk({ field, named, every }: TypeNode, written: unknown, frame: Frame, found: OnMismatch): void {
  const value = field.read(frame.values[field.base]);
  if (value === MISTYPED) {
    found(field, written);
  } else if (value !== undefined && every !== undefined) {
    const { loop, node } = every;
    someItem(loop, frame, () =>
      walk(node, (value as JsonObject)[frame.keys[loop.slot] as string], frame, found),
    );
  } else if (value !== undefined) {
    for (const [name, node] of named) walk(node, valueAt(value, [name]), frame, found);
  }
}

/** Gives a function that names a wrong value and the way to it, with items named as they pair. */
function mismatchIdentifier(): (field: Selector, value: unknown, frame: Frame) => string {
  const fingerprints = new Fingerprints();
  const pairings = new Map<string, Identify>();
  return ({ loops, source }, value, frame) => {
    const innermostList = loops.findLast(({ key }) => key === undefined);
    const items = loops.map((loop) => {
      const name = `${loop.slot} ${loop === innermostList}`;
      // Kept, so that a large item is fingerprinted once however many faults it has.
      if (!pairings.has(name))
        pairings.set(
          name,
          remember(loop.item, pairingIdentifier(loop, loop === innermostList, fingerprints)),
        );
      return pairings.get(name)?.(frame);
    });
    return `${fingerprints.text(source)} ${items} ${fingerprints.json(value)}`;
  };
}

function openApiType(shape: Shape): string {
  if (shape.kind === "scalar") return shape.types.join(" or ");
  return shape.kind === "list" ? "array" : "object";
}

export function findTypeViolations(tree: TypeNode, frame: Frame, onViolation: OnViolation): void {
  const identify = mismatchIdentifier();
  let stored: Set<string> | undefined;

  function storedMismatches({ old, forgives }: Frame): Set<string> {
    const mismatches = new Set<string>();
    if (old !== undefined && forgives)
      walk(tree, undefined, old, (field, value) => mismatches.add(identify(field, value, old)));
    return mismatches;
  }

  walk(tree, undefined, frame, (field, value) => {
    stored ??= storedMismatches(frame);
    onViolation(
      {
        reason: "FieldValueTypeInvalid",
        path: pathAt(field.place, frame),
        value,
        detail: `must be of type ${openApiType(field.type)}`,
      },
      stored.size > 0 && stored.has(identify(field, value, frame)),
    );
  });
}
