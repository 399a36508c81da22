import { describe, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { compilePolicies } from "../../src/generate/policy/policy.js";
import { judge } from "../../src/index.js";
import { printManifests } from "../../src/k8s/manifests/print.js";
import * as baselinePack from "../../src/packs/pod-security/baseline.js";
import { podSecurity } from "../../src/packs/pod-security/index.js";
import * as restrictedPack from "../../src/packs/pod-security/restricted.js";
import { creates, lines, updates } from "../support/findings.js";
import { cronJobOf, deploymentOf, safeContainer, safePod, VOLUME_SOURCES } from "../support/pods.js";

const baseline = { registry: new Registry(Object.values(baselinePack)) };
const restricted = { registry: new Registry(Object.values(restrictedPack)) };

const APPARMOR = "container.apparmor.security.beta.kubernetes.io/a";
const POD = "spec.securityContext";
const OWN = "spec.containers[0].securityContext";
const UNCONFINED = { type: "Unconfined" };
const LOCAL = { type: "Localhost", localhostProfile: "a" };

const withPod = (securityContext) => safePod({ securityContext });
const withOwn = (security, securityContext) =>
  safePod({ containers: [safeContainer("a", security)], securityContext });
const withBoth = (security) => withOwn(security, security);
const withContainer = (more) => safePod({ containers: [safeContainer("a", {}, more)] });
const adding = (...add) => withOwn({ capabilities: { drop: ["ALL"], add } });
const withVolume = (source) => safePod({ volumes: [{ name: "a", ...source }] });
const bare = (spec) => ({ ...safePod(), spec: { containers: [{ name: "a", image: "a" }], ...spec } });
const both = (rule, field, reason) => [POD, OWN].map((context) => `${rule} ${context}.${field} ${reason}`);

describe("baseline", () => {
  const hosts = [
    "livenessProbe",
    "readinessProbe",
    "startupProbe",
    "lifecycle.postStart",
    "lifecycle.preStop",
  ].flatMap((handler) => [`${handler}.httpGet.host`, `${handler}.tcpSocket.host`]);
  const withHost = (path, host) =>
    withContainer(path.split(".").reduceRight((inner, name) => ({ [name]: inner }), host));

  creates(
    [
      ["a Pod that sets nothing", bare(), []],
      ["no host process", withBoth({ windowsOptions: { hostProcess: false } }), []],
      [
        "a host process",
        withBoth({ windowsOptions: { hostProcess: true } }),
        both("host-process", "windowsOptions.hostProcess", "Forbidden"),
      ],
      ["namespaces of its own", safePod({ hostNetwork: false, hostPID: false, hostIPC: false }), []],
      ...["hostNetwork", "hostPID", "hostIPC"].map((name) => [
        name,
        safePod({ [name]: true }),
        [`host-namespaces spec.${name} Forbidden`],
      ]),
      ["not privileged", withOwn({ privileged: false }), []],
      ["privileged", withOwn({ privileged: true }), [`privileged ${OWN}.privileged Forbidden`]],
      ["a listed capability", adding("CHOWN"), []],
      [
        "other capabilities",
        adding("NET_RAW", "KILL", "chown"),
        [0, 2].map((at) => `capabilities ${OWN}.capabilities.add[${at}] NotSupported`),
      ],
      ["an NFS volume", withVolume({ nfs: VOLUME_SOURCES.nfs }), []],
      [
        "a hostPath, even an empty one",
        withVolume({ hostPath: {} }),
        ["host-path spec.volumes[0].hostPath Forbidden"],
      ],
      [
        "host ports",
        withContainer({
          ports: [{ containerPort: 1 }, { containerPort: 2, hostPort: 0 }, { containerPort: 3, hostPort: 3 }],
        }),
        ["host-ports spec.containers[0].ports[2].hostPort Forbidden"],
      ],
      ["a probe with an empty host", withHost(hosts[0], ""), []],
      ...hosts.map((path) => [
        path,
        withHost(path, "127.0.0.1"),
        [`host-probes spec.containers[0].${path} Forbidden`],
      ]),
      ["local profiles", withBoth({ appArmorProfile: LOCAL, seccompProfile: LOCAL }), []],
      [
        "no AppArmor",
        withBoth({ appArmorProfile: UNCONFINED }),
        both("apparmor", "appArmorProfile.type", "NotSupported"),
      ],
      ...["", "runtime/default", "localhost/a"].map((value) => [
        `the AppArmor annotation "${value}"`,
        safePod({}, { [APPARMOR]: value }),
        [],
      ]),
      [
        "no AppArmor, by annotation",
        safePod({}, { [APPARMOR]: "unconfined", note: "unconfined" }),
        [`apparmor metadata.annotations[${APPARMOR}] Invalid`],
      ],
      [
        "an SELinux container type and level",
        withBoth({ seLinuxOptions: { type: "container_engine_t", level: "s0", user: "" } }),
        [],
      ],
      [
        "another SELinux type",
        withBoth({ seLinuxOptions: { type: "spc_t" } }),
        both("selinux", "seLinuxOptions.type", "NotSupported"),
      ],
      ...["user", "role"].map((name) => [
        `an SELinux ${name}`,
        withBoth({ seLinuxOptions: { [name]: "a" } }),
        both("selinux", `seLinuxOptions.${name}`, "Forbidden"),
      ]),
      ["the default /proc", withOwn({ procMount: "Default" }), []],
      ["an unmasked /proc", withOwn({ procMount: "Unmasked" }), [`proc-mount ${OWN}.procMount Invalid`]],
      [
        "no seccomp",
        withBoth({ seccompProfile: UNCONFINED }),
        both("seccomp", "seccompProfile.type", "NotSupported"),
      ],
      [
        "sysctls",
        withPod({ sysctls: [{ name: "net.ipv4.tcp_rmem" }, { name: "kernel.msgmax" }] }),
        [`sysctls ${POD}.sysctls[1].name NotSupported`],
      ],
    ],
    baseline,
  );
});

describe("restricted", () => {
  const allowed = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
  ];
  const refused = Object.keys(VOLUME_SOURCES).filter(
    (name) => !allowed.includes(name) && name !== "hostPath",
  );
  const volumeOf = (name) => withVolume({ [name]: VOLUME_SOURCES[name] });

  creates(
    [
      ["a hardened Pod", safePod(), []],
      [
        "a Pod that sets nothing",
        bare(),
        [
          `privilege-escalation ${OWN}.allowPrivilegeEscalation Required`,
          `run-as-non-root ${OWN}.runAsNonRoot Required`,
          `seccomp-required ${OWN}.seccompProfile.type Required`,
          `capabilities-dropped ${OWN}.capabilities.drop Required`,
        ],
      ],
      [
        "Windows is spared three controls",
        bare({ os: { name: "windows" } }),
        [`run-as-non-root ${OWN}.runAsNonRoot Required`],
      ],
      ["a volume with no source", withVolume({}), []],
      ...allowed.map((name) => [`the volume ${name}`, volumeOf(name), []]),
      ...refused.map((name) => [
        `the volume ${name}`,
        volumeOf(name),
        [`volume-types spec.volumes[0].${name} Forbidden`],
      ]),
      [
        "a hostPath breaks both levels",
        volumeOf("hostPath"),
        ["host-path spec.volumes[0].hostPath Forbidden", "volume-types spec.volumes[0].hostPath Forbidden"],
      ],
      [
        "escalation",
        withOwn({ allowPrivilegeEscalation: true }),
        [`privilege-escalation ${OWN}.allowPrivilegeEscalation Invalid`],
      ],
      [
        "settings on the container alone",
        withOwn(
          { runAsNonRoot: true, seccompProfile: LOCAL },
          { runAsNonRoot: undefined, seccompProfile: undefined },
        ),
        [],
      ],
      [
        "a container that may be root",
        withOwn({ runAsNonRoot: false }),
        [`run-as-non-root ${OWN}.runAsNonRoot Invalid`],
      ],
      [
        "a Pod that may be root",
        withPod({ runAsNonRoot: false }),
        [`run-as-non-root ${POD}.runAsNonRoot Invalid`],
      ],
      [
        "a Pod that may be root, though its container may not",
        withOwn({ runAsNonRoot: true }, { runAsNonRoot: false }),
        [`run-as-non-root ${POD}.runAsNonRoot Invalid`],
      ],
      ["the user 1000", withBoth({ runAsUser: 1000 }), []],
      ["the user 0", withBoth({ runAsUser: 0 }), both("run-as-user", "runAsUser", "Invalid")],
      [
        "an Unconfined profile is reported once",
        withBoth({ seccompProfile: UNCONFINED }),
        both("seccomp", "seccompProfile.type", "NotSupported"),
      ],
      ["NET_BIND_SERVICE", adding("NET_BIND_SERVICE"), []],
      [
        "a capability that the baseline allows",
        adding("CHOWN"),
        [`capabilities-dropped ${OWN}.capabilities.add[0] NotSupported`],
      ],
      [
        "dropping all, in lowercase",
        withOwn({ capabilities: { drop: ["all"] } }),
        [`capabilities-dropped ${OWN}.capabilities.drop Invalid`],
      ],
    ],
    restricted,
  );
});

