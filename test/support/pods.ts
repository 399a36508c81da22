// Pods that Kubernetes' own validation accepts, and that break any few of the Pod Security controls.
import fc from "fast-check";

const pick = (...values) => fc.constantFrom(...values);
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const few = (item, maxLength = 2) => fc.array(item, { maxLength });
const oneIn = (odds, rare, usual = pick(undefined)) =>
  fc.oneof({ weight: odds - 1, arbitrary: usual }, { weight: 1, arbitrary: rare });

/** Every volume source of Kubernetes 1.34, at its smallest. */
export const VOLUME_SOURCES = {
  awsElasticBlockStore: { volumeID: "a" },
  azureDisk: { diskName: "a", diskURI: "https://disks.invalid/a.vhd" },
  azureFile: { secretName: "a", shareName: "a" },
  cephfs: { monitors: ["a"] },
  cinder: { volumeID: "a" },
  configMap: { name: "a" },
  csi: { driver: "a" },
  downwardAPI: {},
  emptyDir: {},
  ephemeral: {
    volumeClaimTemplate: {
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    },
  },
  fc: { wwids: ["a"] },
  flexVolume: { driver: "a" },
  flocker: { datasetName: "a" },
  gcePersistentDisk: { pdName: "a" },
  gitRepo: { repository: "a" },
  glusterfs: { endpoints: "a", path: "a" },
  hostPath: { path: "/a" },
  image: { reference: "a" },
  iscsi: { targetPortal: "a", iqn: "iqn.2001-04.com.example:a", lun: 0 },
  nfs: { server: "a", path: "/a" },
  persistentVolumeClaim: { claimName: "a" },
  photonPersistentDisk: { pdID: "a" },
  portworxVolume: { volumeID: "a" },
  projected: {},
  quobyte: { registry: "a:1", volume: "a" },
  rbd: { monitors: ["a"], image: "a" },
  scaleIO: { gateway: "a", system: "a", volumeName: "a", secretRef: { name: "a" } },
  secret: { secretName: "a" },
  storageos: { volumeName: "a" },
  vsphereVolume: { volumePath: "a" },
};

// The pools are not taken from the pack, and hold more than it allows, so a wrong list there shows as a difference.
const CAPABILITIES =
  `ALL AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF CHECKPOINT_RESTORE CHOWN DAC_OVERRIDE
  DAC_READ_SEARCH FOWNER FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN
  NET_BIND_SERVICE NET_BROADCAST NET_RAW PERFMON SETFCAP SETGID SETPCAP SETUID SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT
  SYS_MODULE SYS_NICE SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG WAKE_ALARM CAP_CHOWN
  chown`.split(/\s+/);

const SYSCTLS = [
  ...["kernel.shm_rmid_forced", "kernel/shm_rmid_forced", "kernel.msgmax", "net.core.somaxconn"],
  ...`ip_forward ip_local_port_range ip_local_reserved_ports ip_unprivileged_port_start ping_group_range tcp_fin_timeout
    tcp_keepalive_intvl tcp_keepalive_probes tcp_keepalive_time tcp_mem tcp_notsent_lowat tcp_rmem
    tcp_slow_start_after_idle tcp_syncookies tcp_tw_reuse tcp_wmem`
    .split(/\s+/)
    .map((name) => `net.ipv4.${name}`),
];

const SELINUX_TYPES = [
  "",
  "container_t",
  "container_init_t",
  "container_kvm_t",
  "container_engine_t",
  "spc_t",
];
const APPARMOR = "container.apparmor.security.beta.kubernetes.io/";
const CONFINED = pick({ type: "RuntimeDefault" }, { type: "Localhost", localhostProfile: "a" });

