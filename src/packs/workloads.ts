// Kinds of other projects that hold a Pod. The paths and versions are those of each project's CRDs.
import { type WorkloadKind, workloadKind } from "../rules/authoring.js";

/** Each kind comes before the kinds that it creates, so that an audit reports a finding once. */
function kindsOf(
  group: string,
  versions: readonly string[],
  templates: Record<string, string>,
): WorkloadKind[] {
  return Object.entries(templates).map(([kind, template]) =>
    workloadKind({ group, versions, kind, resource: `${kind.toLowerCase()}s`, template }),
  );
}

export const argoRollouts: WorkloadKind[] = kindsOf("argoproj.io", ["v1alpha1"], {
  Rollout: "spec.template",
});

export const knative: WorkloadKind[] = kindsOf("serving.knative.dev", ["v1"], {
  Service: "spec.template",
  Configuration: "spec.template",
  Revision: "",
});

export const keda: WorkloadKind[] = kindsOf("keda.sh", ["v1alpha1"], {
  ScaledJob: "spec.jobTargetRef.template",
});

export const openKruise: WorkloadKind[] = kindsOf("apps.kruise.io", ["v1alpha1", "v1beta1"], {
  CloneSet: "spec.template",
  StatefulSet: "spec.template",
  DaemonSet: "spec.template",
  BroadcastJob: "spec.template",
});