test.each([
  ["Pod", (pod) => pod, ""],
  ["Deployment", deploymentOf, "spec.template."],
  ["CronJob", cronJobOf, "spec.jobTemplate.spec.template."],
])("errors have the paths of a %s", (_, wrap, at) => {
  const pod = safePod(
    {
      hostPID: true,
      containers: [safeContainer("a"), safeContainer("b", { privileged: true })],
      initContainers: [safeContainer("c", { runAsUser: 0 })],
      ephemeralContainers: [safeContainer("d", { procMount: "Unmasked" })],
    },
    { [APPARMOR]: "unconfined" },
  );
  expect(lines(wrap(pod), undefined, restricted)).toEqual([
    `host-namespaces ${at}spec.hostPID Forbidden`,
    `privileged ${at}spec.containers[1].securityContext.privileged Forbidden`,
    `apparmor ${at}metadata.annotations[${APPARMOR}] Invalid`,
    `proc-mount ${at}spec.ephemeralContainers[0].securityContext.procMount Invalid`,
    `run-as-user ${at}spec.initContainers[0].securityContext.runAsUser Invalid`,
  ]);
});

describe("ratcheting", () => {
  const running = (...containers) => deploymentOf(safePod({ containers }));
  const privileged = (name, more) => safeContainer(name, { privileged: true }, more);
  const fault = (at) =>
    `privileged spec.template.spec.containers[${at}].securityContext.privileged Forbidden`;
  const capability = (at) => `capabilities-dropped spec.template.${OWN}.capabilities.add[${at}] NotSupported`;

  updates(
    [
      [
        "a stored fault lets the image change",
        running(privileged("a")),
        running(privileged("a", { image: "b" })),
        [`forgiven: ${fault(0)}`],
      ],
      [
        "it follows its container by name",
        running(privileged("a")),
        running(safeContainer("b"), privileged("a")),
        [`forgiven: ${fault(1)}`],
      ],
      [
        "it does not excuse another container",
        running(privileged("a")),
        running(privileged("a"), privileged("b")),
        [`forgiven: ${fault(0)}`, fault(1)],
      ],
      ["a new fault is refused", running(safeContainer("a")), running(privileged("a")), [fault(0)]],
      [
        "one capability does not excuse another",
        deploymentOf(adding("CHOWN")),
        deploymentOf(adding("KILL", "CHOWN")),
        [capability(0), `forgiven: ${capability(1)}`],
      ],
      [
        "a hostPath cannot move",
        deploymentOf(withVolume({ hostPath: { path: "/var/log" } })),
        deploymentOf(withVolume({ hostPath: { path: "/" } })),
        [
          "host-path spec.template.spec.volumes[0].hostPath Forbidden",
          "volume-types spec.template.spec.volumes[0].hostPath Forbidden",
        ],
      ],
      [
        "a Pod cannot take away what its containers inherit",
        deploymentOf(safePod()),
        deploymentOf(withPod({ runAsNonRoot: undefined, seccompProfile: undefined })),
        [
          `run-as-non-root spec.template.${OWN}.runAsNonRoot Required`,
          `seccomp-required spec.template.${OWN}.seccompProfile.type Required`,
        ],
      ],
    ],
    restricted,
  );
});

