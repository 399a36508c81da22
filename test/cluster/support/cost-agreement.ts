import { estimatedCosts, MAX_RULE_COST } from "../../../src/k8s/cost/rule-costs.js";
import { BOUNDS_IN_1_33, OWN_BOUNDS } from "../../../src/k8s/cost/sizes.js";
import { definitionOf } from "../../../src/k8s/crd/definition.js";
import { allNodes, memberNode, propertyNode } from "../../../src/k8s/structural/nodes.js";
import { array, crdOf, object } from "../../support/crds.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const CEL = "x-kubernetes-validations";
const rootOf = (crd) => definitionOf(crd).versions[0].root;
const bare = (schema) =>
  JSON.parse(
    JSON.stringify(schema, (key, value) =>
      key === CEL || (key === "description" && typeof value === "string") ? undefined : value,
    ),
  );

/** Each rule of a CRD, with the schema that holds it. */
export const rulesIn = (crd) =>
  [...allNodes(rootOf(crd))].flatMap(({ schema, field }) =>
    (schema[CEL] ?? []).map(({ rule, optionalOldSelf }) => ({
      schema: {
        ...bare(schema),
        ...(field.segments.length === 0 && { "x-kubernetes-embedded-resource": true }),
      },
      entry: { rule, optionalOldSelf },
    })),
  );

const printed = (factor) => (factor > 100 ? "more than 100x" : `${factor.toFixed(factor < 1.5 ? 6 : 1)}x`);

/**
 * The API server shows its estimate only for a rule that is over the limit, as a factor with six decimals.
 * So each rule goes into a map with just enough entries to pass the limit by our estimate, or into a list with no bound.
 */
function holding({ schema, entry, isUnbounded }, bounds) {
  const item = { ...schema, [CEL]: [entry] };
  if (isUnbounded) return array(item);
  const [once] = estimatedCosts(
    entry,
    propertyNode(rootOf(crdOf("Thing", object({ item }))), "item"),
    bounds,
  );
  return {
    type: "object",
    additionalProperties: item,
    maxProperties: Math.floor(MAX_RULE_COST / (once || 1)) + 1,
  };
}

async function compared(cluster, rules, bounds) {
  const crd = crdOf(
    "Thing",
    object(Object.fromEntries(rules.map((one, at) => [`f${at}`, holding(one, bounds)]))),
  );
  const causes = (await cluster.api(`${CRDS}?dryRun=All`, { body: crd })).json.details?.causes ?? [];
  const stray = causes.find(({ message }) => !/cost|compilation failed/.test(message));
  if (stray) throw new Error(`${stray.field}: ${stray.message}`);
  return rules.map(({ entry }, at) => {
    const said = causes.flatMap(({ field, message }) => (field.includes(`[f${at}]`) ? message : [])).join();
    const [cost] = estimatedCosts(entry, memberNode(propertyNode(rootOf(crd), `f${at}`)), bounds);
    return {
      rule: entry.rule,
      ours: cost > MAX_RULE_COST ? printed(cost / MAX_RULE_COST) : undefined,
      theirs: said.includes("compilation failed")
        ? said
        : /rule cost exceeds budget by factor of (.*?x)/.exec(said)?.[1],
    };
  });
}

/** The rules for which the API server's estimate is not ours. */
export async function costDifferences(cluster, rules) {
  const bounds = (await cluster.api("/version")).json.minor === "33" ? BOUNDS_IN_1_33 : OWN_BOUNDS;
  const results = [];
  for (let start = 0; start < rules.length; start += 20)
    results.push(...(await compared(cluster, rules.slice(start, start + 20), bounds)));
  return results.filter(({ ours, theirs }) => ours !== theirs);
}
