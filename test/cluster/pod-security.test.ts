// The oracle is the API server's own Pod Security admission. Each write goes to it, and then to the pack.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { shapeOf } from "../../src/rules/schema/from-zod.js";
import { podSpec } from "../../src/rules/workloads/pod-schema.js";
import { SEED } from "../support/arbitraries.js";
import { named } from "../support/objects.js";
import { cronJobOf, deploymentOf, safePod, samplePods } from "../support/pods.js";
import { fieldgate } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";

const PODS = Number(process.env.PODS ?? 5000);
const OTHERS = 150;
const AT_ONCE = 8;

/** The rules of each level, and how Pod Security admission words the same control. */
const CONTROLS = {
  baseline: {
    "host-process": /^hostProcess \(/,
    "host-namespaces": /^host namespaces \(/,
    privileged: /^privileged \(/,
    capabilities: /^non-default capabilities \(/,
    "host-path": /^hostPath volumes \(/,
    "host-ports": /^hostPort \(/,
    "host-probes": /^probe or lifecycle host \(/,
    apparmor: /^forbidden AppArmor profiles? \(/,
    selinux: /^seLinuxOptions \(/,
    "proc-mount": /^procMount \(/,
    seccomp: /^seccompProfile \(.* must not set /,
    sysctls: /^forbidden sysctls \(/,
  },
  restricted: {
    "volume-types": /^restricted volume types \(/,
    "privilege-escalation": /^allowPrivilegeEscalation != false \(/,
    "run-as-non-root": /^runAsNonRoot != true \(/,
    "run-as-user": /^runAsUser=0 \(/,
    "seccomp-required": /^seccompProfile \(.* must set /,
    "capabilities-dropped": /^unrestricted capabilities \(/,
  },
};
const LEVELS = Object.keys(CONTROLS);
const controlsAt = (level) =>
  level === "baseline" ? CONTROLS.baseline : { ...CONTROLS.restricted, ...CONTROLS.baseline };

/** A user namespace lets an ephemeral container ask for any `procMount`. */
const DEBUGGED = named(safePod({ hostUsers: false }), "debugged");

let cluster;
/** `{ body, send, baseline, restricted }`, where the last two are the rules that the oracle finds broken. */
let writes;

const inNamespace = (object, namespace) =>
  named(object, object.metadata.name, { ...object.metadata, namespace });

const creation = (body) => ({
  body,
  send: (namespace) => cluster.create(inNamespace(body, namespace), { dryRun: true }),
});

/** No create may have ephemeral containers, so a Pod's first container is added to a stored Pod as one. */
function debugging({
  spec: {
    containers: [{ securityContext }],
  },
}) {
  const debug = {
    name: "debug",
    image: "a",
    securityContext: { ...securityContext, windowsOptions: undefined },
  };
  const body = { spec: { ephemeralContainers: [debug] } };
  const send = (namespace) =>
    cluster.api(`${pathOf(inNamespace(DEBUGGED, namespace))}/ephemeralcontainers?dryRun=All`, {
      method: "PATCH",
      type: "application/merge-patch+json",
      body,
    });
  return { body, send };
}

async function answersIn(namespace, sent, read) {
  const answers = [];
  const queue = sent.entries();
  const work = async () => {
    for (const [at, { send }] of queue) answers[at] = read(await send(namespace));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return answers;
}

/** It refuses a Pod, and only warns of a template. */
function oracleRules(level, response) {
  const warnings = (response.headers.warning ?? []).map((one) => JSON.parse(one.slice("299 - ".length)));
  const said = response.status === 403 ? [response.json.message] : warnings;
  const reasons = said.flatMap((text) => text.split(`PodSecurity "${level}:v1.34": `).slice(1));
  if (reasons.length === 0) succeeded(response);
  return reasons
    .flatMap((text) => text.split("), "))
    .map((text) => {
      const control = Object.entries(controlsAt(level)).find(([, words]) => words.test(text));
      if (control === undefined) throw new Error(`the pack has no rule for: ${text}`);
      return control[0];
    });
}

beforeAll(async () => {
  cluster = await startCluster(["--allow-privileged", "--disable-admission-plugins=ServiceAccount"]);
  for (const level of LEVELS) {
    const labels = Object.fromEntries(
      ["enforce", "warn"].flatMap((mode) => [
        [`pod-security.kubernetes.io/${mode}`, level],
        [`pod-security.kubernetes.io/${mode}-version`, "v1.34"],
      ]),
    );
    succeeded(await cluster.api("/api/v1/namespaces", { body: { metadata: { name: level, labels } } }));
  }
  for (const namespace of [...LEVELS, "default"])
    succeeded(await cluster.create(inNamespace(DEBUGGED, namespace)));

  const drawn = [
    ...samplePods(PODS, SEED).map(creation),
    ...samplePods(OTHERS, SEED + 1)
      .map(deploymentOf)
      .map(creation),
    ...samplePods(OTHERS, SEED + 2)
      .map(cronJobOf)
      .map(creation),
    ...samplePods(OTHERS, SEED + 3).map(debugging),
  ];
  const baseline = await answersIn("baseline", drawn, (answer) => oracleRules("baseline", answer));
  const restricted = await answersIn("restricted", drawn, (answer) => oracleRules("restricted", answer));
  // At the restricted level the oracle leaves out the baseline controls that a stricter one covers.
  writes = drawn.map((write, at) => ({
    ...write,
    baseline: baseline[at],
    restricted: [...baseline[at], ...restricted[at]],
  }));
}, 300_000);
afterAll(() => cluster?.stop());

const distinct = (rules) => [...new Set(rules)].sort();

/** The rules that a denial names, and the level of the policy that made it, if a policy did. */
function denialOf(response) {
  if (response.status < 300) return { rules: [] };
  const { message } = response.json;
  const rules = distinct([...message.matchAll(/ \[([a-z-]+)\](?=[;,\]]|$)/g)].map(([, rule]) => rule));
  // An evaluation error is a 422 too, and must not pass for a denial.
  if (response.status !== 422 || rules.length === 0 || /resulted in error|failed expression/.test(message))
    throw new Error(`not a denial by the pack: ${message}`);
  return {
    rules,
    policy: /ValidatingAdmissionPolicy '[^']*pod-security-(baseline|restricted)/.exec(message)?.[1],
  };
}

const ENFORCERS = {
  policies: async (pack) => ["policy", pack],
  webhook: async (pack) => {
    const { url, folder } = await startServer([pack]);
    return ["webhook", pack, `--url=${url}`, `--ca-file=${join(folder, "ca.crt")}`];
  },
};

/** For each policy of a level, a Pod that it alone refuses, and the rule. */
const CANARIES = [
  [safePod({ hostPID: true }), "host-namespaces"],
  [safePod({ securityContext: { runAsUser: 0 } }), "run-as-user"],
];

const COVERED_BY_RESTRICTED = ["capabilities", "host-path", "privileged"];

describe.each(Object.keys(ENFORCERS))("the %s", (enforcer) => {
  test.for(LEVELS)(
    "and Pod Security admission agree on each control at %s",
    async (level, { onTestFinished }) => {
      const args = await ENFORCERS[enforcer](`--validators=fieldgate/pod-security/${level}`);
      const { stdout: manifests, code, stderr } = await fieldgate(["manifests", ...args]);
      expect(code, stderr).toBe(0);
      await cluster.must(["apply", "-f", "-"], manifests);
      onTestFinished(async () => {
        await cluster.must(["delete", "-f", "-"], manifests);
        for (const [pod] of CANARIES) await cluster.untilAnswers(pod, ({ status }) => status === 201);
      });
      for (const [pod, rule] of CANARIES)
        if (rule in controlsAt(level)) await cluster.untilRefused(pod, rule);

      const denials = await answersIn("default", writes, denialOf);
      const differences = writes.flatMap((write, at) => {
        const { policy } = denials[at];
        // Once the oracle has found an Unconfined profile, it says nothing of a missing one.
        const isKnown = (rule) => rule !== "seccomp-required" || !write.baseline.includes("seccomp");
        const rules = denials[at].rules.filter(isKnown);
        // The API server reports only the first policy that refuses.
        const expected = distinct(
          write[level].filter((rule) => policy === undefined || rule in CONTROLS[policy]),
        );
        return `${rules}` === `${expected}` ? [] : [{ expected, rules, body: JSON.stringify(write.body) }];
      });
      expect(differences.slice(0, 3), `${differences.length} differences`).toEqual([]);

      // The API server runs policies in no fixed order. When the restricted one is first, it refuses every Pod
      // that breaks one of these baseline controls. The baseline level shows that they fail.
      const mayBeHidden = enforcer === "policies" && level === "restricted" ? COVERED_BY_RESTRICTED : [];
      const failed = distinct([...denials.flatMap(({ rules }) => rules), ...mayBeHidden]);
      expect(failed).toEqual(distinct(Object.keys(controlsAt(level))));
      // An allowed write passes every control.
      expect(denials.filter(({ rules }) => rules.length === 0).length).toBeGreaterThan(writes.length / 10);
    },
  );
});

test("the Pod schema has the fields and types that the API server publishes", async () => {
  const { schemas } = succeeded(await cluster.api("/openapi/v3/api/v1")).components;
  function published(schema, path) {
    const reference = (schema.allOf?.[0] ?? schema).$ref;
    if (reference) return published(schemas[reference.split("/").at(-1)], path);
    if (path.endsWith(".metadata")) return [];
    const inner = schema.items ?? schema.additionalProperties;
    if (inner) return published(inner, path + (schema.items ? "[]" : "{}"));
    if (schema.properties)
      return Object.entries(schema.properties).flatMap(([name, one]) => published(one, `${path}.${name}`));
    return [`${path} ${distinct((schema.oneOf ?? [schema]).map(({ type }) => type))}`];
  }
  function declared(shape, path) {
    // A claim's template may have labels and annotations alone, though its type is all of ObjectMeta.
    if (path.endsWith(".metadata")) return [];
    if (shape.item) return declared(shape.item, path + (shape.kind === "list" ? "[]" : "{}"));
    if (shape.fields) return [...shape.fields].flatMap(([name, one]) => declared(one, `${path}.${name}`));
    return [`${path} ${distinct(shape.types)}`];
  }
  // One type serves all three lists of containers.
  const isSurplus = (line) => /^\.(containers|initContainers)\[\]\.targetContainerName /.test(line);
  const ours = declared(shapeOf(podSpec), "").filter((line) => !isSurplus(line));
  expect(ours.sort()).toEqual(published(schemas["io.k8s.api.core.v1.PodSpec"], "").sort());
});
