// The RuleOverrides in a cluster, as a cache holds them.
import { Path } from "../../k8s/field/path.js";
import { scopeOf } from "../../k8s/scope/scope.js";
import { bindLookup } from "../lookups/bound-lookup.js";
import { type CachePlan, planCaches } from "../lookups/cache-plan.js";
import { RULE_OVERRIDE } from "./rule-override.js";

const WHOLE = { kind: RULE_OVERRIDE, reach: "all", fields: [{ path: Path.root, isWhole: true }] } as const;

export const OVERRIDES_PLAN = planCaches([
  bindLookup(WHOLE, RULE_OVERRIDE, scopeOf(RULE_OVERRIDE, {})),
])[0] as CachePlan;
