// A Pod's ConfigMaps must exist, and must be approved.
import { defineWorkloadValidator, each, entry, must, present, when } from "../../dist/index.js";

const CONFIG_MAP = { group: "", versions: ["v1"], kind: "ConfigMap", resource: "configmaps" };

export default defineWorkloadValidator({
  name: "approved-config",
  exemptNamespaces: ["kube-system"],
  rules: ({ spec }, { objects }) => {
    const { name } = each(spec.volumes).configMap;
    const isApproved = objects
      .named(CONFIG_MAP, name)
      .exists(({ metadata }) => entry(metadata.labels, "approved").eq("true"));
    return { "config-approved": when(present(name), must(isApproved, "must name an approved ConfigMap")) };
  },
});