test("the policies of the restricted level hold every rule in under 60,000 bytes", () => {
  const exemptions = { users: [], groups: [], namespaces: [] };
  const { manifests, leftOut } = compilePolicies(restricted.registry, { exemptions, denyCode: 422 });
  expect(leftOut).toEqual([]);
  expect(Buffer.byteLength(printManifests(manifests))).toBeLessThan(60_000);
});

describe("podSecurity", () => {
  const rulesBroken = (level, version, object) => [
    ...new Set(judge(podSecurity({ level, version }), { object }).errors.map(({ rule }) => rule)),
  ];
  const asRoot = (hostUsers) =>
    safePod({
      hostUsers,
      containers: [safeContainer("a", { runAsUser: 0, runAsNonRoot: false, procMount: "Unmasked" })],
    });
  const tuned = withPod({
    sysctls: [{ name: "net.ipv4.tcp_notsent_lowat" }, { name: "net.ipv4.tcp_slow_start_after_idle" }],
  });
  const ALL = ["proc-mount", "run-as-non-root", "run-as-user"];

  test.each([
    ["restricted", "v1.34", asRoot(false), ALL],
    ["restricted", "v1.35", asRoot(false), ["proc-mount"]],
    ["restricted", "v1.37", asRoot(true), ALL],
    ["restricted", "v1.37", asRoot(), ALL],
    ["baseline", "v1.34", asRoot(false), ["proc-mount"]],
    ["baseline", "v1.35", asRoot(false), []],
    ["baseline", "v1.36", tuned, ["sysctls"]],
    ["baseline", "v1.37", tuned, []],
  ])("%s at %s: %#", (level, version, object, expected) => {
    expect(rulesBroken(level, version, object)).toEqual(expected);
  });

  test.each([
    [{ level: "baseline", version: "latest" }, "use v1.34, v1.35, v1.36, v1.37"],
    [{ level: "privileged", version: "v1.35" }, 'has no level "privileged"'],
    [{ level: "baseline", version: "v1.35", mode: "warn" }, "mode"],
  ])("refuses %j", (options, message) => {
    expect(() => podSecurity(options)).toThrow(message);
  });
});
