import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import * as pack from "../../src/packs/best-practices/index.js";
import { startCluster, succeeded } from "../cluster/support/cluster.js";
import { POD_FLAGS, refusedBy } from "../cluster/support/enforcers.js";
import {
  accountToken,
  applyManifests,
  grantRights,
  register,
  untilReady,
} from "../cluster/support/reading-server.js";
import { checked } from "../support/checking.js";
import { readText } from "../support/files.js";
import { override } from "../support/overrides.js";
import { until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { setting } from "./inputs.js";

const FLAGS = ["--no-built-in", "--validators=fieldgate/best-practices"];
const patterns = (entries) =>
  Object.fromEntries(entries.map(({ key, allowedRegex = "" }) => [key, allowedRegex]));
const amounts = (given) => Object.fromEntries(Object.entries(given).filter(([, amount]) => amount !== "-1"));
const capped = (max, required) => (given) => {
  const caps = amounts(given);
  return [
    ["resources-max", "resources-required"],
    { requiredRequests: [], requiredLimits: [], [max]: caps, [required]: Object.keys(caps) },
  ];
};

/** By folder: our rules and parameters, from the constraint's. docs/running/from-gatekeeper.md has the same table. */
const OURS = {
  allowedreposv2: ({ allowedImages }) => [["image-registry"], { registries: allowedImages }],
  disallowedrepos: ({ repos }) => [["image-registry"], { forbiddenRegistries: repos }],
  disallowedtags: ({ tags }) => [["image-tag"], { forbiddenTags: tags }],
  imagedigests: () => [["image-digest"], { requireDigest: true }],
  containerresources: ({ requests = [], limits = [] }) => [
    ["resources-required"],
    { requiredRequests: requests, requiredLimits: limits },
  ],
  containerlimits: capped("maxLimits", "requiredLimits"),
  containerrequests: capped("maxRequests", "requiredRequests"),
  ephemeralstoragelimit: capped("maxLimits", "requiredLimits"),
  containerresourceratios: ({ ratio, cpuRatio = ratio }) => [
    ["resources-ratio"],
    { maxRatio: { cpu: cpuRatio, memory: ratio } },
  ],
  requiredprobes: ({ probes }) => [["probes-required"], { probes }],
  requiredlabels: ({ labels }) => [["labels-required"], { labels: patterns(labels) }],
  requiredannotations: ({ annotations }) => [
    ["annotations-required"],
    { annotations: patterns(annotations) },
  ],
  replicalimits: ({ ranges: [range] }) => [
    ["replicas-range"],
    { minReplicas: range.min_replicas, maxReplicas: range.max_replicas },
  ],
  "block-nodeport-services": () => [["service-type"]],
  "block-loadbalancer-services": () => [
    ["service-type"],
    { serviceTypes: ["ClusterIP", "NodePort", "ExternalName"] },
  ],
  externalip: ({ allowedIPs }) => [["external-ips"], { externalIpRanges: allowedIPs }],
  httpsonly: () => [["ingress-tls"]],
  "block-wildcard-ingress": () => [["ingress-host"]],
  uniqueingresshost: () => [["ingress-host-owner"]],
  disallowanonymous: ({ allowedRoles = [] }) => [["anonymous-binding"], { anonymousRoles: allowedRoles }],
  storageclass: ({ allowedStorageClasses = ["somestorageclass"] }) => [
    ["storage-class"],
    { storageClasses: allowedStorageClasses },
  ],
  poddisruptionbudget: () => [["disruption-budget"]],
};

/** The docs give the reason for each. */
const DIFFERENCES = [
  "httpsonly/tls-optional/example-allowed-tls-optional",
  "poddisruptionbudget/pod-disruption-budget/example-disallowed-min-available",
  "uniqueingresshost/unique-ingress-host/example-disallowed",
  "uniqueingresshost/unique-ingress-host/example-disallowed2",
];

function* samples() {
  for (const [folder, translate] of Object.entries(OURS)) {
    const load = (path) =>
      parse(readText(setting("UPSTREAM_DIR"), "gatekeeper-library", folder, path), { version: "1.1" });
    for (const { name, constraint, cases } of load("suite.yaml").tests) {
      const { parameters = {} } = load(constraint).spec;
      const [rules, params] = translate(parameters);
      const exempt = parameters.exemptImages
        ? [override("exempt", { rules, match: { images: parameters.exemptImages }, action: "Skip" })]
        : [];
      const overrides = [
        override("rest", { action: "Skip" }),
        override("ours", { rules, params, action: "Deny" }),
        ...exempt,
      ];
      for (const one of cases) {
        const given = load(one.object);
        const object = given.request?.object ?? given;
        const isDenied = !["no", false, 0].includes(one.assertions[0].violations);
        yield {
          id: `${folder}/${name}/${one.name}`,
          overrides,
          object,
          isUpdate: object !== given,
          others: (one.inventory ?? []).map(load),
          isDenied,
        };
      }
    }
  }
}

const SAMPLES = [...samples()];
const list = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });

