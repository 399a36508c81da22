export const text = (more) => ({ type: "string", ...more });
export const object = (properties, more) => ({ type: "object", properties, ...more });
export const array = (items, more) => ({ type: "array", items, ...more });

const ANYTHING = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

export function crdOf(kind, openAPIV3Schema = ANYTHING, { group = "test.example", version = "v1" } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind, plural },
      scope: "Namespaced",
      versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

export const specOf = (crd) => crd.spec.versions[0].schema.openAPIV3Schema.properties.spec;

const typed = (kind, group, version) => (spec) => crdOf(kind, object({ spec }), { group, version });

export const tenantCrd = (bounds) =>
  typed(
    "TenantControlPlane",
    "kamaji.clastix.io",
    "v1alpha1",
  )(
    object({
      controlPlane: object({ service: object({ serviceType: text() }) }),
      networkProfile: object({ loadBalancerSourceRanges: array(text(), bounds) }),
    }),
  );

export const cloudStackCrd = (bounds, nameBounds) =>
  typed(
    "CloudStackCluster",
    "infrastructure.cluster.x-k8s.io",
    "v1beta3",
  )(
    object({
      controlPlaneEndpoint: object({ host: text(), port: { type: "integer" } }),
      failureDomains: array(
        object({
          name: text(nameBounds),
          account: text(),
          acsEndpoint: object({ name: text(), namespace: text() }),
          zone: object({ name: text(), network: object({ name: text(), id: text() }) }),
        }),
        bounds,
      ),
    }),
  );

/** As a generator that knows neither `rrdatas` nor a reference's `kind` would write it. */
export const recordCrd = (more, bounds) => {
  const rrdatasRefs = array(object({ name: text(), namespace: text(), external: text() }), bounds);
  const geo = array(object({ location: text(), rrdatasRefs }), bounds);
  const wrr = array(object({ weight: { type: "number" }, rrdatasRefs }), bounds);
  const routingPolicy = object({
    healthCheckRef: object({ name: text() }),
    geo,
    wrr,
    primaryBackup: object({ backupGeo: geo }),
  });
  return typed(
    "DNSRecordSet",
    "dns.cnrm.cloud.google.com",
    "v1beta1",
  )(object({ rrdatasRefs, routingPolicy }, more));
};
