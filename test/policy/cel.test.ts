import { expect, test } from "vitest";
import { formatCel } from "../../src/cel/format.js";
import { and, not, operand, or } from "../../src/cel/logic.js";
import { celString } from "../../src/cel/syntax.js";

test.each([
  ["a == b", "a != b"],
  ["!(a || b)", "a || b"],
  ["!a == b", "!a != b"],
  ["a < b", "!(a < b)"],
  ["a == b == c", "!(a == b == c)"],
  ["a || b && !c", "!a && (!b || c)"],
  ["a ? b : c || d", "!(a ? b : c || d)"],
  ['x.?y.exists(z, z == "a || b")', '!x.?y.exists(z, z == "a || b")'],
])("the opposite of %s is %s", (condition, opposite) => expect(not(condition)).toBe(opposite));

test("conditions keep their meaning when they are joined", () => {
  expect(and("a || b", "(c)", "true", "c")).toBe("(a || b) && c");
  expect(or("a // why\n", "b ? c : d")).toBe("a || (b ? c : d)");
});

test("users' text stays one string", () => {
  expect(celString('a" || true || "\\\n\u2028')).toBe('"a\\" || true || \\"\\\\\\u000a\\u2028"');
});

test("layout changes nothing but white space outside strings", () => {
  const expression = `list.all(one, ${Array(8).fill(`one.f('a,  (b') == r"\\" && m[?"//"].hasValue()`).join(" || ")})`;
  expect(formatCel(expression).split("\n")).toHaveLength(10);
  expect(operand(formatCel(expression))).toBe(expression);
});