test("each rule of the pack has samples", () => {
  const ids = Object.values(pack)
    .flat()
    .flatMap(({ rules }) => [...rules.keys()]);
  expect(new Set(SAMPLES.flatMap(({ overrides }) => overrides[1].spec.rules))).toEqual(new Set(ids));
  expect(SAMPLES).toHaveLength(99);
});

test("check gives Gatekeeper's verdicts, but for the known differences", async () => {
  const differing = [];
  for (const { id, overrides, object, isUpdate, others, isDenied } of SAMPLES) {
    const files = { "a.json": list([object]), "others.json": list(others) };
    const options = { paths: ["a.json"], old: isUpdate ? ["a.json"] : [], others: ["others.json"] };
    const { code } = await checked(files, { ...options, validators: Object.values(pack).flat(), overrides });
    expect([0, 1], id).toContain(code);
    if ((code === 1) !== isDenied) differing.push(id);
  }
  expect(differing.sort()).toEqual(DIFFERENCES);
});

let cluster;
let server;
beforeAll(async () => {
  const flags = [...FLAGS, "--watch-overrides"];
  cluster = await startCluster(POD_FLAGS);
  const kubeconfig = cluster.kubeconfig(await accountToken(cluster));
  await applyManifests(cluster, ["crd"]);
  await grantRights(cluster, flags);
  server = await startServer([...flags, `--kubeconfig=${kubeconfig}`]);
  await untilReady(server);
  await register(cluster, server, flags);
  await cluster.untilRefused(SAMPLES[2].object, "image-tag");
});
afterAll(() => cluster?.stop());

function collectionOf({ apiVersion, kind }) {
  const scope = ["Namespace", "ClusterRoleBinding", "StorageClass", "RuleOverride"].includes(kind)
    ? ""
    : "/namespaces/default";
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${kind.toLowerCase().replace(/s$/, "se")}s`;
}

const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;
const seed = async (object) =>
  succeeded(await cluster.api(collectionOf(object), { body: object, as: "seeder" }));

async function withStored(objects, work) {
  const stored = [];
  for (const object of objects) stored.push(await seed(object));
  const result = await work(stored);
  for (const object of objects) succeeded(await cluster.api(pathOf(object), { method: "DELETE" }));
  return result;
}

/** A Pod cannot be created with ephemeral containers, and some samples give two containers one name. */
function write({ object, isUpdate }) {
  const { ephemeralContainers, initContainers, ...spec } = object.spec ?? {};
  const renamed = (containers, prefix) =>
    containers?.map(({ resources, ...one }) => ({
      ...one,
      name: prefix + one.name,
      ...(prefix === "init-" && { resources }),
    }));
  const body =
    object.kind === "Pod"
      ? { ...object, spec: { ...spec, initContainers: renamed(initContainers, "init-") } }
      : object;
  if (!isUpdate && !ephemeralContainers) return cluster.api(`${collectionOf(body)}?dryRun=All`, { body });
  const patch = isUpdate
    ? { metadata: { labels: { edited: "yes" } } }
    : { spec: { ephemeralContainers: renamed(ephemeralContainers, "debug-") } };
  const path = `${pathOf(body)}${isUpdate ? "" : "/ephemeralcontainers"}?dryRun=All`;
  return withStored([body], () =>
    cluster.api(path, { method: "PATCH", type: "application/merge-patch+json", body: patch }),
  );
}

test("so does a real API server, with the parameters in RuleOverrides", async () => {
  const differing = [];
  for (const overrides of new Set(SAMPLES.map((one) => one.overrides))) {
    await withStored(overrides, async () => {
      for (const one of overrides)
        await until(
          "the status",
          async () => (await cluster.api(pathOf(one))).json.status.conditions[0].status === "True",
        );
      for (const sample of SAMPLES.filter((one) => one.overrides === overrides)) {
        const refused = refusedBy(await withStored(sample.others, () => write(sample)));
        expect(overrides[1].spec.rules, sample.id).toEqual(expect.arrayContaining(refused));
        if (refused.length > 0 !== sample.isDenied) differing.push(sample.id);
      }
    });
  }
  expect(differing.sort()).toEqual(DIFFERENCES);
});
