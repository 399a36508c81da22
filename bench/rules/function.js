import { defineValidator, fieldError, rule, z } from "../../dist/index.js";

export default defineValidator({
  group: "",
  versions: ["v1"],
  kind: "Pod",
  resource: "pods",
  schema: z.object({ spec: z.object({ hostNetwork: z.boolean() }) }),
  rules: ({ spec }) => ({
    "own-network": rule({
      description: "spec.hostNetwork must not be true.",
      reads: { isShared: spec.hostNetwork },
      check: ({ isShared }, { at }) =>
        isShared ? fieldError.forbidden(at.isShared, "must not be true") : undefined,
    }),
  }),
});
