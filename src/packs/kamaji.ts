// What Kamaji's validating webhook demands of a TenantControlPlane.
import {
  allOf,
  and,
  defineValidator,
  each,
  type Field,
  ifSet,
  ipAddress,
  ipRange,
  isSet,
  must,
  not,
  old,
  or,
  present,
  type Rule,
  semver,
  unique,
  type Validator,
  when,
  z,
} from "../rules/authoring.js";
import { builtIn } from "./built-in/index.js";

const KAMAJI = { group: "kamaji.clastix.io", versions: ["v1alpha1"] } as const;
const DATA_STORE = { ...KAMAJI, kind: "DataStore", resource: "datastores", scope: "Cluster" } as const;

const CRD = {
  group: "apiextensions.k8s.io",
  versions: ["v1"],
  kind: "CustomResourceDefinition",
  resource: "customresourcedefinitions",
  schema: z.object({
    spec: z.object({ versions: z.array(z.object({ name: z.string(), served: z.boolean() })) }),
  }),
};

const texts = z.array(z.string());
const named = z.array(z.object({ name: z.string() }));
const mounts = z.array(z.object({ mountPath: z.string() }));

const network = z.object({
  certSANs: texts,
  dnsServiceIPs: texts,
  serviceCidr: z.string(),
  serviceCidrs: texts,
});

const TENANT = {
  ...KAMAJI,
  kind: "TenantControlPlane",
  resource: "tenantcontrolplanes",
  scope: "Namespaced",
  schema: z.object({
    spec: z.object({
      dataStore: z.string(),
      dataStoreOverrides: z.array(z.object({ resource: z.string(), dataStore: z.string() })),
      kubernetes: z.object({ version: z.string() }),
      networkProfile: network,
      controlPlane: z.object({
        gateway: z.object({}),
        deployment: z.object({
          additionalContainers: named,
          additionalInitContainers: named,
          additionalVolumes: named,
          additionalVolumeMounts: z.object({
            apiServer: mounts,
            controllerManager: mounts,
            scheduler: mounts,
          }),
        }),
      }),
    }),
  }),
} as const;

function networkRules({
  certSANs,
  dnsServiceIPs,
  serviceCidr,
  serviceCidrs,
}: Field<z.infer<typeof network>>): Record<string, Rule> {
  const [san, address] = [each(certSANs), ipAddress(each(dnsServiceIPs))];
  return {
    "cert-san": must(
      or(san.isIp(), san.withoutPrefix("*.").isDnsSubdomain()),
      'must be an IP address, a DNS name, or "*." and a DNS name',
    ),
    "dns-service-ip": allOf(
      "Each of `dnsServiceIPs` is inside one of `serviceCidrs`, or else inside `serviceCidr`.",
      [
        when(
          isSet(serviceCidrs),
          must(
            serviceCidrs.some((range) => address.within(ipRange(range))),
            "must be an IP address inside one of serviceCidrs",
          ),
        ),
        when(
          not(isSet(serviceCidrs)),
          must(
            address.within(ipRange(ifSet(serviceCidr).orElse("10.96.0.0/16"))),
            "must be an IP address inside serviceCidr",
          ),
        ),
      ],
    ),
  };
}

export const tenantControlPlane: Validator = builtIn.tenantControlPlane;

export const tenantWebhook: Validator = defineValidator({
  ...TENANT,
  rules: ({ metadata, spec }, { objects }) => {
    const { gateway, deployment } = spec.controlPlane;
    const { apiServer, controllerManager, scheduler } = deployment.additionalVolumeMounts;
    const override = each(spec.dataStoreOverrides);
    const [version, before] = [semver(spec.kubernetes.version), semver(old(spec.kubernetes.version))];
    const step = version.minor().minus(before.minor());
    const tlsRoutes = objects.named(CRD, "tlsroutes.gateway.networking.k8s.io");
    return {
      // Kamaji gives the tenant's Service the same name, so it must be valid for a Service.
      "name-dns-label": when(
        present(metadata.name),
        must(
          metadata.name.isDns1035Label(),
          'must be at most 63 of a-z, 0-9 and "-", from a letter to a letter or digit',
        ),
      ),
      ...networkRules(spec.networkProfile),
      "version-format": must(present(version), "must be a semantic version, such as v1.34.0"),
      "version-step": allOf("The minor version stays or rises by one, unless the tenant is being deleted.", [
        when(
          and(present(before), present(version), not(present(metadata.deletionTimestamp))),
          must(
            and(version.major().eq(before.major()), step.atLeast(0), step.atMost(1)),
            "the minor version may only stay or rise by one",
          ),
        ),
      ]),
      "data-store-exists": allOf(
        "`spec.dataStore` and the `dataStore` of each override, if set, name a DataStore.",
        [spec.dataStore, override.dataStore].map((name) =>
          when(isSet(name), must(objects.named(DATA_STORE, name).exists(), "must name a DataStore")),
        ),
      ),
      "data-store-override-unique": unique(override.resource),
      "gateway-api-installed": when(
        present(gateway),
        must(
          tlsRoutes.exists((crd) => crd.spec.versions.some(({ name, served }) => and(name.eq("v1"), served))),
          "needs the Gateway API: install a TLSRoute CRD that serves v1",
        ),
      ),
      "additional-unique": allOf(
        "Additional containers and volumes have unique names, and mounts have unique paths.",
        [
          ...[
            deployment.additionalContainers,
            deployment.additionalInitContainers,
            deployment.additionalVolumes,
          ].map((list) => unique(each(list).name)),
          ...[apiServer, controllerManager, scheduler].map((list) => unique(each(list).mountPath)),
        ],
      ),
    };
  },
});

export interface KamajiOptions {
  /** The newest minor version of Kubernetes that your Kamaji supports: 34 for v1.34. */
  readonly maxMinorVersion?: number;
}

/** The whole pack, with options. */
export function kamaji({ maxMinorVersion, ...unknown }: KamajiOptions = {}): Validator[] {
  if (Object.keys(unknown).length > 0 || !Number.isInteger(maxMinorVersion ?? 0))
    throw new Error("kamaji() takes one option, a whole number: { maxMinorVersion: 34 }");
  if (maxMinorVersion === undefined) return [tenantControlPlane, tenantWebhook];
  const ceiling = defineValidator({
    ...TENANT,
    rules: ({ spec }) => ({
      "version-supported": must(
        not(semver(spec.kubernetes.version).minor().above(maxMinorVersion)),
        `must be at most v1.${maxMinorVersion}, which is the newest that this Kamaji supports`,
      ),
    }),
  });
  return [tenantControlPlane, tenantWebhook, ceiling];
}
