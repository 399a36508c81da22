import {
  allOf,
  and,
  atLeastOneOf,
  defineValidator,
  dnsSubdomain,
  each,
  immutable,
  isSet,
  keyedList,
  must,
  old,
  required,
  unique,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";

export const cloudStackCluster: Validator = defineValidator({
  group: "infrastructure.cluster.x-k8s.io",
  versions: ["v1beta2", "v1beta3"],
  kind: "CloudStackCluster",
  resource: "cloudstackclusters",
  scope: "Namespaced",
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
    const names = spec.failureDomains.map((one) => one.name);
    const oldDomains = old(spec.failureDomains);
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
      // Machines live in the old domains, so an update cannot replace them all at once.
      "failure-domain-kept": allOf("An update must keep at least one of the failure domains, by name.", [
        when(
          oldDomains.some((one) => isSet(one.name)),
          must(
            oldDomains.some((one) => and(isSet(one.name), names.includes(one.name))),
            "must keep at least one of the current failure domains",
          ),
        ),
      ]),
      // The controller sets the endpoint once, from an empty host.
      "endpoint-immutable": immutable([host, port], { once: host }),
    };
  },
});
