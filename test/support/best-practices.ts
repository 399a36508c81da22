// Rows of `[rule, title, params, object, the fields that it refuses]`. Kubernetes itself accepts every object.
import { podSpec, workload } from "./workloads.js";

const pod = (container, more) => workload("Pod", podSpec(container, more));
const sized = (resources) => pod({ resources });
const named = (apiVersion, kind, body, metadata) => ({
  apiVersion,
  kind,
  metadata: { name: "a", ...metadata },
  ...body,
});
const service = (spec, metadata) =>
  named("v1", "Service", { spec: { ports: [{ port: 80 }], ...spec } }, metadata);
const budget = (spec) => named("policy/v1", "PodDisruptionBudget", { spec });
const scaled = (replicas) => {
  const object = workload("Deployment");
  return { ...object, spec: { ...object.spec, replicas } };
};

const backend = { service: { name: "a", port: { number: 80 } } };
export function ingress(hosts, tls, { path = "/", ...metadata } = {}) {
  const http = { paths: [{ path, pathType: "ImplementationSpecific", backend }] };
  return named(
    "networking.k8s.io/v1",
    "Ingress",
    { spec: { tls, rules: hosts.map((host) => ({ host, http })) } },
    metadata,
  );
}

const binding = (subject, kind, name) =>
  named("rbac.authorization.k8s.io/v1", "RoleBinding", {
    subjects: [{ kind: "Group", name: subject }],
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind, name },
  });

const claimSpec = (storageClassName) => ({
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: "1Gi" } },
  storageClassName,
});
const claim = (name, annotations) =>
  named("v1", "PersistentVolumeClaim", { spec: claimSpec(name) }, { annotations });
function statefulSet(name) {
  const object = workload("StatefulSet");
  return {
    ...object,
    spec: { ...object.spec, volumeClaimTemplates: [{ metadata: { name: "a" }, spec: claimSpec(name) }] },
  };
}

const IMAGE = "spec.containers[0].image";
const RESOURCES = "spec.containers[0].resources";
const DIGEST = `@sha256:${"a".repeat(64)}`;
const SOLVER = { labels: { "acme.cert-manager.io/http01-solver": "true" } };
const BETA_CLASS = "volume.beta.kubernetes.io/storage-class";

const images = (rule, params, allowed, refused) =>
  [...allowed, ...refused].map((image) => [
    rule,
    image,
    params,
    pod({ image }),
    refused.includes(image) ? [IMAGE] : [],
  ]);
const rows = (rule, params, cases) =>
  cases.map(([title, object, ...fields]) => [rule, title, params, object, fields]);