/** Each field takes a value that may break a control once in `odds` times. */
function draftPod(odds) {
  const risk = (risky, ...safe) => oneIn(odds, risky, pick(...(safe.length > 0 ? safe : [undefined])));
  const flag = risk(pick(true), undefined, false);
  const profile = oneIn(odds, pick({ type: "Unconfined" }), oneIn(3, CONFINED));
  const inherited = {
    appArmorProfile: profile,
    runAsUser: risk(pick(0), undefined, 1000),
    seLinuxOptions: risk(
      record({
        type: pick(undefined, ...SELINUX_TYPES),
        user: oneIn(5, pick("", "u")),
        role: oneIn(5, pick("", "r")),
      }),
      undefined,
      { level: "s0:c1" },
    ),
  };
  const target = record({
    port: pick(80),
    host: oneIn(Math.ceil(odds / 2), pick("", "127.0.0.1", "::1", "a.invalid")),
  });
  const handler = oneIn(
    4,
    fc.oneof(record({ httpGet: target }), record({ tcpSocket: target }), pick({ exec: { command: ["a"] } })),
  );
  const securityContext = record({
    ...inherited,
    seccompProfile: profile,
    runAsNonRoot: risk(pick(false), undefined, true),
    privileged: flag,
    allowPrivilegeEscalation: risk(pick(undefined, true), false),
    procMount: risk(pick("Unmasked"), undefined, "Default"),
    capabilities: oneIn(
      odds * 2,
      pick(undefined, {}),
      record({
        drop: risk(pick(undefined, ["all"], ["NET_RAW"]), ["ALL"], ["KILL", "ALL"]),
        add: oneIn(Math.ceil(odds / 3), few(pick(...CAPABILITIES)), pick(undefined, ["NET_BIND_SERVICE"])),
      }),
    ),
  });
  const container = record({
    securityContext: oneIn(odds * 2, pick(undefined, {}), securityContext),
    ports: few(record({ hostPort: risk(pick(1), undefined, 0) })),
    livenessProbe: handler,
    readinessProbe: handler,
    startupProbe: handler,
    lifecycle: record({ postStart: handler, preStop: handler }),
    annotation: oneIn(odds, pick("unconfined"), oneIn(4, pick("", "runtime/default", "localhost/a"))),
  });
  return record({
    os: oneIn(4, pick("linux", "windows")),
    hostProcess: oneIn(odds * 2, pick("pod", "containers"), oneIn(8, pick("off"))),
    hostNetwork: flag,
    hostPID: flag,
    hostIPC: flag,
    hostUsers: oneIn(6, pick(true, false)),
    annotations: oneIn(
      5,
      pick({ note: "unconfined" }, { "seccomp.security.alpha.kubernetes.io/other": "unconfined" }),
    ),
    securityContext: oneIn(
      odds,
      pick(undefined),
      record({
        ...inherited,
        seccompProfile: oneIn(Math.ceil(odds / 3), pick(undefined, { type: "Unconfined" }), CONFINED),
        runAsNonRoot: oneIn(Math.ceil(odds / 3), pick(undefined, false), pick(true)),
        sysctls: oneIn(
          4,
          fc.uniqueArray(pick(...SYSCTLS), { maxLength: 2, selector: (name) => name.replace("/", ".") }),
        ),
      }),
    ),
    containers: fc.array(container, { minLength: 1, maxLength: 2 }),
    initContainers: few(container, 1),
    volumes: few(oneIn(3, pick(...Object.keys(VOLUME_SOURCES)), risk(pick("hostPath"), undefined, "secret"))),
  });
}

const LINUX_ONLY = [
  "allowPrivilegeEscalation",
  "appArmorProfile",
  "capabilities",
  "privileged",
  "procMount",
  "runAsUser",
  "seLinuxOptions",
  "seccompProfile",
  "sysctls",
];

const containersOf = (spec) => [...spec.containers, ...spec.initContainers];
const sharesHost = (spec) => spec.hostNetwork || spec.hostPID || spec.hostIPC;

function dropLinuxFields(spec) {
  for (const { securityContext = {} } of [spec, ...containersOf(spec)])
    for (const name of LINUX_ONLY) delete securityContext[name];
  for (const name of ["hostPID", "hostIPC", "hostUsers"]) delete spec[name];
}

