import { z } from "zod";
import { fieldError } from "../field/error.js";
import { celColumn, column } from "../rules/column.js";
import { allOf } from "../rules/combine.js";
import { updateRule } from "../rules/custom.js";
import { dnsSubdomain } from "../rules/format.js";
import { immutable } from "../rules/immutable.js";
import { atLeastOneOf, required } from "../rules/required.js";
import { unique } from "../rules/unique.js";
import { quote } from "../text/printing.js";
import { itemsOf, MISTYPED } from "../validator/classify.js";
import { defineValidator, type Validator } from "../validator/define.js";
import { each, type Selected, selectorOf } from "../validator/field.js";
import type { CelScope, Rule } from "../validator/rule.js";
import { soleListOf } from "../validator/selector.js";
import { keyedList } from "../validator/shape.js";

/** Machines live in the old domains, so an update cannot replace them all at once. */
function keepsOneDomain(domains: Selected, nameField: Selected<string>): Rule {
  const name = selectorOf(nameField);
  const list = soleListOf([name], "keepsOneDomain");
  const advice = "must keep at least one of the current failure domains";

  function violations(scope: CelScope): string {
    const { now, old } = celColumn(scope, list, name);
    const isAllGone = `${old}.exists(name, name != "") && !${old}.exists(name, name != "" && name in ${now})`;
    return `${isAllGone} ? [${scope.report(fieldError.forbidden(list.path, advice))}] : []`;
  }

  return updateRule(
    {
      description: "An update must keep at least one of the failure domains, by name.",
      reads: { domains },
      check(values, { old }) {
        const firstNamed = itemsOf(old.domains).find((item) => typeof name.read(item) === "string");
        const example = name.read(firstNamed);
        // Nearly always the first one stays. A mistyped name may be meant as any of them.
        const isKept = (item: unknown): boolean =>
          name.read(item) === example || name.read(item) === MISTYPED;
        if (typeof example !== "string" || itemsOf(values.domains).some(isKept)) return undefined;
        const remaining = new Set(column(values.domains, name));
        if (column(old.domains, name).some((one) => typeof one === "string" && remaining.has(one)))
          return undefined;
        return fieldError.forbidden(list.path, `${advice}, such as ${quote(example)}`);
      },
    },
    { shallow: true, needsChange: true, celSearch: { violations } },
  );
}

export const cloudStackCluster: Validator = defineValidator({
  group: "infrastructure.cluster.x-k8s.io",
  versions: ["v1beta2", "v1beta3"],
  kind: "CloudStackCluster",
  resource: "cloudstackclusters",
  schema: z.object({
    spec: z.object({
      controlPlaneEndpoint: z.object({ host: z.string(), port: z.int() }),
      failureDomains: keyedList(
        z.object({
          name: z.string(),
          account: z.string(),
          domain: z.string(),
          acsEndpoint: z.object({ name: z.string(), namespace: z.string() }),
          zone: z.object({
            name: z.string(),
            id: z.string(),
            network: z.object({ name: z.string(), id: z.string(), type: z.string() }),
          }),
        }),
        "name",
      ),
    }),
  }),
  rules: ({ spec }) => {
    const { name, account, domain, acsEndpoint, zone } = each(spec.failureDomains);
    const { network } = zone;
    const { host, port } = spec.controlPlaneEndpoint;
    return {
      "failure-domains-required": required(spec.failureDomains),
      "failure-domain-name": allOf("Each failure domain must have a `name` that is a DNS-1123 subdomain.", [
        required(name),
        dnsSubdomain(name),
      ]),
      "failure-domain-unique": unique(name),
      "failure-domain-network": atLeastOneOf(network.name, network.id),
      "failure-domain-endpoint": required(acsEndpoint.name, acsEndpoint.namespace),
      "failure-domain-immutable": allOf(
        "A failure domain kept by name cannot change its `account`, `domain`, `acsEndpoint`, or the names, ids and network type of its `zone`. What a rule found missing may be filled in.",
        [
          immutable(
            [
              account,
              domain,
              acsEndpoint.name,
              acsEndpoint.namespace,
              zone.name,
              zone.id,
              network.name,
              network.id,
              network.type,
            ],
            { mayFill: [[acsEndpoint.name], [acsEndpoint.namespace], [network.name, network.id]] },
          ),
        ],
      ),
      "failure-domain-kept": keepsOneDomain(spec.failureDomains, name),
      // The controller sets the endpoint once, from an empty host.
      "endpoint-immutable": immutable([host, port], { once: host }),
    };
  },
});
