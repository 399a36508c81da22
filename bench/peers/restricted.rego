# The controls of the restricted level of the Pod Security Standards, as fieldgate's pack has them.
package system

pod := input.request.object

containers := array.concat(pod.spec.containers, array.concat(
	object.get(pod.spec, "initContainers", []),
	object.get(pod.spec, "ephemeralContainers", []),
))

own_contexts := [c.securityContext | some c in containers]

contexts := array.concat([object.get(pod.spec, "securityContext", {})], own_contexts)

is_linux if not pod.spec.os.name == "windows"

profiles := {"RuntimeDefault", "Localhost"}

violations contains "host-process" if contexts[_].windowsOptions.hostProcess

violations contains "host-namespaces" if {
	some name in ["hostNetwork", "hostPID", "hostIPC"]
	pod.spec[name]
}

violations contains "privileged" if own_contexts[_].privileged

violations contains "capabilities" if {
	some added in own_contexts[_].capabilities.add
	not added in {
		"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
		"NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
	}
}

violations contains "host-path" if pod.spec.volumes[_].hostPath

violations contains "host-ports" if containers[_].ports[_].hostPort != 0

violations contains "host-probes" if {
	some name in ["livenessProbe", "readinessProbe", "startupProbe"]
	containers[_][name][_].host != ""
}

violations contains "host-probes" if containers[_].lifecycle[_][_].host != ""

violations contains "apparmor" if {
	type := contexts[_].appArmorProfile.type
	not type in profiles
}

violations contains "apparmor" if {
	some key, value in pod.metadata.annotations
	startswith(key, "container.apparmor.security.beta.kubernetes.io/")
	not value in {"", "runtime/default"}
	not startswith(value, "localhost/")
}

violations contains "selinux" if {
	type := contexts[_].seLinuxOptions.type
	not type in {"", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"}
}

violations contains "selinux" if {
	options := contexts[_].seLinuxOptions
	some name in ["user", "role"]
	options[name] != ""
}

violations contains "proc-mount" if own_contexts[_].procMount != "Default"

violations contains "seccomp" if {
	type := contexts[_].seccompProfile.type
	not type in profiles
}

violations contains "sysctls" if {
	some sysctl in pod.spec.securityContext.sysctls
	not sysctl.name in {
		"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports",
		"net.ipv4.ip_unprivileged_port_start", "net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout",
		"net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_keepalive_time",
		"net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem",
	}
}

violations contains "volume-types" if {
	some source, _ in pod.spec.volumes[_]
	not source in {
		"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image",
		"persistentVolumeClaim", "projected", "secret",
	}
}

violations contains "privilege-escalation" if {
	is_linux
	some c in containers
	not c.securityContext.allowPrivilegeEscalation == false
}

violations contains "run-as-non-root" if contexts[_].runAsNonRoot == false

violations contains "run-as-non-root" if {
	not pod.spec.securityContext.runAsNonRoot
	some c in containers
	not c.securityContext.runAsNonRoot
}

violations contains "run-as-user" if contexts[_].runAsUser == 0

violations contains "seccomp-required" if {
	is_linux
	not pod.spec.securityContext.seccompProfile.type
	some c in containers
	not c.securityContext.seccompProfile.type
}

drops_all(c) if "ALL" in c.securityContext.capabilities.drop

violations contains "capabilities-dropped" if {
	is_linux
	some c in containers
	not drops_all(c)
}

violations contains "capabilities-dropped" if {
	is_linux
	own_contexts[_].capabilities.add[_] != "NET_BIND_SERVICE"
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": count(violations) == 0,
		"status": {"message": concat(", ", violations)},
	},
}
