// A Pod as a cluster sees it: an application, a proxy and an init container, which pass the restricted pack.
import { review } from "../test/support/objects.js";

const fields = (value) =>
  Object.fromEntries(
    Object.entries(value).map(([name, member]) => [
      `f:${name}`,
      typeof member === "object" && !Array.isArray(member) ? { ".": {}, ...fields(member) } : {},
    ]),
  );

const probe = (path, port) => ({
  httpGet: { path, port, scheme: "HTTP" },
  initialDelaySeconds: 5,
  timeoutSeconds: 1,
  periodSeconds: 10,
  successThreshold: 1,
  failureThreshold: 3,
});

function container(name, port) {
  const settings = [
    "LOG_LEVEL",
    "LOG_FORMAT",
    "REGION",
    "CACHE_SIZE",
    "TRACING_ENDPOINT",
    "FEATURE_FLAGS",
    "QUEUE_URL",
    "GOMAXPROCS",
  ];
  return {
    name,
    image: `registry.example.com/shop/${name}:1.42.7`,
    args: ["--config=/etc/app/config.yaml", "--metrics-bind-address=:9090"],
    env: [
      ...settings.map((setting) => ({ name: setting, value: `${setting.toLowerCase()}-of-${name}` })),
      { name: "POD_NAME", valueFrom: { fieldRef: { apiVersion: "v1", fieldPath: "metadata.name" } } },
      { name: "DATABASE_PASSWORD", valueFrom: { secretKeyRef: { name: "database", key: "password" } } },
    ],
    resources: { limits: { cpu: "1", memory: "512Mi" }, requests: { cpu: "100m", memory: "128Mi" } },
    volumeMounts: [
      { name: "config", readOnly: true, mountPath: "/etc/app" },
      { name: "scratch", mountPath: "/tmp" },
      { name: "token", readOnly: true, mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" },
    ],
    ...(port && {
      ports: [
        { name: `${name}-http`, containerPort: port, protocol: "TCP" },
        { name: `${name}-stats`, containerPort: port + 1, protocol: "TCP" },
      ],
      livenessProbe: probe("/healthz", port),
      readinessProbe: probe("/readyz", port),
    }),
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    imagePullPolicy: "IfNotPresent",
    securityContext: {
      capabilities: { drop: ["ALL"] },
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
    },
  };
}

export function podTemplate() {
  const evicted = (why) => ({
    key: `node.kubernetes.io/${why}`,
    operator: "Exists",
    effect: "NoExecute",
    tolerationSeconds: 300,
  });
  return {
    metadata: {
      labels: {
        app: "shop",
        team: "payments",
        tier: "web",
        version: "1.42.7",
        "pod-template-hash": "7c9d5b8f6d",
      },
      annotations: {
        "prometheus.io/scrape": "true",
        "prometheus.io/port": "9090",
        "checksum/config": "9f86d081884c7d65".repeat(4),
      },
    },
    spec: {
      volumes: [
        { name: "config", configMap: { name: "shop", defaultMode: 420 } },
        { name: "scratch", emptyDir: { sizeLimit: "1Gi" } },
        {
          name: "token",
          projected: {
            sources: [{ serviceAccountToken: { expirationSeconds: 3607, path: "token" } }],
            defaultMode: 420,
          },
        },
      ],
      initContainers: [container("migrate")],
      containers: [container("web", 8080), container("proxy", 15000)],
      restartPolicy: "Always",
      terminationGracePeriodSeconds: 30,
      dnsPolicy: "ClusterFirst",
      serviceAccountName: "shop",
      securityContext: {
        runAsUser: 65532,
        runAsNonRoot: true,
        fsGroup: 65532,
        seccompProfile: { type: "RuntimeDefault" },
      },
      schedulerName: "default-scheduler",
      tolerations: [evicted("not-ready"), evicted("unreachable")],
      topologySpreadConstraints: ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map(
        (topologyKey) => ({
          maxSkew: 1,
          topologyKey,
          whenUnsatisfiable: "ScheduleAnyway",
          labelSelector: { matchLabels: { app: "shop" } },
        }),
      ),
      enableServiceLinks: true,
    },
  };
}

export function pod(name = "shop-7c9d5b8f6d-x2x4k") {
  const { metadata, spec } = podTemplate();
  return { apiVersion: "v1", kind: "Pod", metadata: { name, namespace: "shop", ...metadata }, spec };
}

/** A CREATE by the ReplicaSet controller. The refused one has a privileged container. */
export function podCreation(isAllowed) {
  const object = pod();
  const { initContainers, containers } = object.spec;
  const uid = "00000000-0000-4000-8000-000000000003";
  const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name: "shop-7c9d5b8f6d", uid, controller: true };
  Object.assign(object.metadata, {
    generateName: `${owner.name}-`,
    uid,
    creationTimestamp: "2026-01-01T00:00:00Z",
    ownerReferences: [owner],
  });
  const keyed = (list) => Object.fromEntries(list.map((one) => [`k:{"name":"${one.name}"}`, fields(one)]));
  const fieldsV1 = {
    ...fields(object),
    "f:spec": { "f:containers": keyed(containers), "f:initContainers": keyed(initContainers) },
  };
  object.metadata.managedFields = [
    {
      manager: "kube-controller-manager",
      operation: "Update",
      apiVersion: "v1",
      fieldsType: "FieldsV1",
      fieldsV1,
    },
  ];
  if (!isAllowed) containers[1].securityContext.privileged = true;
  const resource = { group: "", version: "v1", resource: "pods" };
  const userInfo = {
    username: "system:serviceaccount:kube-system:replicaset-controller",
    groups: ["system:serviceaccounts", "system:authenticated"],
  };
  return {
    body: JSON.stringify(
      review(object, undefined, {
        resource,
        requestResource: resource,
        namespace: "shop",
        userInfo,
        dryRun: false,
      }),
    ),
    isAllowed,
  };
}
