// core/v1 Container at Kubernetes 1.34, and the parts that it shares with a Pod and its volumes.
import { z } from "zod";
import { emptyIsSet, keyedList, requiredKeyList } from "../schema/from-zod.js";

export const text = z.string();
export const texts = z.array(text);
export const textMap = z.record(text, text);
export const flag = z.boolean();
export const int = z.int();
const intOrText = z.union([text, int]);
const quantity = z.union([text, z.number()]);
export const quantities = z.record(text, quantity);

/** An object that Go holds by a pointer, so that `{}` counts as set. */
export function choice<Fields extends z.ZodRawShape>(fields: Fields): z.ZodObject<Fields> {
  return emptyIsSet(z.object(fields)) as z.ZodObject<Fields>;
}

export const fieldRef = choice({ apiVersion: text, fieldPath: text });
export const resourceFieldRef = choice({ containerName: text, resource: text, divisor: quantity });
const keyRef = choice({ name: text, key: text, optional: flag });
const sourceRef = choice({ name: text, optional: flag });

export const resources = z.object({
  limits: quantities,
  requests: quantities,
  claims: keyedList(z.object({ name: text, request: text }), "name", "request"),
});

const profile = choice({ type: text, localhostProfile: text });

/** The settings that a Pod makes for all of its containers, and that each may override. */
export const inheritedSecurity = {
  appArmorProfile: profile,
  runAsGroup: int,
  runAsNonRoot: flag,
  runAsUser: int,
  seLinuxOptions: choice({ user: text, role: text, type: text, level: text }),
  seccompProfile: profile,
  windowsOptions: choice({
    gmsaCredentialSpec: text,
    gmsaCredentialSpecName: text,
    hostProcess: flag,
    runAsUserName: text,
  }),
};

const actions = {
  exec: choice({ command: texts }),
  httpGet: choice({
    host: text,
    httpHeaders: z.array(z.object({ name: text, value: text })),
    path: text,
    port: intOrText,
    scheme: text,
  }),
  tcpSocket: choice({ host: text, port: intOrText }),
};

const hook = choice({ ...actions, sleep: choice({ seconds: int }) });

const probe = choice({
  ...actions,
  grpc: choice({ port: int, service: text }),
  failureThreshold: int,
  initialDelaySeconds: int,
  periodSeconds: int,
  successThreshold: int,
  terminationGracePeriodSeconds: int,
  timeoutSeconds: int,
});

const variable = z.object({
  name: text,
  value: text,
  valueFrom: choice({
    configMapKeyRef: keyRef,
    fieldRef,
    fileKeyRef: choice({ volumeName: text, path: text, key: text, optional: flag }),
    resourceFieldRef,
    secretKeyRef: keyRef,
  }),
});

const port = z.object({ name: text, containerPort: int, protocol: text, hostIP: text, hostPort: int });

const mount = z.object({
  name: text,
  mountPath: text,
  mountPropagation: text,
  readOnly: flag,
  recursiveReadOnly: text,
  subPath: text,
  subPathExpr: text,
});

/** Any of a Pod's `containers`, `initContainers` and `ephemeralContainers`. */
export const container = z.object({
  name: text,
  image: text,
  imagePullPolicy: text,
  command: texts,
  args: texts,
  workingDir: text,
  // The API server only warns of a repeated variable or port, so these keys are not sure to be unique.
  env: keyedList(variable, "name"),
  ports: keyedList(port, "containerPort", "protocol"),
  envFrom: z.array(z.object({ prefix: text, configMapRef: sourceRef, secretRef: sourceRef })),
  resources,
  resizePolicy: z.array(z.object({ resourceName: text, restartPolicy: text })),
  restartPolicy: text,
  restartPolicyRules: z.array(
    z.object({ action: text, exitCodes: choice({ operator: text, values: z.array(int) }) }),
  ),
  volumeMounts: requiredKeyList(mount, "mountPath"),
  volumeDevices: requiredKeyList(z.object({ name: text, devicePath: text }), "devicePath"),
  livenessProbe: probe,
  readinessProbe: probe,
  startupProbe: probe,
  lifecycle: choice({ postStart: hook, preStop: hook, stopSignal: text }),
  terminationMessagePath: text,
  terminationMessagePolicy: text,
  securityContext: choice({
    ...inheritedSecurity,
    allowPrivilegeEscalation: flag,
    capabilities: choice({ add: texts, drop: texts }),
    privileged: flag,
    procMount: text,
    readOnlyRootFilesystem: flag,
  }),
  stdin: flag,
  stdinOnce: flag,
  tty: flag,
  targetContainerName: text,
});
