// 82 rules of the sorts that a platform team writes. With the restricted pack's 18, that makes a hundred.
import {
  defineWorkloadValidator,
  each,
  entry,
  imageReference,
  must,
  not,
  oneOf,
  present,
  quantity,
  required,
  unique,
  when,
} from "../../dist/index.js";

const numbered = (stem, values, ruleOf) => values.map((value, at) => [`${stem}-${at}`, ruleOf(value)]);
const some = (count, stem) => Array.from({ length: count }, (_, at) => `${stem}${at}`);
const refused = (condition) => must(not(condition), "is not allowed here");

export default defineWorkloadValidator({
  name: "house-rules",
  exemptNamespaces: ["kube-system"],
  rules: ({ metadata, spec, containers }) => {
    const container = each(containers);
    const { limits, requests } = container.resources;
    const [image, variable, mount] = [
      imageReference(container.image),
      each(container.env),
      each(container.volumeMounts),
    ];
    const rules = [
      ...numbered("label-set", ["app", "team", "tier", "version"], (key) =>
        required(entry(metadata.labels, key)),
      ),
      ...numbered("label-form", ["app", "team", "tier"], (key) =>
        must(entry(metadata.labels, key).isDnsLabel(), "must be a DNS label"),
      ),
      ...numbered("annotation", some(9, "example.com/retired-"), (key) =>
        refused(present(entry(metadata.annotations, key))),
      ),
      ...numbered("registry", some(8, "old-registry-"), (host) => refused(container.image.startsWith(host))),
      [
        "own-registry",
        must(image.registry.eq("registry.example.com"), "must come from registry.example.com"),
      ],
      ["not-latest", must(image.tag.notEq("latest"), "must have a version")],
      ["tag-form", must(image.tag.matches(/^\d+\.\d+\.\d+$/), "must be a version")],
      ...numbered(
        "limit",
        [
          ["cpu", "4"],
          ["memory", "8Gi"],
        ],
        ([name, most]) => must(quantity(entry(limits, name)).atMost(most), "is too much"),
      ),
      ...numbered("request", ["cpu", "memory"], (name) => required(entry(requests, name))),
      ...numbered("device", some(4, "example.com/gpu-"), (name) => refused(present(entry(limits, name)))),
      ...numbered("variable", some(10, "RETIRED_"), (name) => refused(variable.name.eq(name))),
      ...numbered("secret", ["PASSWORD", "TOKEN", "SECRET"], (word) =>
        when(variable.name.endsWith(word), refused(present(variable.value))),
      ),
      ...numbered("mount", some(8, "/var/run/host-"), (path) => refused(mount.mountPath.startsWith(path))),
      ...numbered("argument", some(6, "--insecure-"), (flag) => refused(container.args.includes(flag))),
      ...numbered("port", [22, 23, 2375, 3389, 5900], (port) =>
        refused(each(container.ports).containerPort.eq(port)),
      ),
      ...numbered("toleration", some(4, "example.com/reserved-"), (key) =>
        refused(each(spec.tolerations).key.eq(key)),
      ),
      ...numbered("account", ["default", "admin", "deployer"], (name) =>
        refused(spec.serviceAccountName.eq(name)),
      ),
      ...numbered("probe", ["livenessProbe", "readinessProbe"], (name) =>
        required(each(spec.containers)[name]),
      ),
      ["read-only-root", must(container.securityContext.readOnlyRootFilesystem, "must be true")],
      ["pull-policy", oneOf(container.imagePullPolicy, ["IfNotPresent", "Always"])],
      ["grace-period", must(spec.terminationGracePeriodSeconds.atMost(600), "is too long")],
      [
        "scratch-size",
        when(present(each(spec.volumes).emptyDir), required(each(spec.volumes).emptyDir.sizeLimit)),
      ],
      ["no-node-name", refused(present(spec.nodeName))],
      ["variables-unique", unique(variable.name)],
    ];
    if (rules.length !== 82) throw new Error(`there are ${rules.length} rules`);
    return Object.fromEntries(rules);
  },
});