export const BEST_PRACTICE_CASES = [
  ...images("image-registry", undefined, ["anything.io/a"], []),
  ...images(
    "image-registry",
    { registries: ["corp.io", "ghcr.io/team-a/", "nginx", "bitnami/*", "ubuntu:24.04", "localhost:5000"] },
    [
      "corp.io/a/b:1",
      "CORP.io:443/a",
      "ghcr.io/team-a/x",
      "nginx:1",
      "index.docker.io/library/nginx",
      "bitnami/redis",
      "ubuntu:24.04",
      "localhost:5000/a",
    ],
    [
      "corp.io.evil.com/a",
      "corp.io:5000/a",
      "evil.com/corp.io/a",
      "ghcr.io/team-ab/x",
      "nginx-evil",
      "evil/nginx",
      "ubuntu:24.04.1",
      "ubuntu",
      "localhost/a",
    ],
  ),
  ...images(
    "image-registry",
    { forbiddenRegistries: ["k8s.gcr.io/", "docker.io"] },
    ["registry.k8s.io/pause"],
    [
      "k8s.gcr.io/pause",
      "K8S.gcr.io/pause",
      "k8s.gcr.io:443/pause",
      "k8s.gcr.io./pause",
      "nginx",
      "registry-1.docker.io/a/b",
    ],
  ),
  ...images(
    "image-tag",
    undefined,
    ["a:1", `a${DIGEST}`, `a:latest${DIGEST}`],
    ["a", "a:latest", "corp.io:5000/a"],
  ),
  ...images("image-tag", { forbiddenTags: [] }, ["a", "a:latest"], []),
  ...images("image-digest", undefined, ["a:1"], []),
  ...images("image-digest", { requireDigest: true }, [`a${DIGEST}`], ["a:1"]),
  ...rows("resources-required", undefined, [
    ["nothing", pod(), `${RESOURCES}.limits`, `${RESOURCES}.requests`],
    ["a limit as its request", sized({ requests: { cpu: 1 }, limits: { memory: "1Gi" } })],
    ["no limit", sized({ requests: { cpu: 1, memory: "1Gi" } }), `${RESOURCES}.limits`],
    [
      "an init container",
      pod(
        { resources: { limits: { cpu: 1, memory: "1Gi" } } },
        { initContainers: [{ name: "i", image: "a", resources: { limits: { memory: "1Gi" } } }] },
      ),
      "spec.initContainers[0].resources.requests",
    ],
  ]),
  ...rows("resources-max", { maxLimits: { cpu: 2, memory: "1Gi" }, maxRequests: { cpu: "500m" } }, [
    [
      "at the limits",
      sized({
        requests: { cpu: 0.5 },
        limits: { cpu: "2000m", memory: "1024Mi", "ephemeral-storage": "1Ti" },
      }),
    ],
    [
      "above them",
      sized({ requests: { cpu: "501m" }, limits: { memory: "1025Mi" } }),
      `${RESOURCES}.limits[memory]`,
      `${RESOURCES}.requests[cpu]`,
    ],
    [
      "a limit that will be the request",
      workload("Deployment", podSpec({ resources: { limits: { cpu: 1 } } })),
      "spec.template.spec.containers[0].resources.limits[cpu]",
    ],
  ]),
  ...rows("resources-ratio", { maxRatio: { cpu: 3, memory: "1.5" } }, [
    ["exactly", sized({ requests: { cpu: "700m", memory: "2Gi" }, limits: { cpu: "2100m", memory: "3Gi" } })],
    [
      "just above",
      sized({ requests: { cpu: "700m", memory: "2Gi" }, limits: { cpu: "2101m", memory: "3221225473" } }),
      `${RESOURCES}.limits[cpu]`,
      `${RESOURCES}.limits[memory]`,
    ],
    ["a request of 0", sized({ requests: { cpu: 0 }, limits: { cpu: 1 } }), `${RESOURCES}.limits[cpu]`],
    ["no request", sized({ limits: { cpu: 1 } })],
  ]),
  ...rows("probes-required", undefined, [
    ["none", pod(), "spec.containers[0].readinessProbe"],
    ["one", pod({ readinessProbe: { tcpSocket: { port: 80 } } })],
    ["a Job", workload("Job")],
  ]),
  ...rows("labels-required", { labels: { team: "^[a-z]+$", tier: "" } }, [
    ["none", service(), "metadata.labels"],
    ["both", service({}, { labels: { team: "a", tier: "" } })],
    ["a wrong value", service({}, { labels: { team: "A", tier: "1" } }), "metadata.labels[team]"],
  ]),
  ...rows("annotations-required", { annotations: { "example.com/runbook": "^https://" } }, [
    ["none", workload("CronJob"), "metadata.annotations"],
    [
      "one",
      workload("CronJob", podSpec(), { annotations: { "example.com/runbook": "https://example.com" } }),
    ],
  ]),
  ...rows("replicas-range", undefined, [["no range", scaled(0)]]),
  ...rows("replicas-range", { minReplicas: 2, maxReplicas: 3 }, [
    ["the default of one", scaled(undefined), "spec.replicas"],
    ["inside", scaled(3)],
    ["above", scaled(4), "spec.replicas"],
  ]),
  ...rows("service-type", undefined, [
    ["no type", service()],
    ["NodePort", service({ type: "NodePort" }), "spec.type"],
  ]),
  ...rows("service-type", { serviceTypes: [] }, [["any", service({ type: "NodePort" })]]),
  ...rows("external-ips", undefined, [
    ["any", service({ externalIPs: ["192.0.2.1"] }), "spec.externalIPs[0]"],
  ]),
  ...rows("external-ips", { externalIpRanges: ["192.0.2.0/25", "2001:db8::1"] }, [
    [
      "some outside",
      service({ externalIPs: ["192.0.2.1", "192.0.2.200", "2001:db8::1"] }),
      "spec.externalIPs[1]",
    ],
  ]),
  ...rows("ingress-tls", undefined, [
    ["no tls", ingress(["a.example"]), "spec.rules[0].host"],
    [
      "a wildcard covers one label",
      ingress(["a.x.example", "b.a.x.example", "x.example"], [{ hosts: ["*.x.example"] }]),
      "spec.rules[1].host",
      "spec.rules[2].host",
    ],
    ["the default certificate", ingress(["a.example"], [{}])],
    ["a solver", ingress(["a.example"], undefined, { ...SOLVER, path: "/.well-known/acme-challenge/t-_1" })],
    ["a solver's label alone", ingress(["a.example"], undefined, SOLVER), "spec.rules[0].host"],
  ]),
  ...rows("ingress-host", undefined, [
    [
      "none, and a wildcard",
      ingress(["a.example", undefined, "*.example.com"]),
      "spec.rules[1].host",
      "spec.rules[2].host",
    ],
  ]),
  ...rows("anonymous-binding", undefined, [
    ["another group", binding("system:authenticated", "ClusterRole", "view")],
    ["a role", binding("system:unauthenticated", "ClusterRole", "view"), "subjects[0].name"],
    ["Kubernetes' own", binding("system:unauthenticated", "ClusterRole", "system:public-info-viewer")],
    [
      "a Role of that name",
      binding("system:anonymous", "Role", "system:public-info-viewer"),
      "subjects[0].name",
    ],
  ]),
  ...rows("storage-class", undefined, [["any", claim("slow")]]),
  ...rows("storage-class", { storageClasses: ["fast"] }, [
    ["listed", claim("fast")],
    ["none", claim(), "spec.storageClassName"],
    ["the annotation", claim(undefined, { [BETA_CLASS]: "slow" }), `metadata.annotations[${BETA_CLASS}]`],
    ["a template", statefulSet("slow"), "spec.volumeClaimTemplates[0].spec.storageClassName"],
  ]),
  ...rows("disruption-budget", undefined, [
    ["0", budget({ maxUnavailable: 0 }), "spec.maxUnavailable"],
    ["0%", budget({ maxUnavailable: "0%" }), "spec.maxUnavailable"],
    ["100%", budget({ minAvailable: "100%" }), "spec.minAvailable"],
    ["100", budget({ minAvailable: 100 })],
    ["10%", budget({ maxUnavailable: "10%" })],
  ]),
];
