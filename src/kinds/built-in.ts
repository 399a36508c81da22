import { cloudStackCluster } from "./cloudstack-cluster.js";
import { dnsRecordSet } from "./dns-record-set.js";
import { namespaceNetworkConfiguration } from "./namespace-network-configuration.js";
import { service } from "./service.js";
import { tenantControlPlane } from "./tenant-control-plane.js";

/** The validators that ship with fieldgate. */
export const builtIn = {
  namespaceNetworkConfiguration,
  tenantControlPlane,
  service,
  cloudStackCluster,
  dnsRecordSet,
} as const;
