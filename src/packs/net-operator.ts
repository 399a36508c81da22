// Rules for the adoption of a VPC by net-operator, which publishes no webhook of its own.
import {
  allOf,
  defineValidator,
  entry,
  isSet,
  must,
  uniqueInCluster,
  type Validator,
  warning,
  when,
  z,
} from "../rules/authoring.js";
import { builtIn } from "./built-in/index.js";

const VPC_CONFIGURATION = {
  group: "crd.nsx.vmware.com",
  versions: ["v1alpha1"],
  kind: "VPCNetworkConfiguration",
  resource: "vpcnetworkconfigurations",
  scope: "Cluster",
} as const;

export const namespaceNetworkConfiguration: Validator = builtIn.namespaceNetworkConfiguration;

export const adoption: Validator = defineValidator({
  group: "netoperator.vmware.com",
  versions: ["v1alpha1"],
  kind: "NamespaceNetworkConfiguration",
  resource: "namespacenetworkconfigurations",
  scope: "Cluster",
  schema: z.object({}),
  rules: ({ metadata }, { objects }) => {
    const adopted = entry(metadata.annotations, "netoperator.vmware.com/vpc-network-configuration");
    return {
      // Two owners would fight over one VPC.
      "adoption-unique": uniqueInCluster(adopted),
      // This is only a warning, since a restore may create the two objects in either order.
      "adoption-exists": warning(
        allOf("The adoption annotation names a VPCNetworkConfiguration.", [
          when(
            isSet(adopted),
            must(objects.named(VPC_CONFIGURATION, adopted).exists(), "must name a VPCNetworkConfiguration"),
          ),
        ]),
      ),
    };
  },
});
