import {
  allOf,
  and,
  defineValidator,
  each,
  entry,
  ifSet,
  ipAddress,
  ipRange,
  isSet,
  must,
  not,
  or,
  required,
  text,
  uniqueToNamespace,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { INGRESS, OUTSIDE_KUBE_SYSTEM, SERVICE } from "./kinds.js";

/** One address stands for the range of itself alone. */
const asRange = (given: string): string =>
  given.includes("/") ? given : `${given}/${given.includes(":") ? 128 : 32}`;

export const services: Validator = defineValidator({
  name: "best-practices-services",
  kinds: [SERVICE],
  ...OUTSIDE_KUBE_SYSTEM,
  // Beside the built-in validator of Services, this one would otherwise fail open as that does.
  failurePolicy: "Fail",
  schema: z.object({ spec: z.object({ type: z.string(), externalIPs: z.array(z.string()) }) }),
  params: z.object({
    serviceTypes: z
      .array(z.enum(["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]))
      .default(["ClusterIP", "LoadBalancer", "ExternalName"]),
    externalIpRanges: z.array(z.string().overwrite(asRange)).default([]),
  }),
  rules: ({ spec }, { params: { serviceTypes, externalIpRanges } }) => ({
    "service-type": allOf("`spec.type` is one of `serviceTypes`.", [
      when(
        isSet(serviceTypes),
        must(ifSet(spec.type).orElse("ClusterIP").in(serviceTypes), text`must be one of ${serviceTypes}`, {
          reason: "NotSupported",
        }),
      ),
    ]),
    "external-ips": allOf(
      "Each of `spec.externalIPs` is inside one of `externalIpRanges`. With no range, none is allowed.",
      [
        must(
          externalIpRanges.some((range) => ipAddress(each(spec.externalIPs)).within(ipRange(range))),
          text`must be inside an allowed range: ${externalIpRanges}`,
        ),
      ],
    ),
  }),
});

const paths = z.array(z.object({ path: z.string() }));

export const ingresses: Validator = defineValidator({
  name: "best-practices-ingresses",
  kinds: [INGRESS],
  ...OUTSIDE_KUBE_SYSTEM,
  schema: z.object({
    spec: z.object({
      defaultBackend: z.unknown(),
      tls: z.array(z.object({ hosts: z.array(z.string()) })),
      rules: z.array(z.object({ host: z.string(), http: z.object({ paths }) })),
    }),
  }),
  rules: ({ metadata, spec }) => {
    const { host, http } = each(spec.rules);
    // Anyone can set the label, so the paths must be a solver's too.
    const isSolver = and(
      entry(metadata.labels, "acme.cert-manager.io/http01-solver").eq("true"),
      not(isSet(spec.defaultBackend)),
      http.paths.every(({ path }) => path.matches(/^\/\.well-known\/acme-challenge\/[\w-]*$/)),
    );
    const wildcard = host.withoutPrefix(host.split(".").at(0));
    // An entry with no hosts is the controller's certificate for all of them.
    const isCovered = spec.tls.some(({ hosts }) =>
      or(
        not(isSet(hosts)),
        hosts.some((one) => or(one.eq(host), and(one.startsWith("*."), one.withoutPrefix("*").eq(wildcard)))),
      ),
    );
    return {
      "ingress-tls": allOf("`spec.tls` covers each host. cert-manager's solver Ingress is spared.", [
        when(
          and(isSet(host), not(isSolver)),
          must(isCovered, "must be covered by spec.tls", { field: host, reason: "Invalid" }),
        ),
      ]),
      "ingress-host": allOf("Each rule has a host, and it is no wildcard.", [
        required(host),
        must(not(host.includes("*")), "must not be a wildcard"),
      ]),
      "ingress-host-owner": allOf("No other namespace has the host, or a wildcard that overlaps it.", [
        uniqueToNamespace(host, { wildcards: true }),
      ]),
    };
  },
});
