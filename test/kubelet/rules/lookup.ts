import { defineValidator, must, not, z } from "fieldgate";

const ConfigMap = { group: "", versions: ["v1"], kind: "ConfigMap", resource: "configmaps" };

/** It needs a role, which the pods must keep for as long as they have this rule. */
export const lookup = defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Door",
  resource: "doors",
  scope: "Namespaced",
  schema: z.object({}),
  rules: (_, { objects }) => ({
    unlocked: must(not(objects.named(ConfigMap, "lock").exists()), "is locked"),
  }),
});
