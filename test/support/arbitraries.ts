import fc from "fast-check";
import { ADOPTION, RANGES_ANNOTATION } from "./objects.js";

export const SEED = Number(process.env.SEED ?? 20261);

const pick = (...values) => fc.constantFrom(...values);
const mostly = (usual, rare, weight = 8) =>
  fc.oneof({ weight, arbitrary: usual }, { weight: 1, arbitrary: rare });
const sometimes = (arbitrary) => fc.oneof(arbitrary, pick(undefined));

// Small pools, so that old and new objects share values and lists repeat them.
export const text = (...values) => mostly(pick(...values), pick(undefined, null, ""));
export const list = (item, maxLength = 3) =>
  mostly(fc.array(mostly(item, pick(null), 40), { maxLength }), pick(undefined, null));
export const object = (fields) =>
  mostly(fc.record(fields, { noNullPrototype: true }), pick(undefined, null, {}), 14);

const GOOD_RANGES = [
  "10.0.0.0/8",
  "10.1.0.0/16",
  "10.1.2.3/16",
  "172.16.0.0/12",
  "192.168.0.0/24",
  "2001:db8::/32",
  "2001:DB8:1::/48",
  "::10.0.0.0/104",
];
const BAD_RANGES = [
  "010.0.0.0/8",
  "10.0.0.0",
  "",
  " 10.0.0.0/8",
  "::ffff:10.0.0.0/104",
  "10.0.0.0/8\u0085",
  "\ufeff10.0.0.0/8",
];
const range = mostly(pick(...GOOD_RANGES), pick(...BAD_RANGES), 3);

const reference = mostly(
  pick(
    { external: "1.1.1.1" },
    { external: "2.2.2.2" },
    { name: "a", kind: "ComputeAddress" },
    { name: "a" },
  ),
  fc.record(
    {
      name: sometimes(text("a", "b")),
      namespace: sometimes(text("n")),
      external: sometimes(text("1.1.1.1")),
      kind: sometimes(text("ComputeAddress", "Other")),
    },
    { noNullPrototype: true },
  ),
  2,
);
const byLocation = list(object({ location: text("east", "west"), rrdatasRefs: list(reference, 2) }), 2);

const failureDomain = object({
  name: text("a", "b", "c", "d.e", "f", "Bad"),
  account: sometimes(text("one", "two")),
  domain: sometimes(text("root")),
  project: sometimes(text("free", "other")),
  acsEndpoint: object({ name: text("secret", "other"), namespace: text("default") }),
  zone: object({
    name: text("Zone 1", "Zone 2"),
    id: sometimes(text("1")),
    network: object({
      name: text("Shared", "Own"),
      id: sometimes(text("7")),
      type: sometimes(text("Isolated")),
    }),
  }),
});

/** Through JSON, as every real object comes: no undefined, and nothing shared. */
const asJson = (value) => JSON.parse(JSON.stringify(value));

export function kind(apiVersion, name, spec, annotations = pick(undefined)) {
  return fc
    .tuple(spec, annotations)
    .map(([value, written]) =>
      asJson({ apiVersion, kind: name, metadata: { name: "sample", annotations: written }, spec: value }),
    );
}

const annotation = (key, values) => sometimes(values.map((value) => ({ [key]: value })));

export const serviceLike = (apiVersion, name, types = text("LoadBalancer", "LoadBalancer", "ClusterIP")) =>
  kind(
    apiVersion,
    name,
    fc.record({ type: types, loadBalancerSourceRanges: sometimes(list(range)) }),
    annotation(
      RANGES_ANNOTATION,
      fc
        .tuple(fc.array(range, { maxLength: 3 }), pick(",", " , "))
        .map(([ranges, comma]) => ranges.join(comma)),
    ),
  );

