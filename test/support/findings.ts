import { expect, test } from "vitest";
import { evaluate } from "../../src/engine/evaluate.js";
import { Registry } from "../../src/engine/registry/registry.js";
import { builtIn } from "../../src/index.js";
import { identityOf } from "../../src/k8s/identity.js";
import { Budget } from "../../src/rules/js/budget.js";

export const BUILT_IN = new Registry(Object.values(builtIn));

export function findings(object, old, { registry = BUILT_IN, user } = {}) {
  const found = [];
  const identity = identityOf(object);
  const write = { kind: registry.find(identity), version: identity.version, object, old, user };
  evaluate(write, Budget.unlimited(), (finding) => found.push(finding));
  return found;
}

/** Each finding as `rule field Reason`, with its outcome first unless that is `denied`. */
export function lines(object, old, options) {
  return findings(object, old, options).map(
    ({ outcome, rule, error }) =>
      `${outcome === "denied" ? "" : `${outcome}: `}${rule} ${error.path} ${error.reason.replace("FieldValue", "")}`,
  );
}

/** Rows of `[title, object, expected lines]`. */
export function creates(rows, options) {
  test.each(rows)("create: %s", (_, object, expected) =>
    expect(lines(object, undefined, options)).toEqual(expected),
  );
}

/** Rows of `[title, old, object, expected lines]`. */
export function updates(rows, options) {
  test.each(rows)("update: %s", (_, old, object, expected) =>
    expect(lines(object, old, options)).toEqual(expected),
  );
}
