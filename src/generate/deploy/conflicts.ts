// The changes that no order of steps makes safe.
import { listAt, textAt } from "../../base/json/values.js";
import { INJECT_CA } from "../install/certificates.js";
import type { InstallIdentity } from "../install/values.js";
import { isScaffolding } from "./probe.js";

interface Live {
  readonly deployment: unknown;
  readonly registration: unknown;
}

const usesCertManager = (registration: unknown): boolean =>
  textAt(registration, ["metadata", "annotations", INJECT_CA]) !== "";

export function refuseConflicts({ name, namespace }: InstallIdentity, wanted: object, live: Live): void {
  const release = textAt(live.deployment, ["metadata", "annotations", "meta.helm.sh/release-name"]);
  if (release) throw new Error(`this install is the Helm release ${release}; upgrade it with Helm`);

  const webhooks = listAt(live.registration, ["webhooks"]).filter((one) => !isScaffolding(one));
  const callsUs = (webhook: unknown): boolean =>
    textAt(webhook, ["clientConfig", "service", "name"]) === name &&
    textAt(webhook, ["clientConfig", "service", "namespace"]) === namespace;
  const remedy = `run \`kubectl delete validatingwebhookconfiguration ${name}\` first. No write is judged until the deploy ends`;
  if (!webhooks.every(callsUs))
    throw new Error(
      `the registration ${name} calls another server than ${namespace}/${name}. Give that install's --namespace, or another --name. To replace it, ${remedy}`,
    );
  if (webhooks.length > 0 && usesCertManager(wanted) !== usesCertManager(live.registration))
    throw new Error(
      `this install was made ${usesCertManager(wanted) ? "without" : "with"} --cert-manager, and old and new pods cannot share a CA. To change that, ${remedy}`,
    );
}