/** Well-typed objects of each built-in kind, valid or not. */
export const OBJECTS = {
  NamespaceNetworkConfiguration: kind(
    "netoperator.vmware.com/v1alpha1",
    "NamespaceNetworkConfiguration",
    object({
      type: text("vpc", "vpc", "nsx-tier1"),
      vpcConfig: sometimes(object({ autoCreateConfig: object({ privateCIDRs: list(range, 2) }) })),
      nsxTier1Config: sometimes(
        object({ namespaceCIDRs: list(range, 2), ingressCIDRs: list(range, 2), egressCIDRs: list(range, 2) }),
      ),
    }),
    annotation(ADOPTION, pick("vpc-a", "vpc-a", "vpc.b", "Bad", "", "a\n", "a".repeat(254))),
  ),
  TenantControlPlane: kind(
    "kamaji.clastix.io/v1alpha1",
    "TenantControlPlane",
    object({
      controlPlane: object({
        service: object({ serviceType: text("LoadBalancer", "LoadBalancer", "ClusterIP", "NodePort") }),
      }),
      networkProfile: object({ loadBalancerSourceRanges: list(range, 4) }),
    }),
  ),
  Service: serviceLike("v1", "Service"),
  CloudStackCluster: kind(
    "infrastructure.cluster.x-k8s.io/v1beta3",
    "CloudStackCluster",
    object({
      controlPlaneEndpoint: object({ host: text("a", "b"), port: pick(0, 6443, 55296, 55297, undefined) }),
      failureDomains: list(failureDomain),
    }),
  ),
  DNSRecordSet: kind(
    "dns.cnrm.cloud.google.com/v1beta1",
    "DNSRecordSet",
    object({
      rrdatas: sometimes(list(pick("1.1.1.1", "2.2.2.2", ""))),
      rrdatasRefs: sometimes(list(reference)),
      routingPolicy: sometimes(
        object({
          healthCheckRef: sometimes(pick({ name: "unknown-to-the-rules" })),
          geo: sometimes(byLocation),
          wrr: sometimes(
            list(object({ weight: pick(0, 1, 0.5, undefined), rrdatasRefs: list(reference, 2) }), 2),
          ),
          primaryBackup: sometimes(object({ backupGeo: byLocation })),
        }),
      ),
    }),
  ),
};

const isContainer = (value) => typeof value === "object" && value !== null;

/** Every `[container, key]` below a value. */
export function places(value, path = []) {
  return isContainer(value)
    ? Object.keys(value).flatMap((key) => [[...path, key], ...places(value[key], [...path, key])])
    : [];
}

export const at = (value, path) =>
  path.reduce((inner, key) => (isContainer(inner) ? inner[key] : undefined), value);

/** The paths that an update may change. */
export const changeable = (value) =>
  places(value).filter(([top, second]) => top === "spec" || second === "annotations");

function mutate(value, donor, { where, how }) {
  const paths = [...changeable(value), ...changeable(donor)].filter((path) =>
    isContainer(at(value, path.slice(0, -1))),
  );
  if (paths.length === 0) return;
  const path = paths[where % paths.length];
  const [parent, key, current, other] = [
    at(value, path.slice(0, -1)),
    path.at(-1),
    at(value, path),
    at(donor, path),
  ];
  if (Array.isArray(current) && how === "reverse") current.reverse();
  else if (Array.isArray(current) && how === "repeat") current.push(...asJson(current.slice(0, 1)));
  else if (Array.isArray(current) && Array.isArray(other) && how === "extend")
    current.unshift(...asJson(other.slice(0, 1)));
  else if (Array.isArray(parent))
    parent.splice(Number(key), 1, ...(other === undefined ? [] : [asJson(other)]));
  else parent[key] = other === undefined ? undefined : asJson(other);
}

/** An old object and a new one that is a few small changes away, which is where ratcheting decides. */
export function updatesOf(objects, maxChanges = 4) {
  const change = fc.record({ where: fc.nat(996), how: pick("replace", "reverse", "repeat", "extend") });
  return fc
    .tuple(objects, objects, fc.array(change, { minLength: 1, maxLength: maxChanges, size: "max" }))
    .map(([old, donor, changes]) => {
      const value = asJson(old);
      for (const one of changes) mutate(value, donor, one);
      return { old, object: asJson(value) };
    });
}

/** A quarter creates, and the rest updates. */
export function writesOf(objects, maxChanges) {
  return fc.oneof(
    objects.map((object) => ({ object })),
    { weight: 3, arbitrary: updatesOf(objects, maxChanges) },
  );
}
