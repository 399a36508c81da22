import * as f from "../../src/index.js";

const { z, each, must, not, present, when } = f;

const quantities = z.object({ cpu: z.string(), memory: z.string() });
const probe = z.object({
  httpGet: z.object({ path: z.string() }),
  exec: z.object({ command: z.array(z.string()) }),
});
const container = z.object({
  name: z.string(),
  image: z.string(),
  imagePullPolicy: z.string(),
  args: z.array(z.string()),
  env: z.array(z.object({ name: z.string(), value: z.string() })),
  ports: z.array(z.object({ containerPort: z.int(), hostPort: z.int(), protocol: z.string() })),
  resources: z.object({ limits: quantities, requests: quantities }),
  readinessProbe: probe,
  securityContext: z.object({
    privileged: z.boolean(),
    allowPrivilegeEscalation: z.boolean(),
    readOnlyRootFilesystem: z.boolean(),
    capabilities: z.object({ add: z.array(z.string()), drop: z.array(z.string()) }),
  }),
});

/** Eight rules of the sort that Gatekeeper's library has. */
export function containerValidator(containers = f.keyedList(container, "name")) {
  return f.defineValidator({
    group: "apps",
    versions: ["v1"],
    kind: "Deployment",
    resource: "deployments",
    schema: z.object({ spec: z.object({ template: z.object({ spec: z.object({ containers }) }) }) }),
    rules: ({ spec }) => {
      const { image, resources, securityContext, ports, readinessProbe } = each(
        spec.template.spec.containers,
      );
      const { limits, requests } = resources;
      return {
        registry: must(image.startsWith("registry.example.com/"), "must come from registry.example.com"),
        tag: must(f.imageReference(image).tag.notEq("latest"), "must have a tag other than latest"),
        limits: f.required(limits.cpu, limits.memory),
        "cpu-burst": when(
          present(limits.cpu),
          must(
            f.quantity(limits.cpu).atMost(f.quantity(requests.cpu).times(2)),
            "may be at most twice the request",
          ),
        ),
        privileged: must(not(securityContext.privileged), "must not be true"),
        capabilities: must(securityContext.capabilities.drop.includes("ALL"), "must include ALL"),
        "host-ports": must(not(present(each(ports).hostPort)), "must not be set"),
        probe: must(present(readinessProbe), "must be set"),
      };
    },
  });
}

export const unkeyedContainers = z.array(container);

/** More rules than one policy holds. Rule `r<n>` refuses the label `n`. */
export function longValidator(count, message = "is refused") {
  return f.defineValidator({
    group: "",
    versions: ["v1"],
    kind: "ConfigMap",
    resource: "configmaps",
    schema: z.object({}),
    rules: ({ metadata }) =>
      Object.fromEntries(
        Array.from({ length: count }, (_, at) => [
          `r${at}`,
          must(not(present(f.entry(metadata.labels, `${at}`))), message),
        ]),
      ),
  });
}
