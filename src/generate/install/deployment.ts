import { NO_SUBSTITUTION, PLACEHOLDER } from "./flux.js";
import { configMapName, folderOf, type ShippedFile, type ShippedRules } from "./shipped-rules.js";
import { DEFAULT_IDENTITY, DEFAULT_VALUES, type InstallIdentity, type Values } from "./values.js";
import { each, items, matches, unless, when } from "./variables.js";

export const PROBE_PORT = 8081;
/** A start on a starved node has taken five minutes, and a restart only makes it longer. */
export const START_SECONDS = 600;

export const labelsOf = ({ name }: InstallIdentity): object => ({ "app.kubernetes.io/name": name });

/** Omits a flag that has its default value, so that a patch can still set it through its environment variable. */
function flag<T>(name: string, value: T, defaultValue: T): string | undefined {
  return value === defaultValue ? undefined : `--${name}=${value}`;
}

export function probe(
  path: string,
  periodSeconds: number,
  timeoutSeconds: number,
  failureThreshold: number,
): object {
  return { httpGet: { path, port: "probes" }, periodSeconds, timeoutSeconds, failureThreshold };
}

/** Builds either `volumes` or `volumeMounts`, which need the same entries. */
function volumeList(
  { files }: ShippedRules,
  hasCertManager: boolean,
  ofFile: (file: ShippedFile) => object,
  certs: object,
): unknown {
  const ofCerts = { name: "certs", ...certs };
  return files.length === 0
    ? when(hasCertManager, [ofCerts])
    : items(
        files.map((file) => ({ name: file.volume, ...ofFile(file) })),
        when(hasCertManager, ofCerts),
      );
}

/** What the server's container shares with the audit's, and with those of a chart's Jobs. */
export function containerSettings(values: Values): object {
  return {
    image: values.image,
    imagePullPolicy: when(values.imagePullPolicy),
    resources: when(values.resources),
    // The pod's status then says why a start failed.
    terminationMessagePolicy: "FallbackToLogsOnError",
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  };
}

/** What the server's pod shares with the others. They have no affinity, by which they might wait for a node without a server. */
export function podSettings(values: Values): object {
  return {
    // Kubernetes would add variables for the Service that start with FIELDGATE_, like our own settings.
    enableServiceLinks: false,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    imagePullSecrets: when(values.imagePullSecrets),
    nodeSelector: when(values.nodeSelector),
    tolerations: when(values.tolerations),
    priorityClassName: when(values.priorityClassName),
  };
}

function container({ name, namespace }: InstallIdentity, rules: ShippedRules, values: Values): object {
  const hasCertManager = values.certManager.enabled;
  return {
    name: "fieldgate",
    ...containerSettings(values),
    args: items(
      "serve",
      when(hasCertManager, "--cert-dir=/certs"),
      unless(hasCertManager, `--cert-secret=${name}-tls`),
      flag("namespace", namespace, DEFAULT_IDENTITY.namespace),
      flag("service", name, DEFAULT_IDENTITY.name),
      flag("webhook-config", name, DEFAULT_IDENTITY.name),
      flag("port", values.port, DEFAULT_VALUES.port),
      rules.args,
      flag("deny-code", rules.denyCode, 422),
      when(values.watchOverrides, "--watch-overrides"),
      each(values.extraArgs),
    ),
    // The rest of the memory limit is for bodies in flight and the JSON parser's own stack.
    env: [{ name: "NODE_OPTIONS", value: "--max-old-space-size=640" }],
    ports: [
      { name: "https", containerPort: values.port },
      { name: "probes", containerPort: PROBE_PORT },
    ],
    startupProbe: probe("/healthz", 1, 5, START_SECONDS),
    readinessProbe: probe("/readyz", 2, 10, 2),
    // The server answers its first probe before it has issued its certificate, which is part of the start too.
    livenessProbe: { ...probe("/healthz", 10, 10, 6), initialDelaySeconds: START_SECONDS },
    volumeMounts: volumeList(
      rules,
      hasCertManager,
      ({ volume }) => ({ mountPath: folderOf(volume), readOnly: true }),
      { mountPath: "/certs", readOnly: true },
    ),
  };
}

function podSpec(identity: InstallIdentity, rules: ShippedRules, values: Values): object {
  const hasCertManager = values.certManager.enabled;
  return {
    serviceAccountName: identity.name,
    // Node is then not PID 1, which would lose a SIGTERM that comes before it has a handler.
    shareProcessNamespace: true,
    // The shutdown delay, then the request timeout, with room to spare.
    terminationGracePeriodSeconds: 45,
    ...podSettings(values),
    affinity: when(values.affinity),
    topologySpreadConstraints: [
      {
        topologyKey: "kubernetes.io/hostname",
        maxSkew: 1,
        whenUnsatisfiable: "ScheduleAnyway",
        matchLabelKeys: ["pod-template-hash"],
        labelSelector: { matchLabels: labelsOf(identity) },
      },
    ],
    containers: [container(identity, rules, values)],
    volumes: volumeList(
      rules,
      hasCertManager,
      (file) => ({ configMap: { name: configMapName(identity, file) } }),
      { secret: { secretName: `${identity.name}-serving` } },
    ),
  };
}

export function deployment(identity: InstallIdentity, rules: ShippedRules, values: Values): object {
  const labels = labelsOf(identity);
  const annotations = when(matches(PLACEHOLDER, rules.args, values.extraArgs), NO_SUBSTITUTION);
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { ...identity, labels, annotations },
    spec: {
      replicas: values.replicaCount,
      // This gives every node time to learn of a new pod before an old one is stopped.
      minReadySeconds: 5,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: podSpec(identity, rules, values) },
    },
  };
}
