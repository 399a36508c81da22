import { assuming, choose, concat, isTrue, TRUE } from "../../base/cel/logic.js";
import { type Cel, call, index, literal, node } from "../../base/cel/tree.js";
import { printable } from "../../base/text/printing.js";
import { findingMessage } from "../../engine/finding.js";
import type { EnforcedRule } from "../../engine/registry/enforced.js";
import type { Mode } from "../../engine/registry/modes.js";
import { errorDetail, type Reason, withRuleId } from "../../k8s/field/error.js";
import { MAX_KEY_LENGTH, Path } from "../../k8s/field/path.js";
import type { CelContext } from "../../rules/cel/context.js";
import type { CelForm } from "../../rules/checks/check.js";
import { roomForValues } from "../../rules/checks/shown-values.js";
import type { Place } from "../../rules/passes/place.js";
import { toCel } from "../../rules/passes/to-cel.js";
import { isOverMap } from "../../rules/tree/inspect.js";
import type { Loop } from "../../rules/tree/nodes.js";
import { isOfWorkload } from "../../rules/workloads/view.js";
import type { PolicyInput } from "./input.js";
import type { CelOverrides } from "./overrides.js";
import { celPrintable, celShown } from "./shown-value.js";

export const BREAK: Cel = node("literal", String.raw`"\n"`);

type Piece = string | Cel;

function joined(pieces: readonly Piece[]): Cel {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    if (typeof piece === "string" && typeof merged.at(-1) === "string") merged.push(merged.pop() + piece);
    else merged.push(piece);
  }
  return concat(merged.map((piece) => (typeof piece === "string" ? literal(piece) : piece)));
}

function indexText(loop: Loop, context: CelContext): Cel {
  const key = context.keyOf(loop);
  return isOverMap(loop) ? celPrintable(key, MAX_KEY_LENGTH) : call("string", key);
}

function pathPieces({ path, loops }: Place, context: CelContext, podPaths: PolicyInput["podPaths"]): Piece[] {
  const waiting = [...loops];
  const pieces = path.segments.map((segment, at): Piece[] => {
    if (segment.type === "each") return ["[", indexText(waiting.shift() as Loop, context), "]"];
    return [`${segment.type === "property" && at > 0 ? "." : ""}${new Path([segment])}`];
  });
  if (podPaths === undefined || isOfWorkload(path)) return pieces.flat();
  if (pieces[0]?.[0] !== "containers") return [podPaths.prefix, ...pieces.flat()];
  if (pieces.length === 1) return [podPaths.prefix, "spec.containers"];
  return [index(podPaths.containers, context.keyOf(loops[0] as Loop)), ...pieces.slice(2).flat()];
}

/** A rule, as a policy runs it. */
export interface PolicyRule extends EnforcedRule, Pick<PolicyInput, "podPaths" | "entersScope"> {
  /** The policy's action. */
  readonly mode: Mode;
  readonly overrides: CelOverrides;
}

/** `field: message [rule]`, for use where `fails` is true. */
export function messageLine(
  { id, mode, podPaths }: PolicyRule,
  form: CelForm,
  context: CelContext,
  fails: Cel,
): Cel {
  const { place, detail, message, reason, mustBePresent } = form;
  const denies = mode === "deny";
  const labelOf = (why: Reason): string =>
    findingMessage({
      rule: id,
      error: { reason: why, path: place.path, detail: "." },
      denies,
      outcome: denies ? "denied" : "warned",
    }).slice(0, -1);
  const isPresent = mustBePresent && denies ? assuming(fails, toCel(mustBePresent, context).isPresent) : TRUE;
  const bare = (why: Reason): Cel => literal(labelOf(why).slice(0, -": ".length));
  const label = isTrue(isPresent)
    ? [labelOf(reason)]
    : [choose(isPresent, bare(reason), bare("FieldValueRequired")), ": "];
  const words = message?.map((piece) =>
    typeof piece === "string" ? printable(piece) : celShown(piece, context, roomForValues(message)),
  ) ?? [errorDetail({ reason, path: place.path, detail })];
  return joined([...pathPieces(place, context, podPaths), ": ", ...label, ...words, withRuleId("", id)]);
}
