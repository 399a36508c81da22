import { own } from "../formats/json.js";
import { classify, classifyOrphan, type Slot } from "./classify.js";
import { isStringShape, type Shape } from "./shape.js";

export type Read = (base: unknown) => unknown;

function stepInto(name: string): string {
  const key = JSON.stringify(name);
  return `if (typeof value !== "object" || value === null || Array.isArray(value)) return classifyOrphan(value);
    value = ${name in Object.prototype ? `own(value, ${key})` : `value[${key}]`};`;
}

/**
 * Gives a function that follows `names` and classifies what it finds. It is generated, as zod's are, because
 * V8 is several times faster at a property written in the code than at one shared loop over all of them.
 * The names come from a validator's schema, never from a request.
 */
export function compileRead(names: readonly string[], shape: Shape, slot: Slot): Read {
  const shortcut = isStringShape(shape) ? 'if (typeof value === "string" && value !== "") return value;' : "";
  const source = `return (value) => {
    ${names.map(stepInto).join("\n")}
    ${shortcut}
    return classify(value, shape, slot);
  };`;
  return new Function("own", "classify", "classifyOrphan", "shape", "slot", source)(
    own,
    classify,
    classifyOrphan,
    shape,
    slot,
  );
}
