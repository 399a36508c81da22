import { assuming, choose, concat, isTrue, TRUE } from "../../base/cel/logic.js";
import { type Cel, call, index, literal, method, node } from "../../base/cel/tree.js";
import { findingMessage } from "../../engine/messages.js";
import type { EnforcedRule } from "../../engine/registry/enforced.js";
import { type Reason, withRuleId } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import type { CelForm } from "../../rules/checks/rule.js";
import type { CelScope, Loop, Place } from "../../rules/expression/expression.js";
import { isOfWorkload } from "../../rules/workloads/view.js";
import type { PolicyInput } from "./input.js";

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

/** A line break in a map's key would make the API server discard the whole message. */
function indexText(loop: Loop, scope: CelScope): Cel {
  const key = scope.keyOf(loop);
  return loop.key ? method(key, "replace", BREAK, literal("\\n")) : call("string", key);
}

function pathPieces({ path, loops }: Place, scope: CelScope, podPaths: PolicyInput["podPaths"]): Piece[] {
  const waiting = [...loops];
  const pieces = path.segments.map((segment, at): Piece[] => {
    if (segment.type === "each") return ["[", indexText(waiting.shift() as Loop, scope), "]"];
    return [`${segment.type === "property" && at > 0 ? "." : ""}${new Path([segment])}`];
  });
  if (podPaths === undefined || isOfWorkload(path)) return pieces.flat();
  if (pieces[0]?.[0] !== "containers") return [podPaths.prefix, ...pieces.flat()];
  if (pieces.length === 1) return [podPaths.prefix, "spec.containers"];
  return [index(podPaths.containers, scope.keyOf(loops[0] as Loop)), ...pieces.slice(2).flat()];
}

/** A rule, as a policy runs it. */
export interface PolicyRule extends EnforcedRule, Pick<PolicyInput, "podPaths" | "entersScope"> {}

/** `field: message [rule]`, for a place where `fails` is true. */
export function messageLine(
  { id, mode, podPaths }: PolicyRule,
  form: CelForm,
  scope: CelScope,
  fails: Cel,
): Cel {
  const { place, detail, reason, mustBePresent } = form;
  const field = pathPieces(place, scope, podPaths);
  const denies = mode === "deny";
  const message = (why: Reason, text: string): string =>
    findingMessage({
      rule: id,
      error: { reason: why, path: place.path, detail: text },
      denies,
      outcome: denies ? "denied" : "warned",
    });

  const isPresent = mustBePresent && denies ? assuming(fails, mustBePresent.cel(scope).isPresent) : TRUE;
  if (isTrue(isPresent)) return joined([...field, withRuleId(`: ${message(reason, detail)}`, id)]);
  const label = choose(isPresent, literal(message(reason, "")), literal(message("FieldValueRequired", "")));
  return joined([
    ...field,
    ": ",
    label,
    withRuleId(message(reason, detail).slice(message(reason, "").length), id),
  ]);
}
