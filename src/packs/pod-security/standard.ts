import { allOf, not, type PodFields, type Rule, when } from "../../rules/authoring.js";

/** One level of the Pod Security Standards, as Kubernetes 1.`minor` has it. */
export interface Standard {
  readonly level: "baseline" | "restricted";
  readonly minor: number;
}

/** From v1.35, some controls spare a Pod whose root is not the node's root. */
export function unlessInUserNamespace(spec: PodFields["spec"], minor: number, rule: Rule): Rule {
  if (minor < 35) return rule;
  return allOf(`${rule.description} A Pod with \`hostUsers: false\` is spared.`, [
    when(not(spec.hostUsers.eq(false)), rule),
  ]);
}
