import { expect, test } from "vitest";
import { emptyCountsAsSet } from "../../../src/generate/openapi/empty-objects.js";
import { object, text } from "../../support/crds.js";

test.each([
  ["a", "has(self.a)", true],
  ["a", "has(self.a.b)", false],
  ["a.b", "has(self.a__dot__b)", true],
  ["a.b", "has(self.a.b)", false],
])("an empty %s counts as set under the rule %s: %s", (name, rule, isSet) => {
  const schema = object({ b: text() });
  const parent = object({ [name]: schema }, { "x-kubernetes-validations": [{ rule }] });
  expect(emptyCountsAsSet({ name, parent, written: schema, resolved: schema })).toBe(isSet);
});
