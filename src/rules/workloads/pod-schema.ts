// core/v1 PodSpec at Kubernetes 1.34.
import { z } from "zod";
import { keyedList, requiredKeyList } from "../schema/from-zod.js";
import {
  choice,
  container,
  flag,
  inheritedSecurity,
  int,
  quantities,
  resources,
  text,
  textMap,
  texts,
} from "./container-schema.js";
import { labelSelector, requirements, volume } from "./volume-schema.js";

export { container };

const nodeTerm = z.object({ matchExpressions: requirements, matchFields: requirements });

const podTerm = z.object({
  labelSelector,
  matchLabelKeys: texts,
  mismatchLabelKeys: texts,
  namespaces: texts,
  namespaceSelector: labelSelector,
  topologyKey: text,
});

const podAffinity = choice({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(
    z.object({ weight: int, podAffinityTerm: podTerm }),
  ),
});

const nodeAffinity = choice({
  requiredDuringSchedulingIgnoredDuringExecution: choice({ nodeSelectorTerms: z.array(nodeTerm) }),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(z.object({ weight: int, preference: nodeTerm })),
});

const spreadConstraint = z.object({
  topologyKey: text,
  whenUnsatisfiable: text,
  labelSelector,
  matchLabelKeys: texts,
  maxSkew: int,
  minDomains: int,
  nodeAffinityPolicy: text,
  nodeTaintsPolicy: text,
});

const setting = z.object({ name: text, value: text });

export const podSpec = z.object({
  containers: requiredKeyList(container, "name"),
  initContainers: requiredKeyList(container, "name"),
  ephemeralContainers: requiredKeyList(container, "name"),
  volumes: requiredKeyList(volume, "name"),
  activeDeadlineSeconds: int,
  affinity: choice({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity }),
  automountServiceAccountToken: flag,
  dnsConfig: choice({ nameservers: texts, searches: texts, options: z.array(setting) }),
  dnsPolicy: text,
  enableServiceLinks: flag,
  hostAliases: keyedList(z.object({ ip: text, hostnames: texts }), "ip"),
  hostIPC: flag,
  hostNetwork: flag,
  hostPID: flag,
  hostUsers: flag,
  hostname: text,
  hostnameOverride: text,
  imagePullSecrets: keyedList(z.object({ name: text }), "name"),
  nodeName: text,
  nodeSelector: textMap,
  os: choice({ name: text }),
  overhead: quantities,
  preemptionPolicy: text,
  priority: int,
  priorityClassName: text,
  readinessGates: z.array(z.object({ conditionType: text })),
  resourceClaims: requiredKeyList(
    z.object({ name: text, resourceClaimName: text, resourceClaimTemplateName: text }),
    "name",
  ),
  resources,
  restartPolicy: text,
  runtimeClassName: text,
  schedulerName: text,
  schedulingGates: requiredKeyList(z.object({ name: text }), "name"),
  securityContext: choice({
    ...inheritedSecurity,
    fsGroup: int,
    fsGroupChangePolicy: text,
    seLinuxChangePolicy: text,
    supplementalGroups: z.array(int),
    supplementalGroupsPolicy: text,
    sysctls: requiredKeyList(setting, "name"),
  }),
  serviceAccount: text,
  serviceAccountName: text,
  setHostnameAsFQDN: flag,
  shareProcessNamespace: flag,
  subdomain: text,
  terminationGracePeriodSeconds: int,
  tolerations: z.array(
    z.object({ key: text, operator: text, value: text, effect: text, tolerationSeconds: int }),
  ),
  topologySpreadConstraints: requiredKeyList(spreadConstraint, "topologyKey", "whenUnsatisfiable"),
});
