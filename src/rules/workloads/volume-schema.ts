// core/v1 Volume at Kubernetes 1.34.
import { z } from "zod";
import {
  choice,
  fieldRef,
  flag,
  int,
  quantities,
  resourceFieldRef,
  text,
  textMap,
  texts,
} from "./container-schema.js";

export const requirements = z.array(z.object({ key: text, operator: text, values: texts }));
export const labelSelector = choice({ matchLabels: textMap, matchExpressions: requirements });

const secretRef = choice({ name: text });
const disk = { fsType: text, readOnly: flag };
const keys = { items: z.array(z.object({ key: text, path: text, mode: int })), optional: flag };
const podFiles = z.array(z.object({ path: text, mode: int, fieldRef, resourceFieldRef }));
const dataSource = { apiGroup: text, kind: text, name: text };

const projection = z.object({
  clusterTrustBundle: choice({ name: text, signerName: text, labelSelector, optional: flag, path: text }),
  configMap: choice({ name: text, ...keys }),
  downwardAPI: choice({ items: podFiles }),
  podCertificate: choice({
    signerName: text,
    keyType: text,
    maxExpirationSeconds: int,
    credentialBundlePath: text,
    keyPath: text,
    certificateChainPath: text,
  }),
  secret: choice({ name: text, ...keys }),
  serviceAccountToken: choice({ audience: text, expirationSeconds: int, path: text }),
});

const volumeClaimTemplate = choice({
  metadata: z.object({ labels: textMap, annotations: textMap }),
  spec: z.object({
    accessModes: texts,
    dataSource: choice(dataSource),
    dataSourceRef: choice({ ...dataSource, namespace: text }),
    resources: z.object({ limits: quantities, requests: quantities }),
    selector: labelSelector,
    storageClassName: text,
    volumeAttributesClassName: text,
    volumeMode: text,
    volumeName: text,
  }),
});

export const volume = z.object({
  name: text,
  awsElasticBlockStore: choice({ ...disk, volumeID: text, partition: int }),
  azureDisk: choice({ ...disk, diskName: text, diskURI: text, cachingMode: text, kind: text }),
  azureFile: choice({ secretName: text, shareName: text, readOnly: flag }),
  cephfs: choice({ monitors: texts, path: text, user: text, secretFile: text, secretRef, readOnly: flag }),
  cinder: choice({ ...disk, volumeID: text, secretRef }),
  configMap: choice({ name: text, ...keys, defaultMode: int }),
  csi: choice({ ...disk, driver: text, volumeAttributes: textMap, nodePublishSecretRef: secretRef }),
  downwardAPI: choice({ items: podFiles, defaultMode: int }),
  emptyDir: choice({ medium: text, sizeLimit: z.union([text, z.number()]) }),
  ephemeral: choice({ volumeClaimTemplate }),
  fc: choice({ ...disk, targetWWNs: texts, lun: int, wwids: texts }),
  flexVolume: choice({ ...disk, driver: text, options: textMap, secretRef }),
  flocker: choice({ datasetName: text, datasetUUID: text }),
  gcePersistentDisk: choice({ ...disk, pdName: text, partition: int }),
  gitRepo: choice({ repository: text, revision: text, directory: text }),
  glusterfs: choice({ endpoints: text, path: text, readOnly: flag }),
  hostPath: choice({ path: text, type: text }),
  image: choice({ reference: text, pullPolicy: text }),
  iscsi: choice({
    ...disk,
    targetPortal: text,
    portals: texts,
    iqn: text,
    lun: int,
    iscsiInterface: text,
    initiatorName: text,
    chapAuthDiscovery: flag,
    chapAuthSession: flag,
    secretRef,
  }),
  nfs: choice({ server: text, path: text, readOnly: flag }),
  persistentVolumeClaim: choice({ claimName: text, readOnly: flag }),
  photonPersistentDisk: choice({ pdID: text, fsType: text }),
  portworxVolume: choice({ ...disk, volumeID: text }),
  projected: choice({ sources: z.array(projection), defaultMode: int }),
  quobyte: choice({ registry: text, volume: text, user: text, group: text, tenant: text, readOnly: flag }),
  rbd: choice({ ...disk, monitors: texts, image: text, pool: text, user: text, keyring: text, secretRef }),
  scaleIO: choice({
    ...disk,
    gateway: text,
    system: text,
    sslEnabled: flag,
    protectionDomain: text,
    storagePool: text,
    storageMode: text,
    volumeName: text,
    secretRef,
  }),
  secret: choice({ secretName: text, ...keys, defaultMode: int }),
  storageos: choice({ ...disk, volumeName: text, volumeNamespace: text, secretRef }),
  vsphereVolume: choice({ volumePath: text, fsType: text, storagePolicyName: text, storagePolicyID: text }),
});
