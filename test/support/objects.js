export const ADOPTION = "netoperator.vmware.com/vpc-network-configuration";
export const RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

const objectOf = (apiVersion, kind, spec, annotations) => ({
  apiVersion,
  kind,
  metadata: { name: "sample", ...(annotations && { annotations }) },
  ...(spec !== undefined && { spec }),
});

export const network = (spec, adopted) =>
  objectOf(
    "netoperator.vmware.com/v1alpha1",
    "NamespaceNetworkConfiguration",
    spec,
    adopted === undefined ? undefined : { [ADOPTION]: adopted },
  );

export const tenant = (ranges, serviceType = "LoadBalancer") =>
  objectOf("kamaji.clastix.io/v1alpha1", "TenantControlPlane", {
    controlPlane: { service: { serviceType } },
    networkProfile: { loadBalancerSourceRanges: ranges },
  });

export const service = (ranges, annotation, type = "LoadBalancer") =>
  objectOf(
    "v1",
    "Service",
    { type, ports: [{ port: 443 }], loadBalancerSourceRanges: ranges },
    annotation === undefined ? undefined : { [RANGES_ANNOTATION]: annotation },
  );

export const domain = (name, changes = {}) => ({
  name,
  acsEndpoint: { name: "credentials", namespace: "default" },
  zone: { name: "Zone 1", network: { name: "Shared" } },
  ...changes,
});

export const cloudStack = (failureDomains, controlPlaneEndpoint = { host: "", port: 0 }) =>
  objectOf("infrastructure.cluster.x-k8s.io/v1beta3", "CloudStackCluster", {
    controlPlaneEndpoint,
    failureDomains,
  });

export const record = (spec) => objectOf("dns.cnrm.cloud.google.com/v1beta1", "DNSRecordSet", spec);

export const named = (object, name, metadata = {}) => ({
  ...object,
  metadata: { ...object.metadata, name, ...metadata },
});

export const manyRanges = (count) =>
  Array.from({ length: count }, (_, at) => `10.${at >> 16}.${(at >> 8) & 255}.${at & 255}/32`);
export const badRanges = (count) => manyRanges(count).map((range) => `0${range}`);
export const otherRanges = (count) => manyRanges(count).map((range) => range.replace("10", "11"));

export const manyDomains = (count, changes) =>
  Array.from({ length: count }, (_, at) => domain(`domain-${at}`, changes));

export function review(object, oldObject, request = {}) {
  const [version, group = ""] = object.apiVersion.split("/").reverse();
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: {
      uid: "uid-1",
      kind: { group, version, kind: object.kind },
      operation: oldObject ? "UPDATE" : "CREATE",
      userInfo: { username: "kubernetes-admin" },
      object,
      oldObject: oldObject ?? null,
      ...request,
    },
  };
}

/** What costs the built-in rules most, among the objects that an API server forwards. */
export const costliest = () => ({
  "390,000 source ranges with host bits": service(Array(390_000).fill("::1/0")),
  "700,000 source ranges that are no CIDR": tenant(Array(700_000).fill("x")),
  "900,000 empty failure domains": cloudStack(Array(900_000).fill({})),
  "255 mistyped failure domains of one name": cloudStack(Array(255).fill(domain("a", { zone: 1 }))),
});
