import * as f from "../../src/index.js";

export const THING = { group: "test.example", versions: ["v1"], kind: "Thing", resource: "things" };

/** A validator of the kind Thing, whose `spec` has these fields. */
export const define = (spec, rules, more = {}) =>
  f.defineValidator({ ...THING, schema: f.z.object({ spec: f.z.object(spec) }), rules, ...more });

export const thing = (spec, metadata) => ({ apiVersion: "test.example/v1", kind: "Thing", metadata, spec });

/** Each error as `field Reason`, and each warning with `warning:` before it. */
export function outcome(validator, spec, old, user) {
  const { errors, warnings } = f.judge(validator, { object: thing(spec), old: old && thing(old), user });
  const line = ({ field, reason }) => `${field} ${reason.replace("FieldValue", "")}`;
  return [...errors.map(line), ...warnings.map((one) => `warning: ${line(one)}`)];
}
