// The objects behind the server's certificate, for each of the two ways to get one.
import { boundRole } from "../registration/rbac.js";
import type { InstallIdentity } from "./values.js";
import { items, unless } from "./variables.js";

/** The annotation by which cert-manager fills a registration's caBundle. */
export const INJECT_CA = "cert-manager.io/inject-ca-from";

/** Every server reads its registration, to notice rules that are not enforced. Only one that issues its own CA writes there. */
export function registrationRole(identity: InstallIdentity, hasCertManager: boolean): object[] {
  const ownRegistration = {
    apiGroups: ["admissionregistration.k8s.io"],
    resources: ["validatingwebhookconfigurations"],
    resourceNames: [identity.name],
    verbs: items("get", "watch", unless(hasCertManager, "patch")),
  };
  return boundRole({ name: identity.name, namespace: undefined }, [ownRegistration], identity);
}

export function selfManagedObjects(identity: InstallIdentity): object[] {
  const { name, namespace } = identity;
  const secret = `${name}-tls`;
  // With `resourceNames`, `create` does not allow a POST.
  // It allows only the server-side apply that restores a deleted Secret.
  const ownSecret = {
    apiGroups: [""],
    resources: ["secrets"],
    resourceNames: [secret],
    verbs: ["get", "watch", "update", "patch", "create"],
  };
  return [
    ...boundRole({ name, namespace }, [ownSecret], identity),
    // The server fills it. With no `data` here, applying again keeps the certificates.
    { apiVersion: "v1", kind: "Secret", metadata: { name: secret, namespace }, type: "Opaque" },
  ];
}

/** A long-lived CA signs the serving certificate, so that a renewal never has to race the caBundle. */
export function certManagerObjects({ name, namespace }: InstallIdentity): object[] {
  const [selfSigned, ca, serving] = ["self-signed", "ca", "serving"].map((suffix) => `${name}-${suffix}`);
  const objectOf = (kind: string, own: string | undefined, spec: object): object => ({
    apiVersion: "cert-manager.io/v1",
    kind,
    metadata: { name: own, namespace },
    spec,
  });
  return [
    objectOf("Issuer", selfSigned, { selfSigned: {} }),
    objectOf("Certificate", ca, {
      isCA: true,
      commonName: ca,
      secretName: ca,
      duration: "87600h",
      // A renewed CA with the same key still vouches for the certificate being served.
      privateKey: { algorithm: "ECDSA", rotationPolicy: "Never" },
      issuerRef: { name: selfSigned },
    }),
    objectOf("Issuer", ca, { ca: { secretName: ca } }),
    objectOf("Certificate", serving, {
      secretName: serving,
      dnsNames: [`${name}.${namespace}.svc`],
      usages: ["digital signature", "server auth"],
      privateKey: { algorithm: "ECDSA", rotationPolicy: "Always" },
      issuerRef: { name: ca },
    }),
  ];
}
