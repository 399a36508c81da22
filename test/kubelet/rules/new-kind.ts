import { defineValidator, must, z } from "fieldgate";

export const newKind = defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Gadget",
  resource: "gadgets",
  scope: "Namespaced",
  schema: z.object({ spec: z.object({ size: z.int() }) }),
  rules: ({ spec }) => ({ small: must(spec.size.atMost(3), "must be at most 3") }),
});
