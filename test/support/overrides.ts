import fc from "fast-check";
import { evaluate } from "../../src/engine/evaluate.js";
import { planCaches } from "../../src/engine/lookups/cache-plan.js";
import { FixedCaches } from "../../src/engine/lookups/caches.js";
import { NAMESPACES as NAMESPACE_LOOKUP } from "../../src/engine/lookups/own-namespace.js";
import { identityOf } from "../../src/k8s/identity.js";
import { Budget } from "../../src/rules/js/budget.js";
import { workload } from "./workloads.js";

export const override = (name, spec) => ({
  apiVersion: "config.fieldgate/v1alpha1",
  kind: "RuleOverride",
  metadata: { name },
  spec: { rules: ["*"], ...spec },
});

/** The source of a validator with a parameter, a rule about a container, one about the Pod, and advice. `f` is the package. */
export const HOUSE_RULES = `f.defineWorkloadValidator({
  name: "house",
  exemptNamespaces: ["kube-system"],
  params: f.z.object({ registries: f.z.array(f.z.string()).default(["corp.io/"]), maxGrace: f.z.int().max(3600).default(60) }),
  rules: ({ spec, containers }, { params }) => {
    const { image, tty } = f.each(containers);
    return {
      registry: f.must(params.registries.some((prefix) => image.startsWith(prefix)), f.text\`must come from \${params.registries}\`),
      tty: f.must(f.not(tty), "must not be true"),
      grace: f.must(spec.terminationGracePeriodSeconds.orElse(30).atMost(params.maxGrace), f.text\`must be at most \${params.maxGrace}\`),
      stdin: f.warning(f.must(f.not(f.each(spec.containers).stdin), "should not be true")),
    };
  },
})`;

export const houseRules = (f) => new Function("f", `return ${HOUSE_RULES}`)(f);

export const container = (name, more) => ({ name, image: "corp.io/app:1", ...more });

export const deployment = (containers, { spec, ...metadata } = {}) =>
  workload("Deployment", { containers, ...spec }, { namespace: "team-a", ...metadata });

export const NAMESPACE_LABELS = { "team-a": { tier: "gold" }, "team-b": { tier: "free" }, shop: {} };

export const NAMESPACES = Object.entries(NAMESPACE_LABELS).map(([name, labels]) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels },
}));

const caches = new FixedCaches(planCaches([NAMESPACE_LOOKUP]));
for (const namespace of NAMESPACES) caches.add(namespace, identityOf(namespace));

/** `outcome rule field` for each violation that is reported. */
export function reportedBy(registry, { object, old }) {
  const [lines, identity] = [[], identityOf(object)];
  evaluate(
    { kind: registry.find(identity), version: identity.version, object, old, caches },
    Budget.unlimited(),
    ({ outcome, rule, error }) => {
      if (outcome !== "skipped") lines.push(`${outcome} ${rule} ${error.path}`);
    },
  );
  return lines.sort();
}

const pick = (...values) => fc.constantFrom(...values);
const some = (...values) => fc.uniqueArray(pick(...values), { minLength: 1, maxLength: 2 });
const rarely = (arbitrary, odds = 4) =>
  fc.oneof({ weight: odds - 1, arbitrary: pick(undefined) }, { weight: 1, arbitrary });
const record = (fields) => fc.record(fields).map((one) => JSON.parse(JSON.stringify(one)));

const matches = record({
  namespaces: rarely(some("team-a", "team-b", "team-*", "*"), 3),
  namespaceSelector: rarely(
    pick(
      { matchLabels: { tier: "gold" } },
      { matchExpressions: [{ key: "tier", operator: "NotIn", values: ["gold"] }] },
    ),
    6,
  ),
  kinds: rarely(some("Deployment", "statefulset.apps"), 6),
  names: rarely(some("web", "w*", "api"), 6),
  labels: rarely(pick({ mesh: "on" }, { mesh: "off" })),
  containers: rarely(some("a", "b", "mesh-*")),
  images: rarely(some("corp.io/mesh:*", "corp.io/*", "ghcr.io/app:1")),
});

export const specs = (actions) =>
  record({
    rules: some("*", "registry", "tty", "grace", "stdin", "Deployment/tty", "StatefulSet/*"),
    match: matches,
    action: pick(...actions),
  });

export const paramSpecs = fc
  .tuple(
    matches,
    pick(
      { registries: ["ghcr.io/"] },
      { registries: ["corp.io/", "ghcr.io/"] },
      { maxGrace: 10 },
      { maxGrace: 100, registries: [] },
    ),
  )
  .map(([{ containers, images, ...match }, params]) => ({ rules: ["*"], match, params }));

const containers = fc.uniqueArray(
  record({
    name: pick("a", "b", "mesh-init"),
    image: pick("corp.io/app:1", "corp.io/mesh:1", "ghcr.io/app:1"),
    tty: pick(undefined, true),
    stdin: rarely(pick(true)),
  }),
  { minLength: 1, maxLength: 3, selector: ({ name }) => name },
);

const contents = fc.record({
  containers,
  grace: pick(30, 90),
  labels: pick({}, { mesh: "on" }, { mesh: "off" }),
});

/** Creates, and updates that keep most of what is stored. */
export const writes = fc
  .record({
    kind: pick("Deployment", "StatefulSet"),
    name: pick("web", "api"),
    namespace: pick(...Object.keys(NAMESPACE_LABELS)),
    before: contents,
    after: contents,
    change: pick("create", "labels", "image", "containers", "grace", "nothing"),
  })
  .map(({ kind, name, namespace, before, after, change }) => {
    const build = ({ containers: all, grace, labels }) => {
      const [first, ...rest] = all;
      const spec = {
        containers: [first, ...rest.slice(1)],
        initContainers: rest.slice(0, 1),
        terminationGracePeriodSeconds: grace,
      };
      return workload(kind, spec, { name, namespace, labels });
    };
    if (change === "create") return { object: build(after) };
    const swapped = before.containers.map((one, at) => ({
      ...one,
      image: after.containers[at]?.image ?? one.image,
    }));
    const changes = change === "image" ? { containers: swapped } : { [change]: after[change] };
    return { old: build(before), object: build({ ...before, ...changes }) };
  });
