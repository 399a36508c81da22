// The hooks that make an upgrade by Helm safe. `generate/deploy/helm-hooks.ts` has what their Jobs do.
import { valueAt } from "../../base/json/values.js";
import { LABELS } from "../registration/matching.js";
import { boundRole, RBAC_GROUP } from "../registration/rbac.js";
import { IS_LIVE, isActiveNamespace } from "./chart-helpers.js";
import { containerSettings, podSettings } from "./deployment.js";
import { printTemplate } from "./template.js";
import type { InstallIdentity, Values } from "./values.js";
import { Block, expressionOf, variable } from "./variables.js";

/** With no replica, there is nothing to wait for. */
export const HAS_HOOKS: string = `(and ${IS_LIVE} (gt (int .Values.replicaCount) 0))`;

const BEFORE = "pre-upgrade,pre-rollback";
const AFTER = "post-upgrade,post-rollback";

/** The roles of this name keep the old pods' rights while Helm replaces their own. */
export const previousRoleName = ({ name }: InstallIdentity): string => `${name}-previous`;

function asHook(object: object, settings: Readonly<Record<string, string>>, more: object = {}): object {
  const annotations = Object.fromEntries(
    Object.entries(settings).map(([key, text]) => [`helm.sh/${key}`, text]),
  );
  return { ...object, metadata: { ...(valueAt(object, ["metadata"]) as object), annotations, ...more } };
}

/** The Jobs have an account of their own, which exists only while one runs, so that the server needs none of these rights. */
function jobRights(identity: InstallIdentity, account: InstallIdentity): object[] {
  const previous = [previousRoleName(identity)];
  const inNamespace = [
    { apiGroups: ["apps"], resources: ["deployments"], resourceNames: [identity.name], verbs: ["get"] },
    { apiGroups: [""], resources: ["pods"], verbs: ["list"] },
    { apiGroups: [""], resources: ["pods/log"], verbs: ["get"] },
    // For the dry run that shows which registration the API server uses.
    { apiGroups: [""], resources: ["configmaps"], verbs: ["create"] },
  ];
  const inCluster = [
    {
      apiGroups: ["admissionregistration.k8s.io"],
      resources: ["validatingwebhookconfigurations"],
      resourceNames: [identity.name],
      verbs: ["get", "patch"],
    },
    {
      apiGroups: [RBAC_GROUP],
      resources: ["roles", "rolebindings", "clusterroles", "clusterrolebindings"],
      resourceNames: previous,
      verbs: ["list", "delete"],
    },
  ];
  const settings = {
    hook: `${BEFORE},${AFTER}`,
    "hook-weight": "-1",
    "hook-delete-policy": "before-hook-creation,hook-succeeded,hook-failed",
  };
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
    ...boundRole(account, inNamespace, account),
    ...boundRole({ name: account.name, namespace: undefined }, inCluster, account),
  ].map((object) => asHook(object, settings));
}

export function jobsTemplate(
  identity: InstallIdentity,
  values: Values,
  webhooks: readonly unknown[],
): string {
  const { name, namespace } = identity;
  const account = { name: `${name}-upgrade`, namespace };
  function job(moment: string, hook: string, operands: readonly unknown[]): object {
    const args = ["helm-hook", moment, `--name=${name}`, `--namespace=${namespace}`, ...operands];
    const containers = [{ name: "fieldgate", args, ...containerSettings(values) }];
    const pod = {
      serviceAccountName: account.name,
      restartPolicy: "Never",
      ...podSettings(values),
      containers,
    };
    // A Job that failed stays for an hour, since its log says why.
    const spec = { backoffLimit: 0, ttlSecondsAfterFinished: 3600, template: { spec: pod } };
    return asHook(
      { apiVersion: "batch/v1", kind: "Job", metadata: { name: `${name}-${moment}`, namespace }, spec },
      {
        hook,
        "hook-delete-policy": "before-hook-creation,hook-succeeded",
        "hook-output-log-policy": "hook-failed",
      },
    );
  }
  const objects = [...jobRights(identity, account), job("before", BEFORE, webhooks), job("after", AFTER, [])];
  return `{{- if ${HAS_HOOKS} }}\n${printTemplate(objects)}{{- end }}\n`;
}

/** Copies the rights of the pods that run now. After a failed upgrade, those include the copies that it left. */
export function previousRightsTemplate(identity: InstallIdentity): string {
  const account = { name: variable("$name"), namespace: variable("$.Release.Namespace") };
  // Helm does not delete hooks on an uninstall. It does delete the registration, and these then go with it.
  const owner = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    name: account.name,
    uid: variable("$registration.metadata.uid"),
  };
  const copies = (condition: string, namespace: string | undefined): Block[] =>
    boundRole({ name: previousRoleName(account), namespace }, variable("$rules"), account).map(
      (object) =>
        new Block(`if ${condition}`, asHook(object, { hook: "pre-upgrade" }, { ownerReferences: [owner] })),
    );
  const objects = [
    ...copies("not $namespace", undefined),
    ...copies(`and $namespace ${isActiveNamespace("$namespace")}`, variable("$namespace")),
  ];
  return `{{- $name := ${expressionOf(identity.name)} }}
{{- $registration := and .Release.IsUpgrade ${HAS_HOOKS} (lookup "${owner.apiVersion}" "${owner.kind}" "" $name) }}
{{- if $registration }}
{{- $rights := dict }}
{{- range $kind := list "ClusterRole" "Role" }}
{{- range (lookup "${RBAC_GROUP}/v1" $kind "" "").items }}
{{- $isOurs := eq (dig "metadata" "labels" "app.kubernetes.io/name" "" .) "${LABELS["app.kubernetes.io/name"]}" }}
{{- if and $isOurs (has .metadata.name (list (print $name "-rules") (print $name "-claims") (print $name "-previous"))) }}
{{- $namespace := .metadata.namespace | default "" }}
{{- $_ := concat (get $rights $namespace | default list) (.rules | default list) | uniq | set $rights $namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- range $namespace, $rules := $rights }}
${printTemplate(objects)}{{- end }}
{{- end }}
`;
}
