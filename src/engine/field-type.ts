import { Path } from "../field/path.js";
import { type JsonObject, own } from "../formats/json.js";
import { classify, MISTYPED } from "../validator/classify.js";
import { Fingerprints } from "../validator/fingerprints.js";
import type { Shape } from "../validator/shape.js";
import type { TypeNode } from "./type-tree.js";
import type { OnViolation, Write } from "./violations.js";

/** A value, and the way back from it to the object. */
interface Place {
  readonly node: TypeNode;
  readonly value: unknown;
  readonly name: string | number;
  readonly parent: Place | undefined;
  /** Kept, so that a large item is fingerprinted once however many faults it has. */
  pairing?: string;
}

type OnMismatch = (place: Place) => void;

function walk(
  node: TypeNode,
  value: unknown,
  name: string | number,
  parent: Place | undefined,
  found: OnMismatch,
): void {
  const read = classify(value, node.shape, node.slot);
  if (read === MISTYPED) found({ node, value, name, parent });
  else if (read !== undefined && node.shape.kind !== "scalar")
    walkMembers({ node, value: read, name, parent }, found);
}

function walkMembers(place: Place, found: OnMismatch): void {
  const { node, value } = place;
  if (node.every === undefined) {
    for (const child of node.named)
      walk(child, own(value as JsonObject, child.name), child.name, place, found);
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) walk(node.every, value[index], index, place, found);
  } else {
    for (const [key, member] of Object.entries(value as JsonObject))
      walk(node.every, member, key, place, found);
  }
}

function pathOf({ parent, node, name }: Place): Path {
  if (parent === undefined) return Path.root;
  if (typeof name === "number") return pathOf(parent).index(name);
  return node.slot === "key" ? pathOf(parent).key(name) : pathOf(parent).child(name);
}

/** The way to a mistyped value, with items named as they pair, and the value itself. */
function identify(mismatch: Place, fingerprints: Fingerprints): string {
  const parts: (string | number)[] = [fingerprints.json(mismatch.value)];
  let isInnermostList = true;
  for (let place = mismatch; place.parent !== undefined; place = place.parent) {
    const { shape } = place.parent.node;
    if (shape.kind !== "list") {
      parts.push(fingerprints.json(place.name));
    } else if (isInnermostList) {
      place.pairing ??= fingerprints.pairing(place.value, shape, true);
      parts.push(place.pairing);
      isInnermostList = false;
    } else {
      parts.push(fingerprints.pairing(place.value, shape, false));
    }
  }
  return parts.join();
}

function typeName(shape: Shape): string {
  if (shape.kind === "scalar") return shape.types.join(" or ");
  return shape.kind === "list" ? "array" : "object";
}

export function findTypeViolations(tree: TypeNode, { object, old }: Write, onViolation: OnViolation): void {
  let stored: { fingerprints: Fingerprints; mismatches: Set<string> } | undefined;

  function isForgiven(place: Place): boolean {
    if (stored === undefined) {
      const fingerprints = new Fingerprints("loose");
      const mismatches = new Set<string>();
      walk(tree, old, "", undefined, (oldPlace) => mismatches.add(identify(oldPlace, fingerprints)));
      stored = { fingerprints, mismatches };
    }
    return stored.mismatches.size > 0 && stored.mismatches.has(identify(place, stored.fingerprints));
  }

  walk(tree, object, "", undefined, (place) => {
    const detail = `must be of type ${typeName(place.node.shape)}`;
    onViolation(
      { reason: "FieldValueTypeInvalid", path: pathOf(place), value: place.value, detail },
      isForgiven(place),
    );
  });
}
