// Whether two objects have the same values behind a violation. cel-same-values.ts is the CEL form.
import type { Fingerprints } from "../../base/json/fingerprints.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { walkerOf } from "../js/walk.js";
import { readerOf, toJs } from "../passes/to-js.js";
import { MISTYPED } from "../schema/classify.js";
import { asField, asFieldIfSet, isOverMap } from "../tree/inspect.js";
import type { Expression } from "../tree/nodes.js";
import { type Behind, type ItemsBehind, type Likeness, loopsOf } from "./behind.js";

/** Gives the same text for two frames exactly when they have the same values. */
export type Summarize = (frame: Frame) => string;

export function joined(parts: readonly Summarize[]): Summarize {
  return (frame) => {
    let text = "";
    for (const part of parts) text += `${part(frame)},`;
    return text;
  };
}

/** A value of the wrong type is not the same as no value, though both evaluate as absent. */
function absenceOf(value: Expression): Summarize {
  const field = asField(value) ?? asFieldIfSet(value);
  if (field === undefined) return () => "";
  const read = readerOf(field);
  return (frame) => (read(frame.values[field.root.slot]) === MISTYPED ? "!" : "");
}

function valueSummary(value: Expression | undefined, fingerprints: Fingerprints): Summarize {
  if (value === undefined) return () => "";
  const [valueAt, absence] = [toJs(value), absenceOf(value)];
  return (frame) => {
    const found = valueAt(frame);
    return found === undefined ? absence(frame) : `${fingerprints.json(found)}`;
  };
}

function itemsSummary(
  { loop, of, only }: ItemsBehind,
  likeness: Likeness,
  fingerprints: Fingerprints,
): Summarize {
  const [summarizeItem, absence] = [summaryOf(of, likeness, fingerprints), absenceOf(loop.over)];
  const [walker, counts, hasFixedKeys] = [
    walkerOf(loop),
    only && toJs(only),
    isOverMap(loop) || loop.owner === "params",
  ];
  return (frame) => {
    const items: number[] = [];
    walker.some(frame, () => {
      if (counts?.(frame) === false) return;
      const key = hasFixedKeys ? fingerprints.json(frame.keys[loop.slot]) : "";
      items.push(fingerprints.text(`(${key} ${summarizeItem(frame)}`));
    });
    if (hasFixedKeys || likeness === "loose") items.sort((a, b) => a - b);
    return `${fingerprints.text(`<${items}${absence(frame)}`)}`;
  };
}

/** `depth` is the number of loops that the result is called in. What lies outside the innermost is worked out once. */
export function summaryOf(
  behind: readonly Behind[],
  likeness: Likeness,
  fingerprints: Fingerprints,
  depth = 0,
): Summarize {
  const parts = behind.map((one) => {
    const summarize =
      "loop" in one ? itemsSummary(one, likeness, fingerprints) : valueSummary(one[likeness], fingerprints);
    const loops = loopsOf(one);
    return loops.length < depth ? remember({ loops }, summarize) : summarize;
  });
  return joined(parts);
}