/** All of a Pod's containers are host processes or none is, and they need the node's network. */
function setHostProcess(spec, where) {
  const hostProcess = where !== "off";
  for (const holder of where === "pod" ? [spec] : containersOf(spec))
    holder.securityContext = { ...holder.securityContext, windowsOptions: { hostProcess } };
  if (hostProcess) spec.hostNetwork = true;
}

function settleContainer(spec, container, at) {
  const { securityContext: context = {} } = container;
  Object.assign(container, { name: `c${at}`, image: "a" });
  container.ports = container.ports.map(({ hostPort }, index) => {
    const containerPort = 1000 + at * 10 + index;
    return { containerPort, hostPort: hostPort && containerPort };
  });
  if (context.privileged) delete context.allowPrivilegeEscalation;
  if (context.procMount !== "Unmasked") return;
  if (sharesHost(spec)) delete context.procMount;
  else spec.hostUsers = false;
}

/** An annotation must agree with the fields, so only a container that has no profile gets one. */
function takeAnnotations(spec, os) {
  const annotations = {};
  for (const container of containersOf(spec)) {
    const hasProfile = [spec, container].some(({ securityContext }) => securityContext?.appArmorProfile);
    if (os !== "windows" && !hasProfile) annotations[APPARMOR + container.name] = container.annotation;
    delete container.annotation;
  }
  return annotations;
}

/** Settles the combinations that Kubernetes' validation refuses, since those never reach admission. */
function validPod({ os, hostProcess, annotations, volumes, ...spec }) {
  if (os === "windows") dropLinuxFields(spec);
  if (hostProcess !== undefined && os !== "linux") setHostProcess(spec, hostProcess);
  if (sharesHost(spec)) delete spec.hostUsers;
  const { securityContext: context } = spec;
  if (context?.sysctls)
    context.sysctls = sharesHost(spec) ? [] : context.sysctls.map((name) => ({ name, value: "1" }));
  for (const [at, container] of containersOf(spec).entries()) settleContainer(spec, container, at);
  // Only a sidecar may have probes and hooks.
  for (const container of spec.initContainers) container.restartPolicy = "Always";
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "a", annotations: { ...annotations, ...takeAnnotations(spec, os) } },
    spec: {
      ...spec,
      os: os && { name: os },
      volumes: volumes.map((source, at) => ({
        name: `v${at}`,
        ...(source && { [source]: VOLUME_SOURCES[source] }),
      })),
    },
  };
}

const asJson = (value) => JSON.parse(JSON.stringify(value));

/** Most have one fault or none, so that the verdict hangs on one control, and some have many. */
export const pods = fc
  .oneof(draftPod(60), draftPod(25), draftPod(8))
  .map((draft) => asJson(validPod(asJson(draft))));

/** Without fast-check's bias to small values, which would make the first choices of each pool far the commonest. */
export const samplePods = (numRuns, seed) => fc.sample(pods, { numRuns, seed, unbiased: true });

/** A container that the restricted level allows, with more in its `securityContext`. */
export const safeContainer = (name, security, more) => ({
  name,
  image: "a",
  securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] }, ...security },
  ...more,
});

/** A Pod that the restricted level allows, until `spec` says otherwise. */
export const safePod = ({ securityContext, ...spec } = {}, annotations = undefined) =>
  asJson({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "a", annotations },
    spec: {
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" }, ...securityContext },
      containers: [safeContainer("a")],
      ...spec,
    },
  });

export function deploymentOf({ metadata: { annotations }, spec }) {
  const labels = { app: "a" };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "a" },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: asJson({ labels, annotations }), spec },
    },
  };
}

export function cronJobOf({ metadata: { annotations }, spec }) {
  const template = { metadata: asJson({ annotations }), spec: { ...spec, restartPolicy: "Never" } };
  return {
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: { name: "a" },
    spec: { schedule: "0 0 * * *", jobTemplate: { spec: { template } } },
  };
}
