import { defineWorkloadValidator, type Validator, type ValidatorOptions } from "../../rules/authoring.js";
import { baselineRules } from "./baseline-rules.js";
import { restrictedRules } from "./restricted-rules.js";
import type { Standard } from "./standard.js";

/** There is no "latest", since an upgrade of fieldgate would then change what is enforced. */
const VERSIONS = ["v1.34", "v1.35", "v1.36", "v1.37"] as const;
const LEVELS = {
  baseline: { baseline: baselineRules },
  restricted: { baseline: baselineRules, restricted: restrictedRules },
};

export interface PodSecurityOptions extends ValidatorOptions {
  readonly level: Standard["level"];
  readonly version: (typeof VERSIONS)[number];
}

/** The validators of one level of the Pod Security Standards. They leave out `kube-system`, unless `exemptNamespaces` is given. */
export function podSecurity({ level, version, ...options }: PodSecurityOptions): Validator[] {
  if (!Object.hasOwn(LEVELS, level))
    throw new Error(`podSecurity() has no level ${JSON.stringify(level)}: use "baseline" or "restricted"`);
  if (!VERSIONS.includes(version))
    throw new Error(`podSecurity() has no version ${JSON.stringify(version)}: use ${VERSIONS.join(", ")}`);
  const standard = { level, minor: Number(version.split(".")[1]) };
  return Object.entries(LEVELS[level]).map(([name, rules]) =>
    defineWorkloadValidator({
      exemptNamespaces: ["kube-system"],
      ...options,
      name: `pod-security-${name}`,
      rules: (pod) => rules(pod, standard),
    }),
  );
}
