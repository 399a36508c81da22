import { defineWorkloadValidator, each, must, not } from "../../dist/index.js";

export default defineWorkloadValidator({
  name: "one-rule",
  exemptNamespaces: ["kube-system"],
  rules: ({ containers }) => ({
    privileged: must(not(each(containers).securityContext.privileged), "must not be true"),
  }),
});
