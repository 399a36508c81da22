import { crdOf } from "./crds.js";

export const dataStore = (name) => ({
  apiVersion: "kamaji.clastix.io/v1alpha1",
  kind: "DataStore",
  metadata: { name },
});

export function tlsRouteCrd(...versions) {
  const crd = crdOf("TLSRoute", undefined, { group: "gateway.networking.k8s.io" });
  crd.metadata.annotations = { "api-approved.kubernetes.io": "unapproved, a test" };
  crd.spec.versions = versions.map(([name, served], at) => ({
    ...crd.spec.versions[0],
    name,
    served,
    storage: at === 0,
  }));
  return crd;
}

export const tenantWith = ({ controlPlane, kubernetes, ...spec } = {}, metadata = {}) => ({
  apiVersion: "kamaji.clastix.io/v1alpha1",
  kind: "TenantControlPlane",
  metadata: { name: "tenant", ...metadata },
  spec: {
    kubernetes: { version: "v1.30.0", kubelet: {}, ...kubernetes },
    controlPlane: { service: { serviceType: "ClusterIP" }, ...controlPlane },
    networkProfile: {},
    ...spec,
  },
});

const network = (networkProfile) => tenantWith({ networkProfile });
const deployment = (fields) => tenantWith({ controlPlane: { deployment: fields } });
const overriding = (...pairs) =>
  tenantWith({ dataStoreOverrides: pairs.map(([resource, name]) => ({ resource, dataStore: name })) });
const twice = (item) => [item, item];
const [N, D] = ["spec.networkProfile", "spec.controlPlane.deployment"];

/** A create, and its errors as `rule field`, where the DataStore `default` exists and the newest minor version is 35. */
export const KAMAJI_CASES = [
  ["a plain tenant", tenantWith({ dataStore: "default" }), []],
  ["a name that starts with a digit", tenantWith({}, { name: "1st" }), ["name-dns-label metadata.name"]],
  ["a name with a dot", tenantWith({}, { name: "a.b" }), ["name-dns-label metadata.name"]],
  ["good SANs", network({ certSANs: ["10.0.0.1", "::1", "a.example.com", "*.example.com"] }), []],
  [
    "bad SANs",
    network({ certSANs: ["a_b", "*.*.example.com"] }),
    [0, 1].map((at) => `cert-san ${N}.certSANs[${at}]`),
  ],
  ["a DNS address in the default range", network({ dnsServiceIPs: ["10.96.0.10"] }), []],
  ["one outside it", network({ dnsServiceIPs: ["10.97.0.10"] }), [`dns-service-ip ${N}.dnsServiceIPs[0]`]],
  ["one that is no address", network({ dnsServiceIPs: ["dns"] }), [`dns-service-ip ${N}.dnsServiceIPs[0]`]],
  ["one in serviceCidr", network({ serviceCidr: "10.97.0.0/16", dnsServiceIPs: ["10.97.0.10"] }), []],
  [
    "two in serviceCidrs",
    network({ serviceCidrs: ["10.97.0.0/16", "fd00::/108"], dnsServiceIPs: ["10.97.0.10", "fd00::a"] }),
    [],
  ],
  [
    "one that serviceCidrs leaves out",
    network({ serviceCidrs: ["10.97.0.0/16"], dnsServiceIPs: ["10.96.0.10"] }),
    [`dns-service-ip ${N}.dnsServiceIPs[0]`],
  ],
  [
    "a version with no patch",
    tenantWith({ kubernetes: { version: "v1.30" } }),
    ["version-format spec.kubernetes.version"],
  ],
  ["the newest version", tenantWith({ kubernetes: { version: "1.35.9" } }), []],
  [
    "a version that is too new",
    tenantWith({ kubernetes: { version: "v1.36.0" } }),
    ["version-supported spec.kubernetes.version"],
  ],
  ["a missing DataStore", tenantWith({ dataStore: "none" }), ["data-store-exists spec.dataStore"]],
  [
    "one in an override",
    overriding(["/events", "default"], ["/leases", "none"]),
    ["data-store-exists spec.dataStoreOverrides[1].dataStore"],
  ],
  [
    "a resource overridden twice",
    overriding(...twice(["/events", "default"])),
    ["data-store-override-unique spec.dataStoreOverrides[1].resource"],
  ],
  [
    "a gateway with no Gateway API",
    tenantWith({ controlPlane: { gateway: {} } }),
    ["gateway-api-installed spec.controlPlane.gateway"],
  ],
  ...["additionalContainers", "additionalInitContainers", "additionalVolumes"].map((list) => [
    `${list} of one name`,
    deployment({ [list]: twice({ name: "a" }) }),
    [`additional-unique ${D}.${list}[1].name`],
  ]),
  ...["apiServer", "controllerManager", "scheduler"].map((list) => [
    `mounts of one path in the ${list}`,
    deployment({ additionalVolumeMounts: { [list]: twice({ name: "a", mountPath: "/a" }) } }),
    [`additional-unique ${D}.additionalVolumeMounts.${list}[1].mountPath`],
  ]),
];
