import { cloudStack, manyRanges, review, tenant } from "../test/support/objects.js";

const fields = (...names) => Object.fromEntries(names.map((name) => [`f:${name}`, {}]));

function managedFields() {
  const entry = (manager, operation, fieldsV1, more) => ({
    manager,
    operation,
    apiVersion: "infrastructure.cluster.x-k8s.io/v1beta3",
    time: "2026-01-01T00:00:00Z",
    fieldsType: "FieldsV1",
    fieldsV1,
    ...more,
  });
  const failureDomains = Object.fromEntries(
    [0, 1, 2].map((at) => [`f:fd-${at}`, { ".": {}, ...fields("controlPlane") }]),
  );
  return [
    entry("kustomize-controller", "Apply", {
      "f:metadata": {
        "f:labels": fields("cluster.x-k8s.io/cluster-name", "kustomize.toolkit.fluxcd.io/name"),
      },
      "f:spec": fields("failureDomains"),
    }),
    entry("manager", "Update", {
      "f:metadata": {
        "f:finalizers": { ".": {}, 'v:"cloudstackcluster.infrastructure.cluster.x-k8s.io"': {} },
      },
      "f:spec": { "f:controlPlaneEndpoint": fields("host", "port") },
    }),
    entry(
      "manager",
      "Update",
      { "f:status": { ".": {}, "f:failureDomains": failureDomains, ...fields("ready") } },
      { subresource: "status" },
    ),
  ];
}

export function cluster(domainCount) {
  const domains = Array.from({ length: domainCount }, (_, at) => ({
    name: `fd-${at}`,
    acsEndpoint: { name: "secret", namespace: "default" },
    zone: { name: `zone-${at}`, network: { name: "shared" } },
  }));
  return cloudStack(domains, { host: "203.0.113.10", port: 6443 });
}

function stored(domainCount) {
  const metadata = {
    name: "production",
    namespace: "default",
    uid: "00000000-0000-4000-8000-000000000001",
    resourceVersion: "123456",
    generation: 3,
    creationTimestamp: "2026-01-01T00:00:00Z",
    labels: { "cluster.x-k8s.io/cluster-name": "production", "kustomize.toolkit.fluxcd.io/name": "clusters" },
    finalizers: ["cloudstackcluster.infrastructure.cluster.x-k8s.io"],
    managedFields: managedFields(),
  };
  const failureDomains = Object.fromEntries([0, 1, 2].map((at) => [`fd-${at}`, { controlPlane: true }]));
  return { ...cluster(domainCount), metadata, status: { ready: true, failureDomains } };
}

const RESOURCE = {
  group: "infrastructure.cluster.x-k8s.io",
  version: "v1beta3",
  resource: "cloudstackclusters",
};

/** An UPDATE that renames the last failure domain, which is allowed, or moves it to another zone, which is not. */
export function clusterUpdate(domainCount, isAllowed) {
  const [object, old] = [stored(domainCount), stored(domainCount)];
  const last = object.spec.failureDomains.at(-1);
  if (isAllowed) last.name = "renamed";
  else last.zone.name = "elsewhere";
  const body = review(object, old, {
    uid: "00000000-0000-4000-8000-000000000002",
    resource: RESOURCE,
    requestResource: RESOURCE,
    name: "production",
    namespace: "default",
    userInfo: {
      username: "system:serviceaccount:flux-system:kustomize-controller",
      groups: ["system:serviceaccounts", "system:authenticated"],
    },
    dryRun: false,
    options: { apiVersion: "meta.k8s.io/v1", kind: "UpdateOptions" },
  });
  return { body: JSON.stringify(body), isAllowed };
}

export function rangesUpdate(rangeCount) {
  return {
    body: JSON.stringify(
      review(tenant(manyRanges(rangeCount).reverse()), tenant(manyRanges(rangeCount - 1))),
    ),
    isAllowed: true,
  };
}
