import { expect, test } from "vitest";
import { errorBody, fieldError } from "../../../src/k8s/field/error.js";
import { Path } from "../../../src/k8s/field/path.js";
import { failureStatus } from "../../../src/k8s/field/status.js";

const path = Path.root.child("spec");

test("paths render as Kubernetes renders them", () => {
  expect(`${path.child("a").index(0).child("b")}`).toBe("spec.a[0].b");
  expect(`${path.key("example.com/key")}`).toBe("spec[example.com/key]");
  expect(`${path.each().child("a").each().bind([2, 3])}`).toBe("spec[2].a[3]");
  expect(`${path.key("a\nb")}`).toBe("spec[a\\nb]");
});

test.each([
  [fieldError.required(path), "Required value"],
  [fieldError.forbidden(path, "no"), "Forbidden: no"],
  [fieldError.invalid(path, "x", "no"), 'Invalid value: "x": no'],
  [fieldError.invalid(path, { a: [1, null, "b"] }, "no"), 'Invalid value: {"a":[1,null,"b"]}: no'],
  [fieldError.duplicate(path, 0), "Duplicate value: 0"],
  [fieldError.notFound(path, "x"), 'Not found: "x"'],
  [fieldError.notSupported(path, "c", ["a", "b"]), 'Unsupported value: "c": supported values: "a", "b"'],
  [fieldError.tooLong(path, 3), "Too long: may not be more than 3 bytes"],
  [fieldError.tooMany(path, 4, 1), "Too many: 4: must have at most 1 item"],
  [
    fieldError.invalid(path, '"\\\x1b\x7f\u202e日本😀', "a\nb"),
    'Invalid value: "\\"\\\\\\x1b\\x7f\\u202e日本😀": a\\nb',
  ],
  [fieldError.duplicate(path, `${"a".repeat(116)}😀😀😀`), `Duplicate value: "${"a".repeat(116)}..."`],
  [
    fieldError.duplicate(path, JSON.parse("[".repeat(9000) + "]".repeat(9000))),
    `Duplicate value: ${"[".repeat(117)}...`,
  ],
])("error %# reads as Kubernetes' own", (error, body) => expect(errorBody(error)).toBe(body));

test("the message of a Status lists each cause once", () => {
  const cause = (field) => ({ reason: "FieldValueRequired", field, message: "Required value" });
  const message = (group, causes) => failureStatus(422, { group, kind: "Kind", name: "n" }, causes).message;
  expect(message("", [cause("a"), cause("a")])).toBe('Kind "n" is invalid: a: Required value');
  expect(message("g.io", [cause("a"), cause("b")])).toBe(
    'Kind.g.io "n" is invalid: [a: Required value, b: Required value]',
  );
});
