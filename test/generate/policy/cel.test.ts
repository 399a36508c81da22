import { expect, test } from "vitest";
import { layOut } from "../../../src/base/cel/layout.js";
import { and, not, or } from "../../../src/base/cel/logic.js";
import { parseCel } from "../../../src/base/cel/parse.js";
import { celString } from "../../../src/base/cel/syntax.js";
import { node } from "../../../src/base/cel/tree.js";

test.each([
  ["a == b", "a != b"],
  ["!(a || b)", "a || b"],
  ["!a == b", "!a != b"],
  ["a < b", "a >= b"],
  ["a in b", "!(a in b)"],
  ["a == b == c", "(a == b) != c"],
  ["a || b && !c", "!a && (!b || c)"],
  ["a ? b : c || d", "!(a ? b : c || d)"],
  ['x.?y.exists(z, z == "a || b")', '!x.?y.exists(z, z == "a || b")'],
])("the opposite of %s is %s", (condition, opposite) => expect(not(parseCel(condition)).text).toBe(opposite));

const joined = (join, ...conditions) => join(...conditions.map(parseCel)).text;

test("conditions keep their meaning when they are joined, and lose what they repeat", () => {
  expect(joined(and, "a || b", "(c)", "true", "c")).toBe("(a || b) && c");
  expect(joined(or, "a // why\n", "b ? c : d")).toBe("a || (b ? c : d)");
  expect(joined(and, "a != null", "a == null || a.b")).toBe("a != null && a.b");
  expect(joined(and, "a", "!a")).toBe("false");
});

test("hand-written CEL stays one operand, even when it ends in a comment", () => {
  expect(not(node("verbatim", "a || b // why")).text).toBe("!(a || b // why\n)");
});

test("users' text stays one string", () => {
  expect(celString('a" || true || "\\\n\u2028')).toBe('"a\\" || true || \\"\\\\\\u000a\\u2028"');
});

test("layout changes nothing but white space outside strings", () => {
  const tree = parseCel(
    `list.all(one, ${Array(8).fill(`one.f('a,  (b') == r"\\" && m[?"//"].hasValue()`).join(" || ")})`,
  );
  expect(layOut(tree).split("\n").length).toBeGreaterThan(8);
  expect(parseCel(layOut(tree)).text).toBe(tree.text);
});

test.each(["a +", "a b", "f(a", "a.", "a ? b", ""])("%j is not CEL", (text) => {
  expect(() => parseCel(text)).toThrow(SyntaxError);
});
