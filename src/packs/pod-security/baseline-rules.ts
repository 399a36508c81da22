// The baseline level of the Pod Security Standards: one rule for each control.
import {
  allOf,
  each,
  eachEntry,
  type Field,
  isSet,
  must,
  not,
  oneOf,
  or,
  type PodFields,
  present,
  type Rule,
  when,
} from "../../rules/authoring.js";
import { type Standard, unlessInUserNamespace } from "./standard.js";

const CAPABILITIES = [
  "AUDIT_WRITE",
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "MKNOD",
  "NET_BIND_SERVICE",
  "SETFCAP",
  "SETGID",
  "SETPCAP",
  "SETUID",
  "SYS_CHROOT",
];

const SELINUX_TYPES = ["container_t", "container_init_t", "container_kvm_t", "container_engine_t"];

const SYSCTLS = [
  "kernel.shm_rmid_forced",
  "net.ipv4.ip_local_port_range",
  "net.ipv4.ip_local_reserved_ports",
  "net.ipv4.ip_unprivileged_port_start",
  "net.ipv4.ping_group_range",
  "net.ipv4.tcp_fin_timeout",
  "net.ipv4.tcp_keepalive_intvl",
  "net.ipv4.tcp_keepalive_probes",
  "net.ipv4.tcp_keepalive_time",
  "net.ipv4.tcp_rmem",
  "net.ipv4.tcp_syncookies",
  "net.ipv4.tcp_wmem",
];

const SYSCTLS_FROM_1_37 = ["net.ipv4.tcp_notsent_lowat", "net.ipv4.tcp_slow_start_after_idle"];

const PROFILES = ["RuntimeDefault", "Localhost"];

const APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";

function off(flag: Field<boolean>, harm: string): Rule {
  return must(not(flag), `${harm}; remove it or set it to false`, { reason: "Forbidden" });
}

function blank(field: Field<string>, advice: string): Rule {
  return must(not(isSet(field)), advice);
}

export function baselineRules(
  { metadata, spec, containers }: PodFields,
  { level, minor }: Standard,
): Record<string, Rule> {
  const {
    securityContext: own,
    ports,
    livenessProbe,
    readinessProbe,
    startupProbe,
    lifecycle,
  } = each(containers);
  // A Pod's setting counts even where every container overrides it.
  const contexts = [spec.securityContext, own];
  const handlers = [livenessProbe, readinessProbe, startupProbe, lifecycle.postStart, lifecycle.preStop];
  const annotation = eachEntry(metadata.annotations);
  const procMount = allOf("`procMount` must be unset or `Default`.", [
    must(own.procMount.orElse("Default").eq("Default"), "unmasks /proc; remove it or set it to Default"),
  ]);
  const sysctls = minor >= 37 ? [...SYSCTLS, ...SYSCTLS_FROM_1_37] : SYSCTLS;
  return {
    "host-process": allOf(
      "Neither the Pod nor a container may be a Windows host process.",
      contexts.map(({ windowsOptions }) => off(windowsOptions.hostProcess, "gives full access to the node")),
    ),
    "host-namespaces": allOf(
      "`hostNetwork`, `hostPID` and `hostIPC` must be unset or false.",
      [spec.hostNetwork, spec.hostPID, spec.hostIPC].map((flag) =>
        off(flag, "shares a namespace with the node"),
      ),
    ),
    privileged: allOf("No container may be privileged.", [
      off(own.privileged, "gives full access to the node"),
    ]),
    // These are what container runtimes grant anyway, less NET_RAW.
    capabilities: allOf("A container may add only the 13 capabilities that the standard lists.", [
      must(each(own.capabilities.add).in(CAPABILITIES), `add only ${CAPABILITIES.join(", ")}`),
    ]),
    "host-path": allOf("No volume may be a `hostPath`.", [
      must(
        not(present(each(spec.volumes).hostPath)),
        "exposes the node's files; use an emptyDir or a persistentVolumeClaim",
      ),
    ]),
    "host-ports": allOf("Each `hostPort` must be unset or 0.", [
      must(each(ports).hostPort.orElse(0).eq(0), "opens a port on the node; remove it and use a Service", {
        reason: "Forbidden",
      }),
    ]),
    // The kubelet makes these calls from the node's network, so even 127.0.0.1 is refused.
    "host-probes": allOf(
      "No probe or lifecycle hook may name a `host`.",
      handlers.flatMap(({ httpGet, tcpSocket }) =>
        [httpGet.host, tcpSocket.host].map((host) =>
          blank(host, "remove it, so that the kubelet calls the Pod"),
        ),
      ),
    ),
    // The annotations are the older way to name a profile, and Kubernetes still honours them.
    apparmor: allOf(
      "An AppArmor profile, in a field or an annotation, must be the runtime's default or a local one.",
      [
        ...contexts.map(({ appArmorProfile }) => oneOf(appArmorProfile.type, PROFILES)),
        when(
          annotation.key.startsWith(APPARMOR_ANNOTATION),
          must(
            or(annotation.value.in(["", "runtime/default"]), annotation.value.startsWith("localhost/")),
            "must be runtime/default or localhost/PROFILE",
          ),
        ),
      ],
    ),
    // The standard allows any SELinux `level`.
    selinux: allOf(
      "SELinux options may name only a container type, and no user or role.",
      contexts.flatMap(({ seLinuxOptions: { type, user, role } }) => [
        oneOf(type, SELINUX_TYPES),
        blank(user, "remove the custom SELinux user"),
        blank(role, "remove the custom SELinux role"),
      ]),
    ),
    "proc-mount": level === "baseline" ? unlessInUserNamespace(spec, minor, procMount) : procMount,
    // Having no profile is allowed at this level.
    seccomp: allOf(
      "A seccomp profile, if there is one, must be `RuntimeDefault` or `Localhost`.",
      contexts.map(({ seccompProfile }) => oneOf(seccompProfile.type, PROFILES)),
    ),
    // The allowed sysctls affect only the Pod.
    // The same names written with slashes are refused, as Kubernetes refuses them.
    sysctls: allOf(`A Pod may set only the ${sysctls.length} sysctls that the standard lists as safe.`, [
      oneOf(each(spec.securityContext.sysctls).name, sysctls),
    ]),
  };
}
