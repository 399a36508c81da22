import { expect, test } from "vitest";
import { legacyFieldsOf } from "../../../src/generate/legacy/fields.js";
import { dependsOnOldForm } from "../../../src/generate/legacy/patches.js";
import { defineValidator, legacyField, z } from "../../../src/index.js";

function legacyFieldCalled(name) {
  const refs = z.array(z.object({ external: z.string() }));
  const validator = defineValidator({
    group: "test.example",
    versions: ["v1"],
    kind: "Thing",
    resource: "things",
    schema: z.object({ spec: z.object({ [name]: z.array(z.string()), refs }) }),
    rules: ({ spec }) => ({ legacy: legacyField(spec[name], { replacedBy: spec.refs, as: "external" }) }),
  });
  return legacyFieldsOf(validator)[0];
}

test.each([
  ["hosts", "/spec/hosts", true],
  ["hosts", "/spec/hosts/-", true],
  ["hosts", "spec/hosts[]", true],
  ["hosts", "spec.hosts.0", true],
  ["hosts", ".spec.hosts[0]", true],
  ["hosts", "/spec/hostsRefs", false],
  ["hosts", "/spec/hosts.extra", false],
  ["hosts", "/spec/hosts~1extra", false],
  ["log.dirs", "/spec/log.dirs/0", true],
  ["log.dirs", "spec.[log.dirs].0", true],
  ["log.dirs", "spec['log.dirs'][0]", true],
  ["log.dirs", "spec.log\\.dirs", true],
  ["log.dirs", "spec.log.dirs", false],
  ["a/b", "/spec/a~1b/0", true],
  ["a/b", "spec/a\\/b", true],
  ["a/b", "/spec/a/b", false],
])("the legacy field %s is reached by the path %s: %s", (name, path, isReached) => {
  expect(dependsOnOldForm([{ path }], "Thing", "Thing", legacyFieldCalled(name))).toBe(isReached);
});
