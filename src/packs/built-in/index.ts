import type { Validator } from "../../rules/authoring.js";
import { cloudStackCluster } from "./cloudstack-cluster.js";
import { dnsRecordSet } from "./dns-record-set.js";
import { namespaceNetworkConfiguration } from "./namespace-network-configuration.js";
import { service } from "./service.js";
import { tenantControlPlane } from "./tenant-control-plane.js";

function ours(validator: Validator): Validator {
  return { ...validator, isBuiltIn: true };
}

/**
 * The validators that ship with fieldgate.
 * A user's validator for one of these kinds inherits settings from the built-in one.
 */
export const builtIn = {
  namespaceNetworkConfiguration: ours(namespaceNetworkConfiguration),
  tenantControlPlane: ours(tenantControlPlane),
  service: ours(service),
  cloudStackCluster: ours(cloudStackCluster),
  dnsRecordSet: ours(dnsRecordSet),
} as const;
