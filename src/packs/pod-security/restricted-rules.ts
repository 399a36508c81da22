// The controls that the restricted level of the Pod Security Standards adds to the baseline.
import {
  allOf,
  each,
  must,
  not,
  or,
  type PodFields,
  present,
  type Rule,
  when,
} from "../../rules/authoring.js";
import { type Standard, unlessInUserNamespace } from "./standard.js";

const VOLUMES =
  "configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected or secret";

// The rule lists the refused sources and not the allowed ones, since a volume with no source is an emptyDir
// and must pass.
const REFUSED_VOLUMES = [
  "awsElasticBlockStore",
  "azureDisk",
  "azureFile",
  "cephfs",
  "cinder",
  "fc",
  "flexVolume",
  "flocker",
  "gcePersistentDisk",
  "gitRepo",
  "glusterfs",
  "hostPath",
  "iscsi",
  "nfs",
  "photonPersistentDisk",
  "portworxVolume",
  "quobyte",
  "rbd",
  "scaleIO",
  "storageos",
  "vsphereVolume",
] as const;

export function restrictedRules({ spec, containers }: PodFields, { minor }: Standard): Record<string, Rule> {
  const pod = spec.securityContext;
  const own = each(containers).securityContext;
  const volume = each(spec.volumes);
  // A Windows Pod may not set the fields that three of the controls demand.
  const isLinux = not(spec.os.name.eq("windows"));
  return {
    "volume-types": allOf(
      `A volume must be a ${VOLUMES}.`,
      REFUSED_VOLUMES.map((source) =>
        must(not(present(volume[source])), "use a claim, an emptyDir or another allowed source"),
      ),
    ),
    // Kubernetes treats an unset `allowPrivilegeEscalation` as true.
    "privilege-escalation": allOf(
      "Each container must set `allowPrivilegeEscalation` to false, except on Windows.",
      [when(isLinux, must(own.allowPrivilegeEscalation.eq(false), "must be set to false"))],
    ),
    // A container may inherit the Pod's value. If that is false, the error names the Pod's field.
    "run-as-non-root": unlessInUserNamespace(
      spec,
      minor,
      allOf("`runAsNonRoot` must be true for each container, set there or on the Pod, and false nowhere.", [
        must(pod.runAsNonRoot.orElse(true), "must be true"),
        must(
          own.runAsNonRoot.orElse(present(pod.runAsNonRoot)),
          "must be true, here or in the Pod's securityContext",
        ),
      ]),
    ),
    // Unset is allowed, since the kubelet then checks the image's user against `runAsNonRoot`.
    "run-as-user": unlessInUserNamespace(
      spec,
      minor,
      allOf(
        "`runAsUser` must not be 0.",
        [pod, own].map(({ runAsUser }) => must(not(runAsUser.eq(0)), "is root; use another user ID")),
      ),
    ),
    // This rule only demands a profile. The baseline's `seccomp` rule says which ones are allowed.
    "seccomp-required": allOf(
      "Each container must have a seccomp profile, its own or the Pod's, except on Windows.",
      [
        when(
          isLinux,
          must(
            or(present(own.seccompProfile.type), present(pod.seccompProfile.type)),
            "set it to RuntimeDefault or Localhost, here or in the Pod's securityContext",
            { reason: "Required" },
          ),
        ),
      ],
    ),
    "capabilities-dropped": allOf(
      "Each container must drop `ALL` capabilities and may add back only `NET_BIND_SERVICE`, except on Windows.",
      [
        when(
          isLinux,
          must(own.capabilities.drop.includes("ALL"), "must include ALL"),
          must(each(own.capabilities.add).in(["NET_BIND_SERVICE"]), "add only NET_BIND_SERVICE"),
        ),
      ],
    ),
  };
}
